"""The journal: anonymous visits, looks, pitches, taps and faults, in SQLite. It holds nothing that describes a face."""

import sqlite3
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing, suppress
from copy import copy
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from pepper_app.errors import UserError, explain_storage
from pepper_app.records import set_aside
from pepper_app.records.dating import DateWatch, Jump, Spell
from pepper_app.records.journal_file import (
    LOSS,
    PRIVATE,
    OtherFormat,
    Tally,
    count_records,
    insert,
    is_damage,
    open_journal,
    read_journal,
)
from pepper_app.records.retention import Proposal, Retention, retention_of
from pepper_app.records.visit import Visit
from pepper_app.site.model import Site

MOST_WAITING = 10_000
LARGE_BYTES = 300_000_000  # near the most that the robot has the memory to salvage
LARGE = "The journal has grown to {megabytes} MB. Download it, and choose a shorter period under Reports."


@dataclass(frozen=True)
class Row:
    table: str
    values: dict[str, Any]


Entry = Visit | Site | Row | Jump
Choice = tuple[int, int | None]  # the days, and the number of records that was confirmed


class Journal:
    """Any thread may add entries. They wait in memory until `flush` has stored them, so they outlast a full disk.

    `now` gives the store's date and time, and `clock` seconds that never jump. With no path, nothing is stored.
    """

    def __init__(
        self, path: Path | None, now: Callable[[], datetime] = datetime.now, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.path, self._now, self._date = path, now, DateWatch(now, clock)
        self._adding, self._storing = threading.Lock(), threading.Lock()
        self._waiting: deque[Entry] = deque()
        self._dropped = Tally.of(path).unsaved if path else 0
        self._counted_until, self._was_off = self._date.t, True
        self._spell: Spell | None = None
        self._asked: int | None = None  # the period that the site names
        self._reviewed: object = None
        self._problem: str | None = None

    def add_visit(self, visit: Visit) -> None:
        self._add(visit)

    def add_places(self, site: Site) -> None:
        self._add(site)

    def add_tap(self, at: datetime, tile: str | None, product: str | None) -> None:
        self._add(Row("taps", {"at": at, "tile": tile, "object": product}))

    def add_unlisted(self, at: datetime, place: tuple[float, ...]) -> None:
        self._add(Row("unlisted", {"at": at, **dict(zip("xyz", place, strict=True))}))

    def add_fault(self, at: datetime, cause: str) -> None:
        self._add(Row("faults", {"at": at, "cause": cause[:300]}))

    def flush(self, site_days: int | None = None) -> str | None:
        """Stores the waiting entries, and erases the records that have outlived the period.

        `site_days` is the period that the site names, if it does. Returns what staff should know, if anything.
        """
        self._asked = site_days
        try:
            self._flush()
        except (OSError, sqlite3.Error) as error:
            return explain_storage(error)
        return self._problem

    def retention(self, site_days: int | None = None) -> Retention:
        return retention_of(self._file(), self._now(), site_days)

    def propose(self, days: int) -> Proposal:
        with read_journal(self._file()) as contents:
            return Retention.read(contents.database, self._now()).propose(contents.database, days, self._now())

    def keep_for(self, days: int, records: int | None = None) -> None:
        """Sets the period. If it is shorter, or any record would go, `records` must be what `propose` counted."""
        self._file()
        try:
            self._flush((days, records))
        except sqlite3.Error as error:
            raise UserError(explain_storage(error)) from error

    def _file(self) -> Path:
        if not self.path:
            raise UserError("This application keeps no journal.")
        if not self.path.exists():
            self._flush()
        return self.path

    def _add(self, entry: Entry) -> None:
        if self.path:
            with self._adding:
                self._look_at_the_date()
                if len(self._waiting) >= MOST_WAITING:
                    self._dropped += _records(entry)
                else:
                    self._waiting.append(entry)

    def _look_at_the_date(self) -> None:
        if jump := self._date.look():
            self._waiting.append(jump)

    def _flush(self, choice: Choice | None = None) -> None:
        """Stores all the entries, or none of them."""
        if not (path := self.path):
            return
        with self._storing:
            with self._adding:
                self._look_at_the_date()
                entries, dropped, date = self._waiting.copy(), self._dropped, copy(self._date)
            review = bool(choice) or self._reviewed != self._occasion(path, date)
            if not (entries or dropped or review):
                return
            try:
                stored = self._or_start_anew(path, partial(self._store, path, entries, dropped, date, review, choice))
            except (OSError, sqlite3.Error):
                with suppress(OSError):  # so that the loss is known, should the application end before there is room
                    Tally(Tally.of(path).stored, dropped + sum(map(_records, entries))).save(path)
                raise
            with self._adding:
                self._dropped -= dropped
                for _ in entries:
                    self._waiting.popleft()
            self._reviewed = self._occasion(path, date)
            Tally(stored).save(path)

    def _occasion(self, path: Path, date: DateWatch) -> object:
        """The period is looked at again when this changes: each hour, or when the site or another program has a say."""
        return date.now.date(), date.now.hour, date.is_steady, self._asked, path.exists() and path.stat().st_mtime_ns

    def _or_start_anew(self, path: Path, store: Callable[[], int]) -> int:
        try:
            return store()
        except OtherFormat:
            set_aside.set_aside(path, set_aside.NEWER, self._note)
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:  # SQLite's message may quote garbage
            if isinstance(error, sqlite3.Error) and not is_damage(error):
                raise
            set_aside.set_aside(path, set_aside.DAMAGED, self._note)
        return store()

    def _note(self, database: sqlite3.Connection, causes: list[str]) -> None:
        now = self._now()
        retention = Retention.load(database, now, self._asked)
        for cause in causes:
            insert(database, "faults", at=now, cause=cause, stored=retention.stamp(now))
        retention.save(database)

    def _store(
        self, path: Path, entries: deque[Entry], dropped: int, date: DateWatch, review: bool, choice: Choice | None
    ) -> int:
        """Returns how many records the journal now holds. Counting them visits every page, and so finds any damage."""
        if not path.exists():
            path.touch(PRIVATE)
        path.chmod(PRIVATE)
        now, asked, outlived_files = date.now, self._asked, []
        with closing(open_journal(path, create=True)) as database, database:
            database.execute("PRAGMA secure_delete = ON")
            database.execute("BEGIN IMMEDIATE")
            retention = Retention.load(database, now, asked)
            spell = self._spell or Spell.begin(database, retention.at)
            retention.pass_time(date.t - self._counted_until)
            if date.is_steady:
                retention.settle(now, self._was_off)
            stamp = retention.stamp(now)
            for entry in entries:
                if isinstance(entry, Jump):
                    spell = spell.end(database, entry, stamp)
                else:
                    _insert(database, entry, partial(spell.true_time, now=now), stamp)
            if dropped:
                insert(database, "faults", at=now, cause=f"{LOSS}{dropped}", stored=stamp)
            if review:
                for file in set_aside.unnamed_files(database, path):
                    insert(database, "faults", at=now, cause=set_aside.FOUND.format(name=file.name), stored=stamp)
                retention.hear_site(database, asked, now)
                if choice:
                    retention.choose(database, *choice, now)
                retention.erase(database, now)
                outlived_files = set_aside.unnamed_files(database, path)
            retention.save(database)
            stored, size = count_records(database), _bytes_in_use(database)
        self._spell, self._counted_until, self._was_off = spell, date.t, self._was_off and not date.is_steady
        for file in outlived_files:
            with suppress(OSError):  # the entries are stored, and must not be stored again
                file.unlink()
        large = LARGE.format(megabytes=size // 10**6) if size > LARGE_BYTES else None
        self._problem = retention.problem(asked, now) or large
        return stored


def _insert(database: sqlite3.Connection, entry: Entry, true_time: Callable[[datetime], datetime], stamp: int) -> None:
    def add(table: str, at: datetime, **values: object) -> int | None:
        return insert(database, table, at=true_time(at), stored=stamp, **values)

    if isinstance(entry, Visit):
        counts = {"eye_contact": entry.eye_contact, "looks": len(entry.looks), "taps": entry.taps}
        visit = add("visits", entry.at, seconds=round(entry.seconds, 1), stopped=entry.stopped, **counts)
        for look in entry.looks:
            values = vars(look).copy()
            add("looks", visit=visit, dwell=round(values.pop("seen_for"), 1), **values)
        for pitch in entry.pitches:
            add("pitches", visit=visit, **vars(pitch))
    elif isinstance(entry, Site):
        database.execute("DELETE FROM places")
        places = [(thing.name, *thing.position) for thing in entry.objects]
        database.executemany("INSERT INTO places VALUES (?, ?, ?, ?)", places)
    elif isinstance(entry, Row):
        add(entry.table, **entry.values)


def _bytes_in_use(database: sqlite3.Connection) -> int:
    query = "SELECT (page_count - freelist_count) * page_size "
    return database.execute(f"{query} FROM pragma_page_count, pragma_freelist_count, pragma_page_size").fetchone()[0]


def _records(entry: Entry) -> int:
    return 1 + len(entry.looks) + len(entry.pitches) if isinstance(entry, Visit) else int(isinstance(entry, Row))
