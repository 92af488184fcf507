"""The journal: anonymous visits, looks, taps and faults, in SQLite. It holds nothing that describes a face."""

import sqlite3
from collections import deque
from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from pathlib import Path

from pepper_app.errors import UserError
from pepper_app.shop.event_log import EventLog
from pepper_app.shop.events import FaultFound, SiteLoaded, Tapped, UnlistedPlaceFollowed, VisitEnded
from pepper_app.shop.visit import Visit
from pepper_app.site.model import Site

VERSION = 1
APPLICATION_ID = 0x50455050
# `at` is the robot's local time, as YYYY-MM-DD HH:MM:SS.
SCHEMA = f"""
    BEGIN;
    CREATE TABLE visits (id INTEGER PRIMARY KEY, at TEXT, seconds REAL, eye_contact INT, looks INT, taps INT);
    CREATE TABLE looks (id INTEGER PRIMARY KEY, visit INT, at TEXT, object TEXT, dwell REAL);
    CREATE TABLE taps (id INTEGER PRIMARY KEY, at TEXT, tile TEXT, object TEXT);
    CREATE TABLE faults (id INTEGER PRIMARY KEY, at TEXT, cause TEXT);
    CREATE TABLE unlisted (id INTEGER PRIMARY KEY, at TEXT, x REAL, y REAL, z REAL);
    CREATE TABLE places (object TEXT PRIMARY KEY, x REAL, y REAL, z REAL);
    PRAGMA application_id = {APPLICATION_ID};
    PRAGMA user_version = {VERSION};
    COMMIT;
"""
# The oldest rows go first. At 1,000 visits a day this is over two years, in about 100 MB.
MOST_ROWS = {"visits": 800_000, "looks": 1_600_000, "taps": 400_000, "unlisted": 200_000, "faults": 10_000}
MOST_WAITING = 10_000

Statement = tuple[str, tuple[str | float | None, ...]]


def open_journal(path: Path, create: bool = False) -> sqlite3.Connection:
    if not (create or path.is_file()):
        raise UserError(f"There is no journal {path}. Check the path.")
    # The default rollback journal, fully synced: one file to copy, and whole after a power cut.
    database = sqlite3.connect(path, timeout=2 if create else 20)
    try:
        if create and not database.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
            database.executescript(SCHEMA)
        application, version = (
            database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
        )
        if application != APPLICATION_ID:
            raise UserError(f"{path} is not a pepper-app journal. Check the path.")
        if version > VERSION:
            raise UserError(f"{path} was written by a newer pepper-app. Upgrade this one.")
    except BaseException:
        database.close()
        raise
    return database


class Journal:
    """Any thread may add entries. They wait in memory until `flush` has stored them, so they outlast a full disk.

    With no path, nothing is stored.
    """

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._waiting: deque[Visit | Site | Statement] = deque()

    def subscribe_to(self, events: EventLog, now: Callable[[], datetime]) -> None:
        events.subscribe(VisitEnded, lambda event: self.add_visit(event.visit))
        events.subscribe(SiteLoaded, lambda event: self.add_places(event.site))
        events.subscribe(Tapped, lambda event: self.add_tap(now(), event.tile, event.product))
        events.subscribe(UnlistedPlaceFollowed, lambda event: self.add_unlisted(now(), event.place))
        events.subscribe(FaultFound, lambda event: self.add_fault(now(), event.cause))

    def add_visit(self, visit: Visit) -> None:
        self._add(visit)

    def add_places(self, site: Site) -> None:
        self._add(site)

    def add_tap(self, at: datetime, tile: str | None, product: str | None) -> None:
        self._add(("INSERT INTO taps (at, tile, object) VALUES (?, ?, ?)", (_text(at), tile, product)))

    def add_unlisted(self, at: datetime, place: tuple[float, ...]) -> None:
        self._add(("INSERT INTO unlisted (at, x, y, z) VALUES (?, ?, ?, ?)", (_text(at), *place)))

    def add_fault(self, at: datetime, cause: str) -> None:
        self._add(("INSERT INTO faults (at, cause) VALUES (?, ?)", (_text(at), cause[:300])))

    def _add(self, entry: Visit | Site | Statement) -> None:
        if self.path and len(self._waiting) < MOST_WAITING:
            self._waiting.append(entry)

    def flush(self) -> None:
        """Stores all the waiting entries, or none of them."""
        entries = self._waiting.copy()
        if not (entries and self.path):
            return
        with closing(open_journal(self.path, create=True)) as database, database:
            for entry in entries:
                if isinstance(entry, Visit):
                    row = (_text(entry.at), round(entry.seconds, 1), entry.eye_contact, len(entry.looks), entry.taps)
                    visit = database.execute("INSERT INTO visits VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid
                    looks = [(visit, row[0], name, round(dwell, 1)) for name, dwell in entry.looks]
                    database.executemany("INSERT INTO looks VALUES (NULL, ?, ?, ?, ?)", looks)
                elif isinstance(entry, Site):
                    database.execute("DELETE FROM places")
                    places = [(thing.name, *thing.position) for thing in entry.objects]
                    database.executemany("INSERT INTO places VALUES (?, ?, ?, ?)", places)
                else:
                    database.execute(*entry)
            for table, most in MOST_ROWS.items():
                database.execute(f"DELETE FROM {table} WHERE id <= (SELECT max(id) FROM {table}) - ?", (most,))
        for _ in entries:
            self._waiting.popleft()


def _text(at: datetime) -> str:
    return at.isoformat(" ", "seconds")
