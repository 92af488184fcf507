"""The report."""

import csv
import json
import re
from datetime import datetime

from playwright.sync_api import expect

from pepper_app.records.journal import Journal
from pepper_app.records.journal_file import Tally
from pepper_app.records.report import Report
from pepper_app.records.visit import Look, Visit
from pepper_app.site.model import Object, Site


def write_journal(path, candle, hours):
    path.parent.mkdir(exist_ok=True)
    journal = Journal(path)
    journal.add_places(Site((Object(candle, (0.6, 0, 0.8)),)))
    for hour, name in zip(hours, ["candle", "Candle", "CANDLE"], strict=False):
        at = datetime(2027, 3, 1, hour)
        journal.add_visit(Visit(at, 5, True, [Look(at, name, 1, certainty="sure")], stopped=True))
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
    certainties = {"confirmed": 0, "sure": 4, "guessed": 0, "unrated": 0}
    assert figures["products"] == [{"name": "Candle", "looks": 4, "dwell_s": 4, "taps": 0} | certainties]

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
    expect(page.locator(".lost")).to_contain_text(re.compile("Lille: .* lost .*: 7"))
    expect(page.locator(".plan")).to_have_count(3)
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_rates_are_of_those_who_stopped(tmp_path):
    at, report = datetime(2027, 3, 1, 9), Report()
    stopped = [Visit(at, 9, True, [Look(at, "mug", 1)], stopped=True)] + [Visit(at, 9, stopped=True)] * 3
    walking = [Visit(at, 2, True, [Look(at, "mug", 1)])] * 6
    for store in ("a", "b"):
        journal = Journal(tmp_path / store)
        for visit in stopped + walking:
            journal.add_visit(visit)
        journal.flush()
        report.add(journal.path)
    figures, page = report.as_json(), report.page()
    assert (figures["visits"]["passed"], figures["stopped"], figures["stopped_looked"]) == (20, 8, 2)
    assert set(re.findall(r">(\d+)%<", page)) == {"0", "25"}
    assert ">25.0<" in page.partition('by-store">')[2], "looks for every 100 who stopped"
    assert "none of this is footfall. People whom it saw walk past: 12." in page
