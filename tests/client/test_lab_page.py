"""The staff page's Lab tab, in a real browser."""

import csv

from conftest import eventually
from playwright.sync_api import expect
from shop_pages import press

from pepper_app.site.parser import load_site
from pepper_app.web import sessions
from pepper_tools.sim.lab import Lab


def test_a_wizard_runs_pepper_and_saves_the_events(finder, browser, tmp_path, monkeypatch):
    with Lab(load_site("study"), finder, seed=1, fps=3) as lab, lab.running() as link:
        page, errors, attention = (
            browser.new_page(viewport={"width": 1280, "height": 800}),
            [],
            lab.application.core.attention,
        )
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(link)
        press(page, "Lab")
        expect(page.get_by_role("button", name="Look at mug")).to_be_disabled()
        press(page, "Take control")
        expect(page.locator("#partner-looks")).to_have_text("They are looking at Pepper")
        expect(page.locator("#verdict")).to_contain_text("Under the control")
        assert not (attention.follows or lab.shop.view.plays_behaviours)

        page.get_by_label("Words").fill("Look at the <b>vase</b>")
        page.get_by_label("Words").press("Enter")
        expect(page.locator("#wizard-events")).to_contain_text("say Look at the <b>vase</b>")
        expect(page.locator("#wizard-events")).to_contain_text("They look at vase")
        for button in ("Look at mug", "Point at mug", "Show apple", "Green"):
            press(page, button)
        eventually(lambda: lab.world.eye_colour == 0x00FF00)
        assert lab.shop.view.screen.product == "apple"
        page.get_by_label("Marker").fill('=1+1, "go"')
        press(page, "Add the marker")
        expect(page.locator("#wizard-events")).to_contain_text("Marker: =1+1")
        page.get_by_label("Follows looks").check()
        eventually(lambda: attention.follows)
        page.screenshot(path=tmp_path / "wide.png")
        page.set_viewport_size({"width": 360, "height": 740})
        page.screenshot(path=tmp_path / "phone.png", full_page=True)
        assert page.evaluate("document.documentElement.scrollWidth") == 360

        with page.expect_download() as saved:
            press(page, "Events, CSV")
        rows = list(csv.DictReader(saved.value.path().read_text("utf-8-sig").splitlines()))
        assert [row["label"] for row in rows if row["event"] == "marker"] == ['\'=1+1, "go"']
        started = {row["action"] for row in rows if row["status"] == "started"}
        assert started >= {"say", "look", "point", "show", "light", "mark"}

        assert [(row["status"], row["follow"]) for row in rows if row["event"] == "control"] == [
            ("taken", "false"),
            ("switched", "true"),
        ]
        assert {"certainty", "runner_up"} <= rows[0].keys()

        page.close()
        monkeypatch.setattr(sessions, "LEASE", 0.5)
        eventually(lambda: lab.shop.view.plays_behaviours and lab.world.eye_colour != 0x00FF00)
        assert errors == []
