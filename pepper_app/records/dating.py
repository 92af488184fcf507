"""Notices when the date jumps, and gives the records of a spell with a wrong date their true times."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Self

from pepper_app.records.journal_file import DATED_TABLES

EARLIEST = datetime(2015, 1, 1)  # no Pepper was at work before, so an earlier date is that of a clock never set
HOUR, DAY = timedelta(hours=1), timedelta(1)


@dataclass(frozen=True)
class Jump:
    """The end of a spell in which the date ran evenly, from `began` to `left`."""

    began: datetime
    left: datetime
    by: timedelta


class DateWatch:
    """Compares the date with a clock that cannot be set. Less than a day is a change of time zone, and no jump."""

    def __init__(self, now: Callable[[], datetime], clock: Callable[[], float]) -> None:
        self._now, self._clock = now, clock
        self.now, self.t = self._began, self._began_t = now(), clock()

    def look(self) -> Jump | None:
        now, t = self._now(), self._clock()
        expected = self.now + timedelta(seconds=t - self.t)
        self.now, self.t = now, t
        if abs(now - expected) <= DAY:
            return None
        jump = Jump(self._began, expected, now - expected)
        self._began, self._began_t = now, t
        return jump

    @property
    def is_steady(self) -> bool:
        """Whether the date has held for long enough that a time server would have mended it."""
        return self.now >= EARLIEST and self.t - self._began_t >= HOUR.total_seconds()


@dataclass(frozen=True)
class Spell:
    """The records since the application started, or since the date last jumped."""

    before: datetime  # the last date before them that was in order
    after_ids: tuple[int, ...]  # for each of the dated tables
    mended: Jump | None = None  # the jump that began the spell, if it put the date right

    @classmethod
    def begin(cls, database: sqlite3.Connection, before: datetime) -> Self:
        ids = (database.execute(f"SELECT max(id) FROM {table}").fetchone()[0] or 0 for table in DATED_TABLES)
        return cls(max(before, EARLIEST), tuple(ids))

    def end(self, database: sqlite3.Connection, jump: Jump, stamp: int) -> Self:
        """Dates run in order. If the spell's were out of order, and the jump puts them in order, it moves them too."""
        was_wrong = jump.began < self.before - DAY or jump.by < timedelta()
        if not (was_wrong and jump.began + jump.by >= self.before - DAY):
            return self.begin(database, max(self.before, jump.left))
        for table, last in zip(DATED_TABLES, self.after_ids, strict=True):
            query = f"UPDATE {table} SET at = datetime(at, ?), stored = ? WHERE id > ?"
            database.execute(query, (f"{round(jump.by.total_seconds())} seconds", stamp, last))
        return replace(self.begin(database, jump.left + jump.by), mended=jump)

    def true_time(self, at: datetime, now: datetime) -> datetime:
        """A visit that was under way when the date was put right still has times from before."""
        jump = self.mended
        is_from_before = jump and abs(at - jump.left) < HOUR and abs(now - jump.left - jump.by) < HOUR
        return at + jump.by if jump and is_from_before else at
