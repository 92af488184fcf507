import csv
import json
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest
from shop_day import TABLE
from stories import person

from pepper_app.geometry import unit
from pepper_app.records import journal as journal_module
from pepper_app.records.journal import Journal
from pepper_app.records.report import Report
from pepper_app.records.visit import Look, Pitch, Visit
from pepper_app.site.parser import load_site

HOSTILE = "=cmd|<script>alert(1)</script>"


def rows(path, query):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(query).fetchall()


def test_a_visit_is_one_row_however_often_pepper_looks_away(day):
    assert day.follows_gaze_within(8)
    day.run(5)
    day.shop.tap("show-me", "jar")
    day.look("robot").run(6)
    day.leave().run(15)
    ((at, seconds, *counts),) = rows(day.shop.journal.path, "SELECT at, seconds, eye_contact, looks, taps FROM visits")
    assert (at[:16], counts) == ("2027-03-01 10:00", [1, 1, 1])
    assert 12 < seconds < 20
    ((name, dwell),) = rows(day.shop.journal.path, "SELECT object, dwell FROM looks")
    assert name == "bottle"
    assert 1 < dwell < 5


def test_the_report_adds_up_several_robots_and_keeps_text_as_text(cli, tmp_path, table):
    for robot in ("a", "b"):
        journal = Journal(tmp_path / robot)
        journal.add_places(table)
        journal.add_visit(Visit(datetime(2027, 3, 1, 9, 30), 2))
        at = datetime(2027, 3, 2, 14)
        looks = [Look(at, "mug", 1.5, True, True, "confirmed"), Look(at, HOSTILE, 1), Look(at, "mug", 1)]
        journal.add_visit(Visit(at, 20, True, looks, 1, True, [Pitch(at, HOSTILE, HOSTILE, HOSTILE, HOSTILE, True)]))
        journal.add_tap(datetime(2027, 3, 2, 14), "show-me", "mug")
        journal.add_fault(datetime(2027, 3, 2, 15), "The neck is hot.")
        journal.flush()
    report = json.loads(cli("report", "a", "b", "./a", "--json").stdout)
    assert report["visits"] == {"passed": 4, "eye_contact": 2, "looked": 2, "tapped": 2}
    certainties = {"confirmed": 2, "sure": 0, "guessed": 2, "unrated": 0}
    assert report["products"][0] == {"name": "mug", "looks": 4, "dwell_s": 5, "taps": 2} | certainties
    assert report["looks"] == {"asked": 2, "corrected": 2}
    assert ([hour["hour"] for hour in report["hours"]], report["faults"]) == ([9, 14], {"The neck is hot.": 2})
    assert json.loads(cli("report", "a", "--until", "2027-03-01", "--json").stdout)["visits"]["passed"] == 1

    cli("report", "a", "b")
    page = (tmp_path / "visitors-report.html").read_text()
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert "http" not in page
    products = list(csv.reader((tmp_path / "visitors-products.csv").read_text("utf-8-sig").splitlines()))
    assert products[2] == [f"'{HOSTILE}", "1", "1.0", "0", "a", "0", "0", "1", "0"]
    pitches = list(csv.reader((tmp_path / "visitors-pitches.csv").read_text("utf-8-sig").splitlines()))
    assert pitches[1] == ["a", "2027-03-02", *[f"'{HOSTILE}"] * 4, "1", "1", "1"]


def test_what_is_no_journal_of_this_version_is_refused_and_left_alone(refusal, tmp_path):
    (tmp_path / "notes").write_text("not a database, but long enough to have a header")
    journal = Journal(tmp_path / "newer")
    journal.add_fault(datetime.now(), "x")
    journal.flush()
    rows(journal.path, "PRAGMA user_version = 99")
    for name, message in {"notes": "cannot be read as a journal", "newer": "Upgrade", "absent": "no journal"}.items():
        assert message in refusal("report", name)
    assert not (tmp_path / "absent").exists()


def test_a_journal_that_grows_large_loses_nothing_and_staff_are_told(tmp_path, monkeypatch):
    monkeypatch.setattr(journal_module, "LARGE_BYTES", 60_000)
    journal = Journal(tmp_path / "journal")
    assert journal.flush() is None
    for _ in range(1000):
        journal.add_visit(Visit(datetime.now()))
    assert "choose a shorter period" in journal.flush()
    assert rows(journal.path, "SELECT count(*) FROM visits") == [(1000,)]


WRITER = """
from datetime import datetime
from itertools import count
from pathlib import Path
from dataclasses import replace
import numpy as np
from pepper_app.site.editor import Editor
from pepper_app.records.journal import Journal
from pepper_app.records.visit import Look, Visit
from pepper_app.site.parser import load_site
from pepper_app.site.site_file import SiteFile

journal = Journal(Path("journal"))
editor = Editor(SiteFile(load_site("site.yaml"), Path("site.yaml"), lambda site: None))
for n in count():
    journal.add_visit(Visit(datetime.now(), 1, True, [Look(datetime.now(), "mug", 1)] * 50))
    journal.flush()
    editor.place("cup", np.array([0.7, n % 50 / 100, 0.75]))
    print(flush=True)
"""


@pytest.mark.parametrize("kills", [5, pytest.param(100, marks=pytest.mark.slow)])
def test_kills_at_random_moments_leave_the_journal_and_the_site_whole(tmp_path, kills):
    (tmp_path / "site.yaml").write_text(TABLE + "behaviours: []")
    rng = random.Random(0)
    for kill in range(kills):
        with subprocess.Popen([sys.executable, "-c", WRITER], cwd=tmp_path, stdout=subprocess.PIPE) as writer:
            assert writer.stdout.readline()
            time.sleep(rng.uniform(0, 0.1))
            writer.kill()
        assert rows(tmp_path / "journal", "PRAGMA integrity_check") == [("ok",)]
        ((visits, looks),) = rows(tmp_path / "journal", "SELECT count(*), (SELECT count(*) FROM looks) FROM visits")
        assert looks == 50 * visits > 50 * kill
        assert len(load_site(tmp_path / "site.yaml").objects) == 7
        assert load_site(tmp_path / "site.yaml.previous").find("mug")


def test_staff_see_the_unlisted_places_that_pepper_followed(open_day):
    day = open_day("follow_unlisted: true")
    day.look("robot").run(2)
    day.play(0, replace(person("robot"), ray=unit(np.array([-0.8, -1.2, 0.15])), eye_contact=0))
    assert day.run(5, lambda: day.happened(state="target_reached", object=None))
    (event,) = day.happened(state="target_reached")
    assert day.world.joints().head_yaw < -0.5
    day.run(1.2)
    (report := Report()).add(day.shop.journal.path)
    assert [(place["position"], place["looks"]) for place in report.as_json()["unlisted"]] == [
        (list(event["place"]), 1)
    ]
    assert "cm right" in report.page()
