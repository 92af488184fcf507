"""Copies what can still be read from a damaged SQLite file. Python's sqlite3 has no such tool of its own."""

import sqlite3
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

PAGE = 4096
LARGEST_BYTES = 400_000_000
ID_BITS = 32
# Half of a page may be garbage that still reads as rows.
SOUND_DATE = "at GLOB '[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9] [0-9][0-9]:[0-9][0-9]:[0-9][0-9]'"


def salvage(path: Path, into: sqlite3.Connection) -> int:
    """Fills the empty tables of `into` from those of the same names. Returns how many numbered rows it had to skip.

    That is a lower bound, because nothing says how many rows came after the last one that can be read.
    """
    skipped = 0
    with closing(_open(path, into)) as source, into:
        for (table,) in into.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            columns = [column[1] for column in into.execute(f"PRAGMA table_info({table})")]
            rows = _ReadableRows(source, table, columns)
            into.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(columns))})", rows)
            skipped += rows.skipped if "id" in columns else 0
    return skipped


def _open(path: Path, model: sqlite3.Connection) -> sqlite3.Connection:
    """A copy in memory. If its first page, the list of tables, is unreadable, then the model's takes its place."""
    with path.open("rb") as file:
        content = bytearray(file.read(min(path.stat().st_size, LARGEST_BYTES)))
    content += bytes(-len(content) % PAGE)
    source = sqlite3.connect(":memory:")
    source.text_factory = lambda text: text.decode(errors="replace")
    for first_page in (content[:PAGE], model.serialize()[:PAGE]):
        content[:PAGE] = first_page
        content[28:32] = bytes(4)  # with no length in its header, a file that was cut short still opens
        with suppress(sqlite3.DatabaseError, UnicodeError):
            source.deserialize(content)
            source.execute("SELECT * FROM sqlite_master").fetchall()
            break
    return source


class _ReadableRows:
    """A table's rows in order. At a damaged page, it searches for the first row beyond it."""

    def __init__(self, source: sqlite3.Connection, table: str, columns: list[str]) -> None:
        sound = SOUND_DATE if "at" in columns else " AND ".join(f"{column} NOT NULL" for column in columns)
        self._source, self.skipped, self._is_absent = source, 0, False
        with suppress(sqlite3.DatabaseError, UnicodeError):  # an older format may lack some
            present = {column[1] for column in source.execute(f"PRAGMA table_info({table})")}
            self._is_absent = not present
            columns = [column if column in present else "NULL" for column in columns]
        self._query = (
            f"SELECT rowid, {', '.join(columns)} FROM {table} "
            f"WHERE rowid > ? AND +rowid < {2**ID_BITS} AND {sound} ORDER BY rowid"
        )

    def __iter__(self) -> Iterator[list[Any]]:
        if self._is_absent:
            return
        last = 0
        while (start := self._first_readable(last)) is not None:
            self.skipped += start - last
            last = start
            # A cursor reads one row ahead, so the last row before the damage has to be asked for alone.
            for limit in (1, -1):
                with suppress(sqlite3.DatabaseError):
                    for rowid, *row in self._source.execute(f"{self._query} LIMIT {limit}", [last]):
                        last = max(last + 1, rowid)
                        yield row
            if last == start:
                return
        self.skipped += 1

    def _first_readable(self, after: int) -> int | None:
        def is_readable(gap: int) -> bool:
            with suppress(sqlite3.DatabaseError):
                self._source.execute(f"{self._query} LIMIT 1", [after + gap]).fetchall()
                return True
            return False

        reach = next((2**bits - 1 for bits in range(ID_BITS) if is_readable(2**bits - 1)), None)
        return None if reach is None else after + bisect_left(range(reach), True, reach // 2, key=is_readable)
