"""A journal that cannot be added to is copied into a new one, and kept beside it.

The file cannot be edited, and may hold records that could not be copied. So it stays for as long as the fault that
names it, which is as long as its newest record may.
"""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from itertools import count
from pathlib import Path

from pepper_app.records.journal_file import LOSS, PRIVATE, beside, salvage_into

DAMAGED = "The journal was damaged. Its records were copied to a new one, and it is kept as {name}."
NEWER = "The journal was from a newer release. Its records were copied to a new one, and it is kept as {name}."
FOUND = "An earlier journal is kept as {name}."


def set_aside(path: Path, outcome: str, note: Callable[[sqlite3.Connection, list[str]], None]) -> None:
    """The new file takes the old one's place in one step, so a power cut leaves one or the other."""
    names = (path.with_name(f"{path.name}.set-aside-{number}") for number in count(1))
    aside, new = next(name for name in names if not name.exists()), path.with_name(f".{path.name}.partial")
    new.unlink(missing_ok=True)
    new.touch(PRIVATE)
    try:
        with closing(sqlite3.connect(new)) as database, database:
            lost = salvage_into(database, path)
            note(database, [f"{LOSS}{lost}"] * bool(lost) + [outcome.format(name=aside.name)])
        aside.hardlink_to(path)
        new.replace(path)
    finally:
        new.unlink(missing_ok=True)


def unnamed_files(database: sqlite3.Connection, path: Path) -> list[Path]:
    """Those that were set aside here, and that no fault in the journal names."""
    query = "SELECT 1 FROM faults WHERE instr(cause, ?)"
    return [one for one in beside(path, "set-aside-*") if not database.execute(query, [f" {one.name}."]).fetchone()]
