"""One store's figures, summed from its journal."""

import sqlite3
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self, get_args

from pepper_app.records.dating import EARLIEST
from pepper_app.records.journal_file import PERIOD, read_journal
from pepper_app.records.variants import Played, read_pitches, read_played
from pepper_app.records.visit import Certainty
from pepper_app.site.model import Object

STAGES = ("passed", "eye_contact", "looked", "tapped")
STOPPED_STAGES = (
    "stopped",
    "stopped_eye_contact",
    "stopped_looked",
    "stopped_tapped",
)  # the same, of those who stopped
COUNTS = STAGES + STOPPED_STAGES
CERTAINTIES = (*get_args(Certainty), "unrated")  # the last is for looks from before format 3
STOPPED = "coalesce(stopped, seconds >= 3)"  # format 1 did not record it
UNLISTED_CELL, MOST_UNLISTED = 0.3, 10  # metres; and places for each journal


@dataclass
class StoreFigures:
    """Products are kept by case-folded name, so that "candle" and "Candle" have one history."""

    name: str
    journal: Path
    lost: int  # records that are missing from the journal
    hours: dict[str, Counter[str]] = field(default_factory=dict)  # by "YYYY-MM-DD HH"
    undated: Counter[str] = field(default_factory=Counter)  # visits from while the robot's clock was not set
    products: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    spellings: dict[str, str] = field(default_factory=dict)
    objects: list[Object] = field(default_factory=list)
    unlisted: list[dict[str, Any]] = field(default_factory=list)
    faults: Counter[str] = field(default_factory=Counter)
    played: list[Played] = field(default_factory=list)
    pitches: list[tuple] = field(default_factory=list)

    @classmethod
    def read(cls, name: str, path: Path, since: str, until: str) -> Self:
        with read_journal(path) as journal:
            figures, period = cls(name, path, journal.lost), {"since": since, "until": f"{until}~"}
            figures._read_visits(journal.database, period)
            figures._read_products(journal.database, period)
            figures._read_unlisted(journal.database, period)
            figures.played = read_played(journal.database, period, name)
            figures.pitches = read_pitches(journal.database, period)
        return figures

    @property
    def visits(self) -> dict[str, int]:
        return {stage: sum(counts[stage] for counts in [*self.hours.values(), self.undated]) for stage in COUNTS}

    @property
    def days(self) -> int:
        """On which anyone was seen."""
        return len({hour[:10] for hour in self.hours})

    @property
    def looks(self) -> dict[str, int]:
        return {thing.name: self.products[thing.name.casefold()]["looks"] for thing in self.objects}

    @property
    def favourite(self) -> str | None:
        looked_at = [key for key, counts in self.products.items() if counts["looks"]]
        return self.spellings[max(looked_at, key=lambda key: self.products[key]["looks"])] if looked_at else None

    def _read_visits(self, database: sqlite3.Connection, period: dict[str, str]) -> None:
        reached = ("1", "eye_contact", "looks > 0", "taps > 0")
        stages = ", ".join(f"count(*) FILTER (WHERE {who} AND {stage})" for who in ("1", STOPPED) for stage in reached)
        for hour, *counts in database.execute(
            f"SELECT substr(at, 1, 13), {stages} FROM visits {PERIOD} GROUP BY 1", period
        ):
            into = self.hours.setdefault(hour, Counter()) if hour >= str(EARLIEST.year) else self.undated
            into.update(dict(zip(COUNTS, counts, strict=True)))
        self.faults.update(dict(database.execute(f"SELECT cause, count(*) FROM faults {PERIOD} GROUP BY 1", period)))

    def _read_products(self, database: sqlite3.Connection, period: dict[str, str]) -> None:
        """A product is spelled as it is on display now."""
        of_walkers = f"visit IN (SELECT id FROM visits WHERE looks > 0 AND NOT {STOPPED})"
        sums = f"count(*), sum(dwell), total(asked), total(corrected), sum({of_walkers})"
        for name, certainty, count, dwell, asked, corrected, walking in database.execute(
            f"SELECT object, coalesce(certainty, 'unrated'), {sums} FROM looks {PERIOD} GROUP BY 1, 2", period
        ):
            self._count(name, looks=count, dwell_s=dwell, asked=int(asked), corrected=int(corrected))
            self._count(name, **{certainty: count, "stopped_looks": count - walking})
        for name, count in database.execute(
            f"SELECT object, count(*) FROM taps {PERIOD} AND object NOT NULL GROUP BY 1", period
        ):
            self._count(name, taps=count)
        for name, *position in database.execute("SELECT object, x, y, z FROM places ORDER BY rowid"):
            self._count(name)
            self.objects.append(Object(name, tuple(position)))

    def _count(self, name: str, **counts: float) -> None:
        self.spellings[name.casefold()] = name
        self.products[name.casefold()].update(counts)

    def _read_unlisted(self, database: sqlite3.Connection, period: dict[str, str]) -> None:
        cells = ", ".join(f"round({axis} / {UNLISTED_CELL})" for axis in "xyz")
        query = f"SELECT avg(x), avg(y), avg(z), count(*) FROM unlisted {PERIOD} GROUP BY {cells} ORDER BY 4 DESC"
        source = {"store": self.name, "journal": str(self.journal)}
        self.unlisted = [
            source | {"position": [round(value, 2) for value in position], "looks": count}
            for *position, count in database.execute(f"{query} LIMIT {MOST_UNLISTED}", period)
        ]
