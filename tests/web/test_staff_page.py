"""The staff page, as a technician uses it."""

import re

import numpy as np
import pytest
from conftest import eventually
from playwright.sync_api import expect
from shop_pages import NAMES, SECRET, SITE, cut_off, press

from pepper_app.site.score import score

CLICK_WHAT_SLIDES_UP = """(list) => new MutationObserver((_, observer) => {
  observer.disconnect();
  setTimeout(() => list.firstChild.lastChild.click(), 150);
}).observe(list, { childList: true })"""


def enter(page, label, text):
    page.get_by_label(label).fill(text)
    page.keyboard.press("Enter")


def test_it_says_all_is_well_only_when_it_is(open_shop):
    shop = open_shop()
    page = shop.staff()
    verdict, problems = page.locator("#verdict"), page.locator("#problems")
    expect(verdict).to_have_text("All is well")
    cut_off(page)
    expect(verdict).to_have_text("Pepper does not answer")
    shop.world.voices = ("English",)
    page.unroute_all()
    expect(problems).to_contain_text("no voice for French")
    expect(verdict).to_have_text("Pepper needs attention")
    shop.world.voices = ("French",)
    expect(verdict).to_have_text("All is well")
    shop.frames = False  # the application is stuck, with its own checks
    expect(problems).to_contain_text("No new pictures")


def test_with_a_camera_that_never_worked_it_says_so_and_pause_works(open_shop):
    shop = open_shop()
    shop.world.dropped_frames = 1
    assert shop.shop.counts["frames"] == 0
    page = shop.staff()
    expect(page.locator("#verdict")).not_to_have_text("All is well", timeout=1)
    expect(page.locator("#problems")).to_contain_text("no picture since the start")
    press(page, "Pause")
    expect(page.locator("#verdict")).to_contain_text("Paused by staff")


def test_it_asks_again_for_a_changed_secret_and_calls_no_right_one_wrong(open_shop):
    shop = open_shop()
    page = shop.staff()
    shop.use_secret(SECRET + "-anew")
    expect(page.locator("#refused")).to_contain_text("secret has changed")
    expect(page.locator("#verdict")).to_be_hidden()
    enter(page, "Secret", "devinée")
    expect(page.locator("#refused")).to_have_text("That is not this robot's secret.")
    cut_off(page)
    enter(page, "Secret", SECRET + "-anew")
    expect(page.locator("#refused")).to_contain_text("does not answer")
    page.unroute_all()
    expect(page.locator("#verdict")).to_have_text("All is well")


def test_no_edit_is_lost_and_an_open_page_follows_other_peoples(open_shop):
    shop = open_shop()
    page, other = shop.staff("Display"), shop.staff("History")
    page.locator("#placed").evaluate(CLICK_WHAT_SLIDES_UP)
    page.get_by_role("button", name=f"Remove {NAMES[0]}").dblclick()
    expect(page.locator("#placed li")).to_have_count(2)
    page.wait_for_timeout(500)
    expect(other.locator("#versions li")).to_contain_text([f"Removed {NAMES[0]}", "As it first was"])
    assert list(shop.shop.site.products) == NAMES[1:3]
    press(other, "Undo")
    expect(page.locator("#placed li")).to_have_count(3)

    (shop.folder / "site.yaml").write_text(SITE + "hours: 9:00-5:30")
    expect(page.locator("#problems")).to_contain_text(re.compile(r"^site.yaml, line 4: hours"))
    enter(page, "Visitors stand", "120")
    expect(page.locator("#said")).to_contain_text("nothing was saved")
    assert "9:00-5:30" in (shop.folder / "site.yaml").read_text()
    (shop.folder / "site.yaml").write_text(SITE + "objects: [{name: Tisane, position: [0.9, 0.6, 0.8]}]")
    expect(page.locator("#warnings")).to_contain_text("'Tisane' is not in the catalogue")
    enter(page, "Visitors stand", "900")
    expect(page.locator("#said")).to_have_text("Give the visitors' distance, from 40 to 300 cm.")


