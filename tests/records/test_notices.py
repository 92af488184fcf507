"""The sign, the privacy facts, and the period that they state."""

from dataclasses import replace
from datetime import datetime, timedelta

from playwright.sync_api import expect
from shop_pages import press

from pepper_app.records.journal import Journal
from pepper_app.records.papers import notices
from pepper_app.records.visit import Visit
from pepper_app.runtime.self_test import PORTRAIT
from pepper_app.site.model import Site
from pepper_app.site.store import Store


def test_the_sign_prints_whole_on_one_sheet_of_any_paper(browser):
    store = Store("Galeries du Centre, Lyon Part-Dieu", PORTRAIT, contact="Accueil, 17 rue du Docteur Bouchut. " * 4)
    page = browser.new_page()
    for language in ("German", "French", "Japanese"):
        page.set_content(notices(Site(language=language, store=store, listen=True), None)["sign.html"])
        assert [page.pdf(format=paper).count(b"/Type /Page\n") for paper in ("A4", "Letter")] == [1, 1]
        for part in page.locator(".sheet, .top").all():
            assert part.evaluate("part => part.scrollHeight <= part.clientHeight")
    margins = dict.fromkeys(("top", "bottom", "left", "right"), "1cm")
    assert page.pdf(format="A5", margin=margins).count(b"/Type /Page\n") == 1


def test_they_say_whether_pepper_listens():
    quiet, listening = notices(Site(), 395), notices(replace(Site(), listen=True), 395)
    assert "does not listen" in quiet["sign.html"] and "does not use the microphones" in quiet["privacy.html"]
    assert "microphones are in use" in listening["sign.html"] and "Listening is on" in listening["privacy.html"]
    assert "does not listen" not in listening["sign.html"] and "does not use" not in listening["privacy.html"]
    assert all("nod" in page for page in [*quiet.values(), *listening.values()])


def test_they_state_the_period_that_is_in_force(cli, tmp_path):
    site = "objects: []\nlanguage: French\nname: Lyon\ncontact: Accueil\nretention_days: 30"
    (tmp_path / "site.yaml").write_text(site)
    assert "No journal is here" in cli("notices", "site.yaml").stderr
    for words in ("Pepper suit votre regard", "30 jours", "Lyon · Accueil"):
        assert words in (tmp_path / "pepper-sign.html").read_text()
    Journal(tmp_path / "journal.sqlite").flush(30)
    cli("notices", "site.yaml")
    assert "395 jours" in (tmp_path / "pepper-sign.html").read_text()
    assert "395 days" in (tmp_path / "pepper-privacy.html").read_text()
    assert "until we delete them" in notices(Site(), None)["sign.html"]


def test_staff_shorten_the_period_only_by_confirming_the_count(open_shop):
    shop = open_shop()
    journal, questions = shop.shop.journal, []
    today = datetime.fromisoformat(journal.propose(1).today)
    for days_ago in (100, 70, 10):
        journal.add_visit(Visit(today - timedelta(days_ago)))
    journal.flush()
    page = shop.staff("Reports")
    shop.frames = False
    expect(page.locator("#retention-state")).to_have_text("Visits are kept for 395 days.")
    for answer, days, kept in (("dismiss", 395, 3), ("accept", 60, 1)):
        page.once("dialog", lambda one, answer=answer: (questions.append(one.message), getattr(one, answer)()))
        page.get_by_label("Days to keep visits for").fill("60")
        page.wait_for_timeout(800)  # a second press within that time is taken for a double click
        page.keyboard.press("Enter")
        expect(page.locator("#said")).to_contain_text("Saved" if answer == "accept" else "Nothing was changed")
        expect(page.get_by_label("Days to keep visits for")).to_have_value(str(days))
        assert questions.pop().endswith("for good: 2.")
        assert journal.propose(1).records == kept
    with page.expect_popup() as opened:
        press(page, "Open the sign")
    expect(opened.value.locator("body")).to_contain_text("60 jours")
