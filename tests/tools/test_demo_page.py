"""The demo's page, in a real browser. Most tests step the robot themselves, so that WebGL draws only a few frames."""

import io
import re
import socket
from contextlib import ExitStack, closing

import cv2
import numpy as np
import pytest
from PIL import Image, ImageChops
from playwright.sync_api import expect
from shop_pages import write_shop
from staging import Stage

from pepper_app.states import State
from pepper_app.web.server import LOOPBACK, Server
from pepper_tools.demo.film import film
from pepper_tools.demo.main import USUAL_PORT, for_a_day
from pepper_tools.demo.server import demo_app
from pepper_tools.demo.show import FPS, Show

HOSTILE = "<img src=x onerror=alert(1)>"
SITE = f"""
name: Corner shop
table: {{height: 0.75}}
visitor: [1.3, 0]
objects:
  - {{name: mug, position: [0.6, 0.4, 0.8]}}
  - {{name: "{HOSTILE}", position: [0.6, -0.4, 0.8]}}
  - {{name: coin, position: [2.5, 0, 0.8]}}
"""
PATIENCE = 60_000
expect.set_options(timeout=PATIENCE)


class Demo(ExitStack):
    def __init__(self, finder, site, port=0):
        super().__init__()
        self.show = self.enter_context(closing(Show(self.enter_context(for_a_day(site, finder)))))
        self.server = self.enter_context(closing(Server(demo_app(self.show), LOOPBACK, port)))
        self.run()

    def run(self, until=lambda: True):
        for _ in range(20 * FPS):
            self.show.step()
            if until():
                return self.show.note_moment()
        pytest.fail("It did not happen within 20 s of the robot's time.")

    def reaches(self, state):
        self.run(lambda: self.show.shop.view.decision.state is state)

    def open(self, browser, width=1366, height=650):
        page = browser.new_context(viewport={"width": width, "height": height}).new_page()
        page.set_default_timeout(PATIENCE)
        self.problems = []
        page.on("pageerror", self.problems.append)
        page.on("request", lambda to: to.url.startswith((self.server.url, "data:")) or self.problems.append(to.url))
        self.run(lambda: self.show.shop.latest.sight)
        page.goto(self.server.url)
        expect(page.locator("#caption")).not_to_have_text("\N{EN DASH}")
        return page

    def click(self, page, locator):
        with page.expect_response(lambda response: response.request.method in ("PUT", "POST")):
            locator.click()
        self.run()


@pytest.fixture
def own_site(tmp_path):
    (tmp_path / "site.yaml").write_text(SITE)
    return tmp_path / "site.yaml"


def test_a_click_is_obeyed_and_judged_and_the_whole_application_answers(finder, browser, own_site):
    with Demo(finder, own_site) as demo:
        page = demo.open(browser)
        expect(page.locator("h1")).to_have_text("Corner shop")
        expect(page.locator("#warnings li")).to_have_text(demo.show.shop.site.warnings())
        expect(page.locator("#odds span")).to_have_text(
            ["mug", HOSTILE, "coin", "Pepper", "Pepper's tablet", "elsewhere"]
        )
        demo.reaches(State.MUTUAL_GAZE)
        demo.run(lambda: demo.show.world.spoken)
        expect(page.locator("#speech")).to_contain_text("Hello!")

        demo.click(page, page.locator("#labels").get_by_role("button", name=HOSTILE))
        expect(page.locator("#really")).to_have_text(HOSTILE)
        demo.reaches(State.TARGET_REACHED)
        expect(page.locator("#caption")).to_have_text(f"looking at: {HOSTILE}")
        expect(page.locator("#verdict")).to_have_text(f"Right: {HOSTILE}.")
        expect(page.locator("#score")).to_have_text("1 right")
        tablet = page.frame_locator("iframe")
        demo.run(lambda: demo.show.shop.view.screen.product)
        expect(tablet.locator("#title")).to_have_text(HOSTILE)

        before = Image.open(io.BytesIO(page.locator("#scene").screenshot()))
        with page.expect_request("**/tablet/tap*"):
            tablet.get_by_text("Show me").click()
        demo.run(lambda: page.wait_for_timeout(10) or demo.show.world.arms.angles["RShoulderPitch"] < 1)
        page.wait_for_function("(clock) => document.body.dataset.clock >= clock", arg=demo.show.moment["clock"])
        after = Image.open(io.BytesIO(page.locator("#scene").screenshot()))
        assert np.mean(np.asarray(before).min(2) > 225) > 0.01, "a white robot is drawn"
        assert ImageChops.difference(before, after).getbbox()

        page.get_by_role("button", name="Plan").click()
        demo.click(page, page.locator("#plan").get_by_role("button", name="mug").locator(".thing"))
        expect(page.locator("#really")).to_have_text("mug")
        demo.click(page, page.get_by_role("button", name="a child"))
        assert any(visitor.person.traits.child for visitor in demo.show.world.scene.visitors)

        for link, words in (("Staff page", "1 look and 1 tap"), ("Report", "Looked at a product")):
            with page.expect_popup() as opened:
                page.get_by_role("link", name=link).click()
            expect(opened.value.locator("body")).to_contain_text(words)
            expect(opened.value.get_by_role("note")).to_be_visible()
            opened.value.close()
        assert (page.locator("img").count(), demo.problems) == (0, [])