def test_on_a_phone_the_picture_zooms_marks_are_dragged_and_results_are_at_the_finger(open_shop):
    shop = open_shop()
    page = shop.staff("Display", size=(390, 720), has_touch=True, is_mobile=True)
    fingers = page.context.new_cdp_session(page)

    def swipe(*steps):
        for kind, points in zip(["touchStart"] + ["touchMove"] * (len(steps) - 1), steps, strict=True):
            touches = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(points)]
            fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
        fingers.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def on_screen(point):
        pixel = shop.day.site.camera.project(shop.world.joints().robot_from_camera.inverse()(np.array(point)))
        box = page.locator("#view").bounding_box()
        return pixel * box["width"] / 640 + (box["x"], box["y"])

    press(page, f"Find {NAMES[1]}")
    eventually(lambda: shop.world.joints().head_pitch > 0.43)
    page.wait_for_timeout(1000)
    base = on_screen([0.6, 0, 0.75])
    swipe(*([np.subtract(base, (gap, 0)), np.add(base, (gap, 0))] for gap in (40, 50, 60, 70)))
    eventually(
        lambda: page.locator("#view").bounding_box()["width"] > 1.3 * page.locator("#frame").bounding_box()["width"]
    )
    assert on_screen([0.6, 0, 0.75]) == pytest.approx(base, abs=4), "it zooms about the fingers"

    pin = page.get_by_role("img", name=NAMES[1]).bounding_box()
    assert (pin["x"] + pin["width"] / 2, pin["y"] + pin["height"]) == pytest.approx(base, abs=5)
    page.touchscreen.tap(*base - (0, 20))  # Find has chosen this product, which a tap on a mark must not move
    expect(page.locator("#said")).to_have_text(NAMES[1])
    assert shop.shop.site.find(NAMES[1]).position == (0.6, 0, 0.8)
    start, shift = base - (0, 20), on_screen([0.65, 0.08, 0.75]) - on_screen([0.6, 0, 0.75])
    swipe(*([start + shift * share] for share in (0, 0.5, 1)))
    said = page.locator("#said")
    expect(said).to_have_text(f"Moved {NAMES[1]}.")
    assert shop.shop.site.find(NAMES[1]).position == pytest.approx((0.65, 0.08, 0.8), abs=0.01)

    page.get_by_label("Product", exact=True).fill("vase")
    for height, result in (("", "Give the surface's height, from 0 to 250 cm."), ("75", "Placed vase.")):
        page.get_by_label("on a surface").fill(height)
        page.touchscreen.tap(*(finger := on_screen([0.65, -0.1, 0.75])))
        expect(said).to_have_text(result)
        expect(said).to_be_in_viewport(ratio=1)
        assert 0 < finger[1] - said.bounding_box()["y"] < 100
    assert shop.shop.site.find("vase").position == pytest.approx((0.65, -0.1, 0.8), abs=0.01)
    for tab in ("Today", "Display", "Products", "Store", "Reports", "History"):
        press(page, tab)
        assert page.evaluate("document.documentElement.scrollWidth") == 390, tab


def test_a_tap_on_a_frozen_picture_is_refused(open_shop):
    shop = open_shop()
    page = shop.staff("Display")
    page.clock.install()
    press(page, f"Find {NAMES[1]}")
    expect(page.get_by_role("img", name=NAMES[1])).to_be_visible()
    shop.frames = False
    page.get_by_label("Product", exact=True).fill("vase")
    page.route("**/api/live", lambda route: route.fulfill(status=503))
    page.wait_for_timeout(500)
    page.clock.fast_forward(6000)
    page.locator("#view").click(position={"x": 20, "y": 300})
    expect(page.locator("#said")).to_contain_text("This picture is old")
    assert not shop.shop.site.find("vase")


