"""Records go only when they have truly outlived a period that somebody chose for this journal."""

import json
import random
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from pepper_app.records.journal import Journal
from pepper_app.records.journal_file import beside
from pepper_app.records.report import Report
from pepper_app.records.retention import Unconfirmed
from pepper_app.records.salvage import PAGE
from pepper_app.records.visit import Look, Visit

FORMAT_2 = Path(__file__).parents[1] / "formats" / "journal-2.sqlite"
START = datetime(2027, 3, 1, 9)
HOUR, DAY = timedelta(hours=1), timedelta(1)


class Robot:
    """A journal under a true time, which only passes, and a date that may be set to anything."""

    def __init__(self, folder):
        self.path, self.true, self.error = folder / "journal.sqlite", START, timedelta()
        self.restart()

    def now(self):
        return self.true + self.error

    def restart(self, off=timedelta()):
        self.true += off
        booted = self.true
        self.journal = Journal(self.path, self.now, lambda: (self.true - booted).total_seconds())

    def set_date(self, date=None):
        self.error = (date or self.true) - self.true

    def run(self, time=timedelta(seconds=1), site_days=None):
        self.true += time
        return self.journal.flush(site_days)

    def visit(self, product="mug"):
        self.journal.add_visit(Visit(self.now(), 5, True, [Look(self.now(), product, 1)], stopped=True))

    def live(self, days, site_days=None):
        for _ in range(days):
            self.visit()
            self.run(site_days=site_days)
            self.run(DAY - timedelta(seconds=1), site_days)

    def dates(self, table="visits"):
        with closing(sqlite3.connect(self.path)) as database:
            return [datetime.fromisoformat(at) for (at,) in database.execute(f"SELECT at FROM {table} ORDER BY id")]


@pytest.fixture
def robot(tmp_path):
    return Robot(tmp_path)


@pytest.fixture
def month(robot):
    """A visit on each of the last 20 days, under a period of 30."""
    robot.journal.keep_for(30, 0)
    robot.live(20)
    return robot


def from_the_last_release(path, days, today=START):
    """A journal of format 2, with a visit on each of these days."""
    shutil.copyfile(FORMAT_2, path)
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript("DELETE FROM visits; DELETE FROM looks; DELETE FROM taps; DELETE FROM faults")
        rows = [(f"{today - timedelta(ago):%F %T}",) for ago in range(days, 0, -1)]
        database.executemany("INSERT INTO visits VALUES (NULL, ?, 5, 1, 0, 0, 1)", rows)


def test_a_new_journal_has_395_days_and_a_site_can_only_lengthen_that(robot):
    assert "asks to keep records for 30 days, and not 395" in robot.run(site_days=30)
    assert robot.journal.retention().days == 395
    assert robot.run(site_days=1000) is None
    robot.restart()
    assert robot.run(site_days=None) is None
    assert robot.journal.retention().days == 1000


def test_another_site_on_the_same_folder_deletes_nothing(robot):
    from_the_last_release(robot.path, 900)
    assert robot.run(site_days=1000) is None
    for site_days in (None, 395, 10, 1000):
        robot.restart()
        robot.run(2 * HOUR, site_days)
        assert len(robot.dates()) == 900


def test_an_upgraded_journal_keeps_older_records_until_staff_confirm(robot):
    from_the_last_release(robot.path, 900)
    assert "until you choose" in robot.run()
    robot.run(100 * DAY)
    assert (len(robot.dates()), robot.journal.retention().days) == (900, None)
    assert robot.journal.propose(395).records == 605
    robot.journal.keep_for(395, 605)
    assert (len(robot.dates()), robot.run()) == (295, None)
    robot.run(10 * DAY)
    assert len(robot.dates()) == 285


def test_an_upgraded_journal_with_nothing_older_keeps_the_sites_period(robot):
    from_the_last_release(robot.path, 80)
    assert robot.run(site_days=90) is None
    robot.run(20 * DAY, 90)
    assert len(robot.dates()) == 70


@pytest.mark.parametrize("date", [datetime(1970, 1, 1), datetime(2040, 1, 1)])
def test_an_upgrade_under_a_wrong_date_deletes_nothing(robot, date):
    from_the_last_release(robot.path, 900)
    robot.set_date(date)
    robot.restart()
    robot.run(2 * HOUR)
    robot.set_date()
    robot.run(2 * HOUR)
    assert len(robot.dates()) == 900


def test_shortening_takes_the_right_count_and_erases_every_trace(robot):
    robot.visit("forgotten")
    robot.live(20)
    assert "asks to keep" in robot.run(site_days=10)
    for wrong in (None, 0, 23):
        with pytest.raises(Unconfirmed, match="to keep 10 days: 22"):
            robot.journal.keep_for(10, wrong)
    assert len(robot.dates()) == 21
    robot.journal.keep_for(10, 22)
    assert (len(robot.dates()), robot.run(site_days=10)) == (10, None)
    assert not any(b"forgotten" in file.read_bytes() for file in robot.path.parent.iterdir())


