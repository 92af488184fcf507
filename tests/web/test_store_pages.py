"""A technician, a visitor and a manager, in a real browser, against `run` and the simulator."""

import re
from contextlib import closing

import numpy as np
import pytest
from conftest import eventually
from playwright.sync_api import expect
from shop_pages import NAMES, SECRET, press
from staging import Stage

from pepper_app.records.report import Report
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
LOGO = b'<svg xmlns="http://www.w3.org/2000/svg" width="30" height="10"><rect width="9" height="9"/></svg>'


def file(name, content, kind="text/csv"):
    return {"name": name, "mimeType": kind, "buffer": content}


def enter(page, label, text):
    page.get_by_label(label).fill(text)
    page.keyboard.press("Enter")


def test_a_product_list_is_shown_before_it_replaces_anything(open_shop):
    shop = open_shop()
    page = shop.staff("Products")
    page.evaluate("localStorage.clear()")
    enter(page, "Secret", f" {page.url}#{SECRET} ")  # the whole link, pasted
    chooser, review = page.get_by_label("Choose a product list"), page.get_by_role("dialog")
    chooser.set_input_files(file("été 2027.csv", b"\0"))
    expect(page.locator("#said")).to_contain_text(re.compile(r"^été 2027.csv is neither text nor a workbook"))
    export = b"Title,Variant Price,Origin,Image Src,x,y,z\nMint,4.5,Fez,https://cdn.invalid/m.jpg,0.6,0,0.8\n<i>Sage"
    for answer in ("Cancel", "Use this list"):
        chooser.set_input_files(file("export.csv", export))
        for words in (
            "export.csv: 2 products",
            "Variant Price4.5",
            "Without a price (1)<i>Sage",
            "Leaves the display (3)",
        ):
            expect(review).to_contain_text(words)
        assert len(shop.shop.site.objects) == 3
        press(page, answer)
    expect(page.locator("#said")).to_have_text("export.csv is in use.")
    enter(page, "Currency", "€")
    eventually(lambda: shop.shop.site.products["Mint"].price == "4,50 €")
    page.get_by_role("checkbox", name="Origin").check()
    eventually(lambda: shop.shop.site.card == ("origin",))
    photos = [file(name, PORTRAIT.read_bytes(), "image/jpeg") for name in ("m.jpg", "stray.jpg")]
    page.get_by_label("Add pictures").set_input_files(photos)
    expect(page.locator("#said")).to_contain_text("Added 1 picture of 2. No product is named like stray.jpg")
    assert shop.shop.editor.versions[-1].what == "Loaded m.jpg"
    first = shop.shop.site.products["Mint"].image
    page.get_by_label("Picture of Mint").set_input_files(file("leaf.svg", LOGO, "image/svg+xml"))
    expect(page.locator("#said")).to_have_text("Mint has its picture.")
    assert (first.name, shop.shop.site.products["Mint"].image.name) == ("m.jpeg", "leaf.png")

    till = "品目,売値,棚,割引\nミント,300,お茶,0\nセージ,400,お茶,50".encode("cp932")
    chooser.set_input_files(file("till.csv", till))
    expect(page.get_by_label("Meaning of 品目")).to_have_value("name")
    page.get_by_label("Meaning of 棚").select_option("price")
    page.get_by_label("Meaning of 売値").select_option("price")
    expect(page.get_by_label("Meaning of 棚")).to_have_value("")
    expect(review.locator(".sample b")).to_have_text(["300 €", ""])
    expect(review).to_contain_text("Pepper gives no price for セージ. The column '割引' has '50'")
    page.get_by_label("Meaning of 割引").select_option("unused")
    expect(review.locator(".sample b")).to_have_text(["300 €", "400 €"])
    press(page, "Use this list")
    expect(page.locator("#said")).to_have_text("till.csv is in use.")
    press(page, "Change its columns or groups")
    page.get_by_label("Meaning of 棚").select_option("group")
    expect(review).to_contain_text("Group: お茶")
    press(page, "Use this list")
    eventually(lambda: shop.shop.site.columns == {"品目": "name", "売値": "price", "棚": "group", "割引": "unused"})
    assert shop.shop.site.encoding == "cp932"


def test_the_store_is_set_from_the_page_and_reaches_the_tablet_and_the_sign(open_shop):
    shop = open_shop()
    page = shop.staff("Store")
    tablet = page.frame_locator("#preview")
    enter(page, "Name", "Die <Teestube>")
    expect(tablet.locator("#store")).to_have_text("Die <Teestube>")
    enter(page, "Colour's code", "#ffdd00")
    expect(tablet.locator("#side")).to_have_css("background-color", "rgb(255, 221, 0)")
    expect(tablet.locator("#side")).to_have_css("color", "rgb(23, 34, 43)")
    page.get_by_label("Choose a logo").set_input_files(file("logo.svg", LOGO, "image/svg+xml"))
    expect(tablet.locator("#store img")).to_have_js_property("naturalWidth", 800)
    page.get_by_label("Language").select_option("German")
    expect(tablet.locator("#greeting")).to_have_text("Hallo!")
    tablet.get_by_role("button", name=NAMES[0]).click()
    expect(tablet.locator("#title")).to_have_text(NAMES[0])
    assert (shop.shop.counts["taps"], shop.shop.view.screen.product) == (0, None), "a preview steers nothing"

    page.get_by_label("Let visitors answer aloud").check()
    eventually(lambda: shop.shop.site.listen)
    enter(page, "Time zone", "Mars/Olympus")
    expect(page.locator("#said")).to_contain_text("is no time zone")
    expect(page.get_by_label("Time zone")).to_have_value("")
    page.get_by_label("Privacy contact").fill("The desk")
    press(page, "Undo")
    expect(page.locator("#said")).to_have_text("Undid: Changed the privacy contact.")
    assert (shop.shop.site.store.contact, shop.shop.site.listen) == (None, True)

    page.get_by_label("Always open").uncheck()
    enter(page, "Monday", "9:00-5:30")
    expect(page.locator("#said")).to_contain_text("Monday has '9:00-5:30', which would run overnight")
    expect(page.locator("#hours-unsaved")).to_be_visible()
    enter(page, "Monday", "")
    expect(page.locator("#hours-unsaved")).to_be_hidden()
    eventually(lambda: not shop.world.awake)  # the simulated day is a Monday
    assert shop.shop.site.hours.week[:2] == ((), ((540, 1080),))

    press(page, "Reports")
    for button, words in (("Open the sign", "ohne Namen 395 Tage"), ("Open the privacy facts", "395 days")):
        with page.expect_popup() as opened:
            press(page, button)
        expect(opened.value.locator("body")).to_contain_text(words)
        expect(opened.value.locator("body")).to_contain_text("Die <Teestube>")
    with page.expect_download() as downloading:
        press(page, "Download the journal")
    assert downloading.value.suggested_filename == "Die _Teestube_.sqlite"
    (report := Report()).add(downloading.value.path())
    assert [product["name"] for product in report.as_json()["products"]] == NAMES[:3]


@pytest.mark.slow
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
        staff.get_by_label("Secret").fill(f"{url}#{secret}")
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