def test_a_display_is_arranged_scored_and_undone_as_one_change(open_shop):
    shop = open_shop()
    page, before = shop.staff("Display"), shop.shop.site.objects
    result, use = page.locator("#arrangement"), page.get_by_role("button", name="It is all in place")
    press(page, "Arrange for me")
    expect(page.get_by_label("Products, one on each line")).to_have_value("\n".join(NAMES[:3]))
    page.get_by_label("Products, one on each line").fill("\n\n".join(["<i>mug", *"abcdefgh"]))
    enter(page, "Add from your list", NAMES[1].upper())
    page.get_by_label("Depth, cm").fill("0.6")
    expect(result).to_have_text("Give the table's depth in centimetres, from 20 to 150.")
    expect(use).to_be_disabled()
    page.get_by_label("Products stand on").select_option("left")
    page.get_by_label("Each shelf's height").fill("80 cm; 120 cm")
    for words in ("<i>mug", "Fewer products would serve better", f"will leave the display: {NAMES[0]}, {NAMES[2]}."):
        expect(result).to_contain_text(words)
    with page.expect_popup() as opened:
        press(page, "Sheet to print")
    expect(opened.value.locator("td:nth-child(3)")).to_have_text(["Left"] * 10)
    assert shop.shop.site.objects == before

    promised = re.search(r"should read (\d+%)", result.inner_text())[1]
    use.click()
    expect(page.locator("#score b")).to_have_text(promised)
    site = shop.shop.site
    assert (len(site.objects), site.visitor, site.products[NAMES[1]].price) == (10, (0.9, 0), "4,50 €")
    chances = score(site.positions, site.visitor).chances
    expect(page.locator("#placed output")).to_have_text([f"{chance:.0%}" for chance in chances.round(2)])
    expect(page.locator("#placed li").first).to_contain_text("Taken for")
    press(page, "Undo")
    expect(page.locator("#placed li")).to_have_count(3)
    assert (shop.shop.site.objects, shop.shop.site.visitor) == (before, (1.3, 0))


def test_products_that_cannot_be_told_apart_are_given_a_group(open_shop):
    shop = open_shop()
    shop.shop.editor.arrange({NAMES[1]: (0.6, -0.33, 0.8), "sage": (0.6, 0.6, 0.8)})
    shop.shop.editor.set_groups({"herbs": ["sage", NAMES[0], NAMES[2]]})
    shop.shop.editor.remove(NAMES[2])
    page = shop.staff("Display")
    groups = page.locator("#groups li")
    expect(groups).to_contain_text(["cannot tell these apart", "herbs"])
    press(page, "Name them")
    press(page, "Save the group")
    expect(page.locator("#group-mistake")).to_contain_text("Give the group a name")
    enter(page, "What Pepper calls them", "<b>les tisanes")
    expect(groups).to_contain_text(["<b>les tisanes"])
    expect(page.locator("#groups .unnamed")).to_have_count(0)
    expect(page.locator("#warnings")).not_to_contain_text("cannot tell")
    assert shop.shop.site.groups == {"<b>les tisanes": (NAMES[0], NAMES[1]), "herbs": ("sage", NAMES[2])}

    press(page, "Change the group herbs")
    page.locator("#naming").get_by_label("sage").uncheck()
    page.locator("#naming").get_by_label(NAMES[0]).check()
    enter(page, "What Pepper calls them", "les herbes")
    press(page, "Remove the group <b>les tisanes")
    expect(groups).to_contain_text(["cannot tell these apart", "les herbes"])
    assert shop.shop.site.groups == {"les herbes": (NAMES[0], NAMES[2])}, "it keeps what is not on display"


def test_the_page_follows_a_test_of_the_display(open_shop):
    """The robot's answers are staged, since only the page is on trial."""
    page, test = open_shop().staff(), {"running": None, "last": None}
    objects = {"<i>mug": {"looks": 2, "right": 1, "taken_for": ["tea"]}}
    result = {"at": "2027-03-01T10:00:00", "right": 0.5, "objects": objects, "unseen": ["jar"], "shifted": "It moved."}

    def answer(route):
        if route.request.method != "GET":
            test["running"] = {"product": "tea", "done": 1, "of": 4} if route.request.method == "POST" else None
        route.fulfill(json=test)

    page.route("**/api/display-test", answer)
    press(page, "Display")
    press(page, "Test the display")
    expect(page.locator("#test-state")).to_have_text("Look at tea.")
    press(page, "Stop the test")
    press(page, "Test the display")
    expect(page.locator("#test-state")).to_have_text("Look at tea.")
    test.update(running=None, last=result)
    for words in ("1 Mar 2027, 10:00", "50%", "<i>mugTaken for tea.1 of 2", "no look at these: jar.", "It moved."):
        expect(page.locator("#display-test")).to_contain_text(words)
