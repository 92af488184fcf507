"""How long a journal keeps its records. One goes only when it has outlived a period that was chosen for that journal.

The date may be wrong, so ages are told by the journal's own clock, `lived`, which counts only time that has surely
passed. Records that are too old by the date alone are `overdue`, and stay until staff confirm.
"""

import sqlite3
from dataclasses import asdict, dataclass
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import Self

from pepper_app.errors import UserError
from pepper_app.records.dating import DAY, EARLIEST
from pepper_app.records.journal_file import DATED_TABLES, count_records, in_sql, insert, read_journal

USUAL_DAYS = 395  # thirteen months, to compare a month with the same one a year before
MOST_DAYS = 3650
LONGEST_BREAK = timedelta(5)  # a long weekend; a robot that seems to have been off for longer may have a wrong date
DATED = f"at >= '{in_sql(EARLIEST)}'"


@dataclass(frozen=True)
class Proposal:
    """What choosing a period would do."""

    days: int
    today: str
    records: int  # that would go at once
    needs_confirming: bool


class Unconfirmed(UserError):
    """A period that needs a confirmation has none, or one for another number of records."""

    def __init__(self, proposal: Proposal) -> None:
        text = "Today is {today} by this clock. Records to delete for good, to keep {days} days: {records}."
        super().__init__(text.format(**asdict(proposal)))
        self.proposal = proposal


@dataclass
class Retention:
    """The one row of the table `retention`."""

    days: int | None  # with None, every record stays until staff choose a period
    asked: int | None  # the period that a site last named
    answered: bool  # whether that has been taken up, or staff have chosen since
    lived: float  # seconds
    at: datetime  # the date that goes with `lived`
    overdue: int = 0

    @classmethod
    def read(cls, database: sqlite3.Connection, now: datetime, asked: int | None = None) -> Self:
        """A journal that has no period yet gets one, unless that would cost it a record."""
        if row := database.execute("SELECT days, asked, answered, lived, at, overdue FROM retention").fetchone():
            return cls(row[0], row[1], bool(row[2]), row[3], datetime.fromisoformat(row[4]), row[5])
        if not count_records(database):
            return cls(USUAL_DAYS, None, True, 0, now)
        first = cls(None, None, True, 0, min(now, _newest(database)))
        was_lost = count_records(database, "WHERE stored NOT NULL")
        if not was_lost and _all_within(database, asked or USUAL_DAYS, now):
            first.days = asked or USUAL_DAYS
        return first

    @classmethod
    def load(cls, database: sqlite3.Connection, now: datetime, asked: int | None) -> Self:
        """As `read`, for changing. Records that were stored under no clock are taken to be as old as their dates."""
        retention = cls.read(database, now, asked)
        if not database.execute("SELECT 1 FROM retention").fetchone():
            for table in DATED_TABLES:
                database.execute(f"UPDATE {table} SET stored = 0")
            retention._trust_dates(database)
        return retention

    def save(self, database: sqlite3.Connection) -> None:
        database.execute("DELETE FROM retention")
        insert(database, "retention", **asdict(self))

    def pass_time(self, seconds: float) -> None:
        self.lived += seconds
        self.at += timedelta(seconds=seconds)

    def settle(self, now: datetime, was_off: bool) -> None:
        """Takes up a date that has held steady. Only a short break, with the robot off, makes records older."""
        gap = now - self.at
        if -LONGEST_BREAK <= gap <= (LONGEST_BREAK if was_off else timedelta()):
            self.lived += gap.total_seconds()
        self.at = now

    def stamp(self, now: datetime) -> int:
        """`stored`, for a new record. It allows for a break that is still to be counted."""
        return round(self.lived + min(max(now - self.at, timedelta()), LONGEST_BREAK).total_seconds())

    def hear_site(self, database: sqlite3.Connection, asked: int | None, now: datetime) -> None:
        """A site that names a new period can lengthen the journal's. A shorter one is only a proposal."""
        if asked is not None and asked != self.asked:
            self.asked = asked
            self.answered = _all_within(database, asked, now) if self.days is None else asked >= self.days
            self.days = asked if self.answered else self.days

    @property
    def proposed(self) -> int | None:
        return None if self.answered else self.asked

    def propose(self, database: sqlite3.Connection, days: int, now: datetime) -> Proposal:
        records = count_records(database, f"WHERE {_before(days, now)} OR {self._outlived(days, now)}")
        return Proposal(days, now.date().isoformat(), records, bool(records) or days < (self.days or 0))

    def choose(self, database: sqlite3.Connection, days: int, records: int | None, now: datetime) -> None:
        """Whoever confirms the number of `records` that go has seen the date, and so vouches for it."""
        proposal = self.propose(database, days, now)
        if proposal.needs_confirming and records != proposal.records:
            raise Unconfirmed(proposal)
        self.days, self.answered = days, True
        if proposal.records:
            self.at = now
            self._trust_dates(database)

    def erase(self, database: sqlite3.Connection, now: datetime) -> None:
        if self.days is not None:
            for table in DATED_TABLES:
                database.execute(f"DELETE FROM {table} WHERE {self._outlived(self.days, now)}")
            self.overdue = count_records(database, f"WHERE {_before(self.days + LONGEST_BREAK.days, now)}")

    def problem(self, asked: int | None, now: datetime) -> str | None:
        """What staff have to decide."""
        if now < EARLIEST:
            text = "Pepper's clock says {today}, so visits get the wrong date. Set the robot's date and time."
        elif self.days is None:
            text = "The journal keeps every record until you choose for how long. Choose that under Reports."
        elif self.overdue:
            text = (
                "Pepper's clock says {today}, by which some records are older than {days} days. "
                "They are kept until you check the date, and confirm the period under Reports."
            )
        elif asked is not None and asked == self.proposed:
            text = "The site asks to keep records for {asked} days, and not {days}. Confirm a period under Reports."
        else:
            return None
        return text.format(today=now.date(), days=self.days, asked=asked)

    def _outlived(self, days: int, now: datetime) -> str:
        """The date can save a record, which also keeps each day whole, but never condemns one."""
        recent = f"at BETWEEN '{in_sql(max(_first_day(days, now), EARLIEST))}' AND '{in_sql(now + DAY)}'"
        return f"(stored <= {round(self.lived - days * DAY.total_seconds())} AND NOT {recent})"

    def _trust_dates(self, database: sqlite3.Connection) -> None:
        by_date = f"{int(self.lived)} + strftime('%s', at) - strftime('%s', '{in_sql(self.at)}')"
        for table in DATED_TABLES:
            database.execute(f"UPDATE {table} SET stored = {by_date} WHERE {DATED} AND stored > {by_date}")


def retention_of(journal: Path, now: datetime, asked: int | None = None) -> Retention:
    """As it is under a site that names the period `asked`."""
    with read_journal(journal) as contents:
        retention = Retention.read(contents.database, now, asked)
        retention.hear_site(contents.database, asked, now)
        return retention


def _first_day(days: int, now: datetime) -> datetime:
    return datetime.combine(now - timedelta(days), time())


def _before(days: int, now: datetime) -> str:
    return f"({DATED} AND at < '{in_sql(_first_day(days, now))}')"


def _newest(database: sqlite3.Connection) -> datetime:
    dates = (database.execute(f"SELECT max(datetime(at)) FROM {table}").fetchone()[0] for table in DATED_TABLES)
    return max(map(datetime.fromisoformat, filter(None, dates)), default=EARLIEST)


def _all_within(database: sqlite3.Connection, days: int, now: datetime) -> bool:
    return not count_records(database, f"WHERE {_before(days, max(now, _newest(database)))}")