def test_the_page_fits_looks_stopped_and_carries_on_with_another_site(finder, browser):
    with Demo(finder, "table") as demo:
        page = demo.open(browser)
        overflow = "['Width', 'Height'].map((way) => document.documentElement[`scroll${way}`] - window[`inner${way}`])"
        assert page.evaluate(overflow) == [0, 0]
        tablet = page.frame_locator("iframe")
        expect(tablet.locator("#products .product")).to_have_count(6)
        expect(tablet.get_by_role("button", name="More")).to_be_hidden()
        page.set_viewport_size({"width": 1024, "height": 720})
        key, controls = (page.locator(part).bounding_box() for part in ("#key", "#controls"))
        assert key["y"] + key["height"] <= controls["y"], "the buttons stay in one row"
        page.set_viewport_size({"width": 390, "height": 720})
        assert page.evaluate(overflow)[0] == 0
        expect(page.locator("#verdict")).to_be_in_viewport()
    expect(page.get_by_role("alert")).to_contain_text("The demo has stopped")
    with Demo(finder, "store", demo.server.port) as again:
        again.run(lambda: again.show.shop.latest.sight)
        expect(page.locator("#labels button")).to_have_text(["coffee", "tea", "honey", "jam"])
        expect(page.locator("#odds span").first).to_have_text("coffee")
        expect(page.get_by_role("alert")).to_be_hidden()


def test_the_browsers_webcam_stands_in_for_the_visitor_and_nothing_of_it_is_stored(finder, launch, own_site, tmp_path):
    stage = Stage((1.3, 0)).look_at([0.6, 0.4, 0.8], t=2.5)
    frames = [cv2.cvtColor(stage.picture(t / 4).image, cv2.COLOR_BGR2YUV_I420).tobytes() for t in range(20)]
    (tmp_path / "me.y4m").write_bytes(b"FRAME\n".join([b"YUV4MPEG2 W640 H480 F4:1 Ip A1:1 C420jpeg\n", *frames]))
    fake = ("--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={tmp_path / 'me.y4m'}")
    with Demo(finder, own_site) as demo:
        page = demo.open(launch(*fake), 600, 650)
        page.context.grant_permissions(["camera"])
        page.get_by_role("button", name="Plan").click()  # it is far quicker to draw
        demo.click(page, page.get_by_role("button", name="Try it yourself"))
        expect(page.locator("#nature")).to_contain_text("The person is real")

        def follows():
            page.wait_for_timeout(1000 / FPS)
            return (decision := demo.show.shop.view.decision).target and decision.target.name == "mug"

        demo.run(follows)
        expect(page.locator("#verdict")).to_have_text("You be the judge.")
        kept = [path for path in demo.show.shop.journal.path.parent.rglob("*") if "journal" not in path.name]
        assert kept == []
        with page.expect_response(lambda response: response.request.method == "DELETE"):
            page.get_by_role("button", name="Stop the webcam").click()
        demo.run()
        expect(page.locator("#nature")).to_contain_text("the people are simulated")


def test_with_no_webgl_the_plan_shows_and_a_refused_webcam_is_explained(finder, launch):
    with Demo(finder, "table") as demo:
        page = demo.open(launch("--disable-3d-apis", "--use-fake-device-for-media-stream", "--deny-permission-prompts"))
        expect(page.locator("#plan svg")).to_be_visible()
        page.get_by_role("button", name="Try it yourself").click()
        expect(page.locator("#hint")).to_contain_text("did not allow the webcam")
        assert demo.problems == []


def test_long_names_that_begin_alike_are_told_apart_and_none_is_cut(finder, launch, tmp_path):
    write_shop(tmp_path, 5)
    is_whole = "(all) => all.every((part) => part.scrollHeight <= part.clientHeight + 1)"
    with Demo(finder, tmp_path / "site.yaml") as demo:
        page = demo.open(launch("--disable-3d-apis"))
        demo.show.director.request(0)
        demo.run(lambda: demo.show.referee.answered)
        expect(page.locator("#verdict")).to_contain_text("Tisane… ")
        expect(page.locator("#odds span").first).to_have_text("Tisane… 1")
        assert page.locator("#truth p, #odds span").evaluate_all(is_whole)
        assert demo.problems == []


@pytest.fixture
def started(start, tmp_path):
    """Starts the command, and gives its address. It is killed in the end, and so leaves its folder behind."""

    def address(*options):
        lines = start("demo", *options, TMPDIR=str(tmp_path)).stderr
        return next(match[0] for line in lines if (match := re.search(r"http://127\.0\.0\.1:\d+/", line)))

    return address


def test_the_address_is_always_the_same_unless_it_is_taken(started, refusal):
    try:
        socket.create_server((LOOPBACK, USUAL_PORT)).close()
    except OSError:
        pytest.skip("A demo is already running.")
    assert started() == f"http://127.0.0.1:{USUAL_PORT}/"
    assert str(USUAL_PORT) not in started()
    assert "Choose another port" in refusal("demo", "--port", USUAL_PORT)


def test_the_page_shows_each_answer_with_the_scene(started, launch):
    page = launch("--disable-3d-apis").new_page()
    page.goto(started("--scene", "--port", 0))
    for answer in ("eye contact", "out of the frame"):
        expect(page.locator("#looking")).to_have_text(answer)


@pytest.mark.slow
def test_the_readmes_animation_can_be_made_again(tmp_path):
    film(tmp_path / "demo.webp", seconds=0.4)
    assert Image.open(tmp_path / "demo.webp").n_frames == 3
