"""The journal on disk: its format, the tally beside it, and reading all that is left of it. journal.py writes it."""

import glob
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Self

from pepper_app.errors import UserError
from pepper_app.messages import phrase
from pepper_app.records.salvage import salvage

VERSION = 3
APPLICATION_ID = 0x50455050
# A format only ever adds tables, and columns at their ends. Older records have NULL there.
# `at` is the store's local time, as YYYY-MM-DD HH:MM:SS, and `stored` is by the journal's own clock (retention.py).
# `dwell` is the seconds of a look that Pepper saw.
TABLES = {
    "visits": "id INTEGER PRIMARY KEY, at TEXT, seconds REAL, eye_contact INT, looks INT, taps INT, stopped INT, "
    "stored INT",
    "looks": "id INTEGER PRIMARY KEY, visit INT, at TEXT, object TEXT, dwell REAL, asked INT, corrected INT, "
    "certainty TEXT, sku TEXT, stored INT",
    "taps": "id INTEGER PRIMARY KEY, at TEXT, tile TEXT, object TEXT, stored INT",
    "faults": "id INTEGER PRIMARY KEY, at TEXT, cause TEXT, stored INT",
    "unlisted": "id INTEGER PRIMARY KEY, at TEXT, x REAL, y REAL, z REAL, stored INT",
    "places": "object TEXT PRIMARY KEY, x REAL, y REAL, z REAL",
    "pitches": "id INTEGER PRIMARY KEY, visit INT, behaviour TEXT, at TEXT, variant TEXT, object TEXT, sku TEXT, "
    "heard_out INT, stored INT",
    "retention": "days INT, asked INT, answered INT, lived REAL, at TEXT, overdue INT",
}
DATED_TABLES = ("visits", "looks", "pitches", "taps", "unlisted", "faults")  # a row in one of these is a record
PERIOD = "WHERE at >= :since AND at < :until"
PRIVATE = 0o600
LOSS = phrase("Records lost from the journal: {count}").removesuffix("{count}")  # as the cause of a fault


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
            path.touch(PRIVATE)


def beside(journal: Path, ending: str) -> list[Path]:
    return sorted(journal.parent.glob(f"{glob.escape(journal.name)}.{ending}"))


@dataclass(frozen=True)
class Contents:
    database: sqlite3.Connection  # with the tables of this format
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
            _upgrade(database)
        application, version = (
            database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
        )
        if application != APPLICATION_ID:
            raise OtherFormat(f"{path} is not a pepper-app journal. Check the path.")
        if version > VERSION:
            raise OtherFormat(f"{path} was written by a newer pepper-app. Upgrade this one.")
        if version < VERSION and create:
            _upgrade(database)
            with suppress(sqlite3.OperationalError):  # if there is room, each table starts where salvage expects it
                database.execute("VACUUM")
        elif version < VERSION:
            _read_as_upgraded(database)
    except BaseException:
        database.close()
        raise
    return database


def _upgrade(database: sqlite3.Connection) -> None:
    """From any earlier format, or from an empty file."""
    steps = [f"PRAGMA application_id = {APPLICATION_ID}", f"PRAGMA user_version = {VERSION}"]
    for table, columns in TABLES.items():
        if (missing := _missing_columns(database, table)) is None:
            steps.append(f"CREATE TABLE {table} ({columns})")
        else:
            steps += [f"ALTER TABLE {table} ADD COLUMN {column}" for column in missing]
    database.executescript(f"BEGIN; {'; '.join(steps)}; COMMIT;")


def _read_as_upgraded(database: sqlite3.Connection) -> None:
    for table, columns in TABLES.items():
        if (missing := _missing_columns(database, table)) is None:
            database.execute(f"CREATE TEMP TABLE {table} ({columns})")
        elif missing:
            nulls = ", ".join(f"NULL AS {column.split()[0]}" for column in missing)
            database.execute(f"CREATE TEMP VIEW {table} AS SELECT *, {nulls} FROM main.{table}")


def _missing_columns(database: sqlite3.Connection, table: str) -> list[str] | None:
    """None if the whole table is missing."""
    present = database.execute(f"PRAGMA table_info({table})").fetchall()
    return TABLES[table].split(", ")[len(present) :] if present else None


def insert(database: sqlite3.Connection, table: str, **row: object) -> int | None:
    query = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
    return database.execute(query, [*map(in_sql, row.values())]).lastrowid


def in_sql(value: object) -> object:
    return value.isoformat(" ", "seconds") if isinstance(value, datetime) else value


def is_damage(error: sqlite3.Error) -> bool:
    """Whether the file's content is at fault, and not the disk, a lock or a permission."""
    causes = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)  # the last is a garbled schema
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in causes


def count_records(database: sqlite3.Connection, where: str = "") -> int:
    return sum(database.execute(f"SELECT count(*) FROM {table} {where}").fetchone()[0] for table in DATED_TABLES)


def salvage_into(empty: sqlite3.Connection, path: Path) -> int:
    """Makes a journal of all that can be read in the file. Returns how many records could not be."""
    _upgrade(empty)
    skipped, stored = salvage(path, empty), Tally.of(path).stored
    return max(stored - count_records(empty), 0) if stored else skipped
