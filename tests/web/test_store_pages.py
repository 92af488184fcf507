"""A technician, a visitor and a manager, in a real browser, against `run` and the simulator."""

import re
from contextlib import closing

import numpy as np
import pytest
from conftest import eventually
from playwright.sync_api import expect
from staging import Stage

from pepper_app.runtime.self_test import PORTRAIT
from pepper_app.site.parser import load_site
from pepper_tools.sim.host import serve
from pepper_tools.sim.services import naoqi
from pepper_tools.sim.world import WallClock, World

CATALOGUE = """Spring range;;
Name;Price;Description;Image
mug;4,50 €;Stoneware <b>&</b> glazed by hand.;mug.jpg
bottle;12 €;Keeps tea hot all day.
vase;19 €
"""
expect.set_options(timeout=60_000)


def test_from_an_empty_site_to_the_report(start, browser, tmp_path, table):
    pytest.importorskip("qi")
    world, problems = World(table, np.random.default_rng(1), WallClock()), []
    world.photograph()
    (tmp_path / "site.yaml").write_text("objects: []\nvisitor: [1.3, 0]")
    (tmp_path / "range.csv").write_text(CATALOGUE)
    (tmp_path / "mug.jpg").write_bytes(PORTRAIT.read_bytes())

    def open_page(address):
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.on("pageerror", lambda error: problems.append(error))
        page.goto(address)
        return page

    with closing(serve(naoqi(world), "tcp://127.0.0.1:0")) as session:
        application = start(
            "run", "--robot", session.endpoints()[0], "--site", "site.yaml", "--data", "data", "--fps", 8
        )
        url, secret = re.search(r"http\S+", application.stderr.readline())[0], (tmp_path / "data/secret").read_text()
        tablet_url = re.search(r"http\S+", application.stderr.readline())[0]

        staff = open_page(url)
        staff.get_by_label("Secret").fill("a guess")
        staff.get_by_role("button", name="Open", exact=True).click()
        expect(staff.locator("#refused")).to_be_visible()
        staff.screenshot(path=tmp_path / "login.png")
        staff.get_by_label("Secret").fill(secret)
        staff.get_by_role("button", name="Open", exact=True).click()
        staff.get_by_role("button", name="Products").click()
        staff.get_by_label("Choose a product list").set_input_files(tmp_path / "range.csv")
        staff.get_by_role("button", name="Use this list").click()
        staff.get_by_role("button", name="Display", exact=True).click()
        expect(staff.locator("#products option")).to_have_count(3)
        staff.get_by_role("button", name="Set up the display").click()
        for name, turns in (("mug", ["Left"]), ("bottle", ["Right", "Right"])):
            for turn in turns:
                staff.get_by_role("button", name=turn).click()
            expect(staff.locator("#head")).to_have_text(f"{17 if name == 'mug' else -17}°, 23°")
            staff.wait_for_timeout(700)
            base = np.subtract(table.find(name).position, [0, 0, 0.05])
            pixel = table.camera.project(world.joints().robot_from_camera.inverse()(base))
            staff.get_by_label("Product", exact=True).fill(name)
            x, y = pixel * staff.locator("#view").bounding_box()["width"] / 640
            staff.locator("#view").click(position={"x": x, "y": y})
            expect(staff.locator("#said")).to_have_text(f"Placed {name}.")
            assert load_site(tmp_path / "site.yaml").find(name).position == pytest.approx(
                table.find(name).position, abs=0.03
            )
        staff.screenshot(path=tmp_path / "staff.png", full_page=True)
        staff.get_by_role("button", name="Done").click()
        staff.get_by_role("button", name="Today").click()

        tablet = open_page(tablet_url)
        expect(tablet.locator("#products .product")).to_have_count(2)
        expect(tablet.locator("#notice")).to_contain_text("keeps no pictures")
        tablet.screenshot(path=tmp_path / "attract.png")
        stage = Stage(table.visitor)
        world.scene.visitors = stage.people
        expect(staff.locator("#states [aria-current=true]")).to_have_text("Mutual gaze")
        stage.look_at(table.find("bottle").position, t=world.clock())
        expect(tablet.locator("#title")).to_have_text("bottle")
        expect(tablet.locator("#price")).to_have_text("12 €")
        tablet.screenshot(path=tmp_path / "card.png")

        tablet.get_by_role("button", name="Back").click()
        tablet.wait_for_timeout(1000)  # a quicker tap counts as a double tap
        tablet.get_by_role("button", name="mug").click()
        expect(tablet.locator("#text")).to_have_text("Stoneware & glazed by hand.")
        tablet.wait_for_timeout(1000)
        with tablet.expect_response(lambda response: "/tap" in response.url):
            tablet.get_by_role("button", name="Show me").click()
        eventually(lambda: world.joints().head_yaw > 0.42 and world.joints().head_pitch > 0.3)
        assert tablet.request.get(tablet_url.replace("?", "image?product=mug&")).body() == PORTRAIT.read_bytes()

        world.scene.visitors = []
        expect(staff.locator("#counts")).to_contain_text("1 visit,")
        staff.get_by_role("button", name="Reports").click()
        staff.wait_for_timeout(1500)
        with staff.expect_popup() as opened:
            staff.get_by_role("button", name="Open the report").click()
        expect(opened.value.get_by_role("region", name="Tapped the tablet")).to_contain_text("100%")
        opened.value.screenshot(path=tmp_path / "report.png", full_page=True)
        application.terminate()
        assert application.wait(60) == 0
    assert problems == []
    kept = {path.name for path in (tmp_path / "data").iterdir() if path.stat().st_size}  # the tally is empty
    assert kept == {"journal.sqlite", "secret"}, "and no picture"
