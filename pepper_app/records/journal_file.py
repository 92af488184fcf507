"""The journal on disk: its format, the tally beside it, and reading all that is left of it. journal.py writes it."""

import glob
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pepper_app.errors import UserError
from pepper_app.records.salvage import salvage

VERSION = 2
APPLICATION_ID = 0x50455050
# `at` is the store's local time, as YYYY-MM-DD HH:MM:SS. `dwell` is the seconds of a look that Pepper saw.
SCHEMA = f"""
    BEGIN;
    CREATE TABLE visits (
        id INTEGER PRIMARY KEY, at TEXT, seconds REAL, eye_contact INT, looks INT, taps INT, stopped INT
    );
    CREATE TABLE looks (id INTEGER PRIMARY KEY, visit INT, at TEXT, object TEXT, dwell REAL, asked INT, corrected INT);
    CREATE TABLE taps (id INTEGER PRIMARY KEY, at TEXT, tile TEXT, object TEXT);
    CREATE TABLE faults (id INTEGER PRIMARY KEY, at TEXT, cause TEXT);
    CREATE TABLE unlisted (id INTEGER PRIMARY KEY, at TEXT, x REAL, y REAL, z REAL);
    CREATE TABLE places (object TEXT PRIMARY KEY, x REAL, y REAL, z REAL);
    PRAGMA application_id = {APPLICATION_ID};
    PRAGMA user_version = {VERSION};
    COMMIT;
"""
# Records from format 1 keep NULL in the new columns. There, a look's `at` is the start of its visit.
UPGRADE_FROM_1 = """
    BEGIN;
    ALTER TABLE visits ADD COLUMN stopped INT;
    ALTER TABLE looks ADD COLUMN asked INT;
    ALTER TABLE looks ADD COLUMN corrected INT;
    PRAGMA user_version = 2;
    COMMIT;
"""
READ_1_UNCHANGED = """
    CREATE TEMP VIEW visits AS SELECT *, NULL AS stopped FROM main.visits;
    CREATE TEMP VIEW looks AS SELECT *, NULL AS asked, NULL AS corrected FROM main.looks;
"""
DATED_TABLES = ("visits", "looks", "taps", "unlisted", "faults")  # a row in one of these is a record
LOSS = "Records lost from the journal: "  # and their number, as the cause of a fault


class OtherFormat(UserError):
    """The file is a sound database, but no journal that this release can add to."""


@dataclass(frozen=True)
class Tally:
    """How many records the journal holds, and how many more it has failed to store.

    It is the name of an empty file beside the journal, so it can be written on a full disk and outlasts a damaged page.
    """

    stored: int = 0
    unsaved: int = 0

    @classmethod
    def of(cls, journal: Path) -> Self:
        names = [path.name for path in beside(journal, "tally-[0-9]*-*[0-9]")]
        return cls(*map(int, names[0].split("-")[-2:])) if names else cls()

    def save(self, journal: Path) -> None:
        path = journal.with_name(f"{journal.name}.tally-{self.stored}-{self.unsaved}")
        for earlier in beside(journal, "tally-*"):
            earlier.replace(path)
        if not path.exists():
            path.touch(0o600)


def beside(journal: Path, ending: str) -> list[Path]:
    return sorted(journal.parent.glob(f"{glob.escape(journal.name)}.{ending}"))


@dataclass(frozen=True)
class Contents:
    database: sqlite3.Connection  # with the tables of SCHEMA
    lost: int  # how many records are missing from it, through damage or a full disk


@contextmanager
def read_journal(path: Path) -> Iterator[Contents]:
    """Gives every record that can still be read, and changes no file.

    That includes the records of any journal that was set aside here, as they were salvaged into this one.
    """
    if not path.is_file():
        raise UserError(f"There is no journal {path}. Check the path.")
    try:
        database, lost = _open_or_salvage(path)
        with closing(database):
            noted = "SELECT total(substr(cause, length(:loss) + 1)) FROM faults WHERE instr(cause, :loss) = 1"
            lost += int(database.execute(noted, {"loss": LOSS}).fetchone()[0])
            yield Contents(database, lost + Tally.of(path).unsaved)
    except sqlite3.Error as error:
        raise UserError(f"{path} cannot be read as a journal ({error}). Check the path, or copy it again.") from error


def _open_or_salvage(path: Path) -> tuple[sqlite3.Connection, int]:
    try:
        with closing(open_journal(path)) as database:
            if database.execute("PRAGMA quick_check(1)").fetchone() == ("ok",):
                return open_journal(path), 0
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
    copy = sqlite3.connect(":memory:")
    lost = salvage_into(copy, path)
    if not count_records(copy):
        copy.close()
        raise sqlite3.DatabaseError("no record in it is readable")
    return copy, lost


def open_journal(path: Path, create: bool = False) -> sqlite3.Connection:
    # The default rollback journal, fully synced: one file to copy, and whole after a power cut.
    database = sqlite3.connect(path, timeout=20)
    try:
        if create and not database.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
            database.executescript(SCHEMA)
        application, version = (
            database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
        )
        if application != APPLICATION_ID:
            raise OtherFormat(f"{path} is not a pepper-app journal. Check the path.")
        if version > VERSION:
            raise OtherFormat(f"{path} was written by a newer pepper-app. Upgrade this one.")
        if version == 1:
            database.executescript(UPGRADE_FROM_1 if create else READ_1_UNCHANGED)
    except BaseException:
        database.close()
        raise
    return database


def is_damage(error: sqlite3.Error) -> bool:
    """Whether the file's content is at fault, and not the disk, a lock or a permission."""
    causes = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)  # the last is a garbled schema
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in causes


def count_records(database: sqlite3.Connection) -> int:
    return sum(database.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in DATED_TABLES)


def salvage_into(empty: sqlite3.Connection, path: Path) -> int:
    """Makes a journal of all that can be read in the file. Returns how many records could not be."""
    empty.executescript(SCHEMA)
    skipped, stored = salvage(path, empty), Tally.of(path).stored
    return max(stored - count_records(empty), 0) if stored else skipped