def test_what_staff_chose_outlasts_the_period_that_the_site_still_names(robot):
    robot.run(site_days=500)
    robot.journal.keep_for(30, 0)
    robot.restart()
    assert (robot.run(site_days=500), robot.journal.retention(500).days) == (None, 30)


def test_a_robot_that_is_off_at_night_and_at_weekends_keeps_exactly_the_period(robot):
    robot.journal.keep_for(10, 0)
    for _ in range(20):
        robot.visit()
        assert [robot.run(), robot.run(9 * HOUR)] == [None, None]
        assert robot.dates()[0] >= robot.true - 12 * DAY
        robot.restart(off=15 * HOUR + (2 * DAY if robot.true.weekday() == 4 else timedelta()))
    robot.run(2 * HOUR)
    assert robot.dates()[0].date() == (robot.true - 10 * DAY).date()


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize("lasts", [timedelta(seconds=1), 3 * DAY])
@pytest.mark.parametrize("ahead", [29 * DAY, 4000 * DAY])
def test_a_date_in_the_future_deletes_nothing_and_staff_are_told(month, ahead, lasts, restarts):
    month.set_date(month.true + ahead)
    if restarts:
        month.restart()
    month.visit()
    assert "check the date" in month.run(lasts)
    month.set_date()
    assert month.run() is None
    assert month.dates() == [START + ago * DAY for ago in range(21)]


def test_after_a_long_closure_staff_confirm_the_date_once(month):
    month.restart(off=21 * DAY)
    assert "check the date" in month.run(2 * HOUR)
    assert len(month.dates()) == 20
    month.journal.keep_for(30, month.journal.propose(30).records)
    assert len(month.dates()) == 9
    assert month.run(8 * DAY) is None
    assert len(month.dates()) == 1


def test_records_from_1970_get_their_true_times_when_the_date_is_set(month):
    month.set_date(datetime(1970, 1, 1))
    month.restart(off=12 * HOUR)
    tapped, under_way = month.true, Visit(month.now())
    month.journal.add_tap(month.now(), None, "mug")
    assert "Set the robot's date" in month.run(timedelta(minutes=5))
    month.set_date()
    month.journal.add_visit(under_way)
    assert month.run() is None
    assert month.dates("taps") == month.dates()[-1:] == [tapped]


def test_records_whose_date_was_never_set_are_counted_and_last_the_period(month):
    month.set_date(datetime(1970, 1, 1))
    month.restart()
    month.visit()
    month.run()
    month.set_date()
    month.restart()
    month.run(2 * HOUR)
    (report := Report()).add(month.path)
    figures = report.as_json()
    assert (figures["stopped"], figures["undated"], figures["from"]) == (21, 1, "2027-03-01")
    month.run(29 * DAY)
    assert month.dates()[-1].year == 1970
    month.run(2 * DAY)
    assert month.dates() == []


@pytest.mark.parametrize("seed", range(3))
def test_whatever_the_date_does_no_record_goes_early(robot, seed):
    rng, born = random.Random(seed), []
    robot.journal.keep_for(30, 0)
    for _ in range(80):
        if rng.random() < 0.3:
            wrong = robot.true + rng.choice([-1, 1]) * rng.uniform(40, 4000) * DAY
            robot.set_date(rng.choice([None, None, datetime(1970, 1, 1), wrong]))
        if rng.random() < 0.3:
            robot.restart(off=rng.uniform(0, 3) * DAY)
        robot.visit()
        born.append(robot.true)
        robot.run()
        robot.run(rng.choice([0.1, 2, 60]) * HOUR)
        with closing(sqlite3.connect(robot.path)) as database:
            kept = {number for (number,) in database.execute("SELECT id FROM visits")}
        assert {number for number, at in enumerate(born, 1) if robot.true - at < 30 * DAY} <= kept
    assert len(kept) < len(born), "and the old ones do go"


def test_a_file_that_was_set_aside_stays_until_its_newest_record_has_outlived_the_period(month):
    month.live(11)
    with month.path.open("r+b") as file:
        file.seek(3 * PAGE)
        file.write(bytes(PAGE))
    month.live(30)
    (aside,) = beside(month.path, "set-aside-*")
    (report := Report()).add(month.path)
    assert f"kept as {aside.name}" in report.page()
    month.live(2)
    assert not aside.exists()


def test_a_period_that_was_lost_to_damage_is_not_guessed(robot):
    robot.live(1, site_days=1000)
    with closing(sqlite3.connect(robot.path)) as database, database:
        database.execute("DELETE FROM retention")
    robot.restart()
    assert "until you choose" in robot.run()


def test_the_command_line_shortens_it_only_with_the_count(cli, refusal, tmp_path):
    from_the_last_release(path := tmp_path / "journal.sqlite", 50, datetime.now())
    running = Journal(path)
    assert "asks to keep" in (running.flush() or running.flush(20))
    assert "A site has asked for 20 days" in cli("retention", tmp_path).stdout
    assert "add --confirm 30." in refusal("retention", path, "--days", 20)
    shown = json.loads(cli("retention", path, "--days", 20, "--confirm", 30, "--json").stdout)
    assert shown == {"days": 20, "proposed": None, "overdue": 0}
    assert running.flush(20) is None
    assert running.propose(1).records == 19
