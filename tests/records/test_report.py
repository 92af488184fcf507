"""The report of several stores, and the notices."""

import csv
import json
from datetime import datetime

from playwright.sync_api import expect

from pepper_app.records.journal import Journal
from pepper_app.records.journal_file import Tally
from pepper_app.records.visit import Look, Visit
from pepper_app.site.model import Object, Site


def write_journal(path, candle, hours):
    path.parent.mkdir(exist_ok=True)
    journal = Journal(path)
    journal.add_places(Site((Object(candle, (0.6, 0, 0.8)),)))
    for hour, name in zip(hours, ["candle", "Candle", "CANDLE"], strict=False):
        at = datetime(2027, 3, 1, hour)
        journal.add_visit(Visit(at, 5, True, [Look(at, name, 1)]))
    journal.flush()


def test_stores_are_compared_by_name_and_a_product_has_one_history(cli, tmp_path, browser):
    write_journal(tmp_path / "data" / "journal.sqlite", "Candle", [9, 9, 12])
    (tmp_path / "data" / "site.yaml").write_text("name: Lyon <Part-Dieu>\nobjects: []")
    write_journal(tmp_path / "Lille.sqlite", "candle", [9])
    write_journal(tmp_path / "copy.sqlite", "candle", [])
    Tally(2, unsaved=7).save(tmp_path / "Lille.sqlite")
    arguments, names = ("report", "data", "Lille.sqlite", "=Nice=copy.sqlite"), ["Lyon <Part-Dieu>", "Lille", "=Nice"]
    figures = json.loads(cli(*arguments, "--json").stdout)
    assert [store["name"] for store in figures["stores"]] == names
    assert [store["visits"]["passed"] for store in figures["stores"]] == [3, 1, 0]
    assert figures["products"] == [{"name": "Candle", "looks": 4, "dwell_s": 4, "taps": 0}]

    cli(*arguments)

    def table(name, *columns):
        rows = csv.DictReader((tmp_path / f"visitors-{name}.csv").read_text("utf-8-sig").splitlines())
        return [" ".join(row[column] for column in columns) for row in rows]

    assert table("stores", "store", "passed", "lost_records") == [f"{names[0]} 3 0", "Lille 1 7", "'=Nice 0 0"]
    assert table("products", "store", "name", "looks")[:2] == [f"{names[0]} Candle 3", "Lille Candle 1"]
    assert table("hours", "store", "hour") == [f"{names[0]} 9", f"{names[0]} 12", "Lille 9"]

    page = browser.new_page(viewport={"width": 390, "height": 720})
    page.goto((tmp_path / "visitors-report.html").as_uri())
    expect(page.locator("#stores b")).to_have_text(names)
    expect(page.locator(".hours > div")).to_have_text(["3 09:00", "0 10:00", "0 11:00", "1 12:00"])
    expect(page.locator(".lost")).to_contain_text("Lille: 7 records were lost")
    expect(page.locator(".plan")).to_have_count(3)
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_sign_prints_on_one_page_in_the_sites_language(cli, tmp_path, browser):
    (tmp_path / "site.yaml").write_text(
        "objects: []\nlanguage: French\nname: Lyon\ncontact: Accueil\nretention_days: 30"
    )
    cli("notices", "site.yaml")
    page = browser.new_page()
    page.goto((tmp_path / "pepper-sign.html").as_uri())
    for words in ("Pepper suit votre regard", "30 jours", "Lyon · Accueil"):
        expect(page.locator("body")).to_contain_text(words)
    assert [page.pdf(format=paper).count(b"/Type /Page\n") for paper in ("A4", "A5", "Letter")] == [1, 1, 1]
    assert "30 days" in (tmp_path / "pepper-privacy.html").read_text()
