"""The journal: anonymous visits, looks, taps and faults, in SQLite. It holds nothing that describes a face."""

import sqlite3
import threading
from collections import deque
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import datetime, time, timedelta
from itertools import count
from pathlib import Path

from pepper_app.records.journal_file import (
    DATED_TABLES,
    LOSS,
    OtherFormat,
    Tally,
    beside,
    count_records,
    is_damage,
    open_journal,
    salvage_into,
)
from pepper_app.records.visit import Visit
from pepper_app.shop.event_log import EventLog
from pepper_app.shop.events import FaultFound, SiteLoaded, Tapped, UnlistedPlaceFollowed, VisitEnded
from pepper_app.site.model import Site

# The oldest rows go first. At 1,000 visits a day this is over two years, in about 100 MB.
MOST_ROWS = {"visits": 800_000, "looks": 1_600_000, "taps": 400_000, "unlisted": 200_000, "faults": 10_000}
MOST_WAITING = 10_000
ADD_FAULT = "INSERT INTO faults (at, cause) VALUES (?, ?)"
PRIVATE = 0o600

Statement = tuple[str, tuple[str | float | None, ...]]
Entry = Visit | Site | Statement


class Journal:
    """Any thread may add entries. They wait in memory until `flush` has stored them, so they outlast a full disk.

    With no path, nothing is stored.
    """

    def __init__(self, path: Path | None, now: Callable[[], datetime] = datetime.now) -> None:
        self.path, self._now = path, now
        self._waiting: deque[Entry] = deque()
        self._dropped, self._dropping = Tally.of(path).unsaved if path else 0, threading.Lock()
        self._keep_from = self._kept_from = ""

    def subscribe_to(self, events: EventLog) -> None:
        events.subscribe(VisitEnded, lambda event: self.add_visit(event.visit))
        events.subscribe(SiteLoaded, lambda event: self.add_places(event.site))
        events.subscribe(Tapped, lambda event: self.add_tap(self._now(), event.tile, event.product))
        events.subscribe(UnlistedPlaceFollowed, lambda event: self.add_unlisted(self._now(), event.place))
        events.subscribe(FaultFound, lambda event: self.add_fault(self._now(), event.cause))

    def add_visit(self, visit: Visit) -> None:
        self._add(visit)

    def add_places(self, site: Site) -> None:
        self._add(site)

    def add_tap(self, at: datetime, tile: str | None, product: str | None) -> None:
        self._add(("INSERT INTO taps (at, tile, object) VALUES (?, ?, ?)", (_text(at), tile, product)))

    def add_unlisted(self, at: datetime, place: tuple[float, ...]) -> None:
        self._add(("INSERT INTO unlisted (at, x, y, z) VALUES (?, ?, ?, ?)", (_text(at), *place)))

    def add_fault(self, at: datetime, cause: str) -> None:
        self._add((ADD_FAULT, (_text(at), cause[:300])))

    def _add(self, entry: Entry) -> None:
        if len(self._waiting) >= MOST_WAITING:
            with self._dropping:
                self._dropped += _records(entry)
        elif self.path:
            self._waiting.append(entry)

    def flush(self, keep_days: int | None = None) -> None:
        """Stores all the waiting entries, or none of them. A file that cannot be added to is set aside and salvaged.

        With `keep_days`, the retention period, it also erases the records of every day longer ago than that.
        """
        if keep_days is not None:
            self._keep_from = _text(datetime.combine(self._now() - timedelta(keep_days), time()))
        entries, dropped = self._waiting.copy(), self._dropped
        if not (self.path and (entries or dropped or self._keep_from != self._kept_from)):
            return
        try:
            stored = self._store_or_start_anew(self.path, entries, dropped)
        except (OSError, sqlite3.Error):
            with suppress(OSError):  # so that the loss is known, should the application end before there is room
                Tally(Tally.of(self.path).stored, dropped + sum(map(_records, entries))).save(self.path)
            raise
        for _ in entries:
            self._waiting.popleft()
        with self._dropping:
            self._dropped -= dropped
        self._kept_from = self._keep_from
        Tally(stored).save(self.path)

    def _store_or_start_anew(self, path: Path, entries: deque[Entry], dropped: int) -> int:
        try:
            return self._store(path, entries, dropped)
        except OtherFormat:
            self._set_aside(path, "The journal was from a newer release.")
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:  # SQLite's message may quote garbage
            if isinstance(error, sqlite3.Error) and not is_damage(error):
                raise
            self._set_aside(path, "The journal was damaged.")
        return self._store(path, entries, dropped)

    def _store(self, path: Path, entries: deque[Entry], dropped: int) -> int:
        """Returns how many records the journal now holds. Counting them visits every page, and so finds any damage."""
        if not path.exists():
            path.touch(PRIVATE)
        path.chmod(PRIVATE)
        with closing(open_journal(path, create=True)) as database, database:
            database.execute("PRAGMA secure_delete = ON")
            for entry in entries:
                _insert(database, entry)
            self._note_loss(database, dropped)
            for table, most in MOST_ROWS.items():
                database.execute(f"DELETE FROM {table} WHERE id <= (SELECT max(id) FROM {table}) - ?", (most,))
            if self._keep_from != self._kept_from:
                self._erase_the_old(database, path)
            return count_records(database)

    def _erase_the_old(self, database: sqlite3.Connection, path: Path) -> None:
        erased = sum(
            database.execute(f"DELETE FROM {table} WHERE at < ?", (self._keep_from,)).rowcount for table in DATED_TABLES
        )
        for aside in beside(path, "set-aside-*"):  # it holds the same records, and cannot be edited
            if erased or _text(datetime.fromtimestamp(aside.stat().st_mtime)) < self._keep_from:
                aside.unlink()

    def _set_aside(self, path: Path, cause: str) -> None:
        """The new file takes the old one's place in one step, so a power cut leaves one or the other."""
        names = (path.with_name(f"{path.name}.set-aside-{number}") for number in count(1))
        aside, new = next(name for name in names if not name.exists()), path.with_name(f".{path.name}.partial")
        new.unlink(missing_ok=True)
        new.touch(PRIVATE)
        try:
            with closing(sqlite3.connect(new)) as database, database:
                self._note_loss(database, salvage_into(database, path))
                outcome = f"{cause} Its records were copied to a new one, and it is kept as {aside.name}."
                database.execute(ADD_FAULT, (_text(self._now()), outcome))
            aside.hardlink_to(path)
            new.replace(path)
        finally:
            new.unlink(missing_ok=True)

    def _note_loss(self, database: sqlite3.Connection, records: int) -> None:
        if records:
            database.execute(ADD_FAULT, (_text(self._now()), f"{LOSS}{records}"))


def _insert(database: sqlite3.Connection, entry: Entry) -> None:
    if isinstance(entry, Visit):
        row = (_text(entry.at), round(entry.seconds, 1), entry.eye_contact, len(entry.looks), entry.taps, entry.stopped)
        visit = database.execute("INSERT INTO visits VALUES (NULL, ?, ?, ?, ?, ?, ?)", row).lastrowid
        looks = [
            (visit, _text(one.at), one.object, round(one.seen_for, 1), one.asked, one.corrected) for one in entry.looks
        ]
        database.executemany("INSERT INTO looks VALUES (NULL, ?, ?, ?, ?, ?, ?)", looks)
    elif isinstance(entry, Site):
        database.execute("DELETE FROM places")
        places = [(thing.name, *thing.position) for thing in entry.objects]
        database.executemany("INSERT INTO places VALUES (?, ?, ?, ?)", places)
    else:
        database.execute(*entry)


def _records(entry: Entry) -> int:
    return 1 + len(entry.looks) if isinstance(entry, Visit) else int(not isinstance(entry, Site))


def _text(at: datetime) -> str:
    return at.isoformat(" ", "seconds")
