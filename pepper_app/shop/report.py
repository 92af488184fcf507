"""Visitor figures from one journal or many, as a page and as CSV."""

import sqlite3
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jinja2

from pepper_app.shop.journal_file import read_journal
from pepper_app.site.spreadsheet import as_text, to_csv

STAGES = ("passed", "eye_contact", "looked", "tapped")
PERIOD = "WHERE at >= :since AND at < :until"
UNLISTED_CELL, MOST_UNLISTED = 0.3, 10  # metres; and places for each journal


@dataclass
class Report:
    hours: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))  # by "YYYY-MM-DD HH"
    products: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    plans: list[dict[str, Any]] = field(default_factory=list)
    unlisted: list[dict[str, Any]] = field(default_factory=list)
    faults: Counter[str] = field(default_factory=Counter)
    lost: int = 0  # records that are missing from the journals

    def add(self, path: Path, since: str = "0", until: str = "9") -> None:
        """Days are YYYY-MM-DD, and both ends count."""
        with read_journal(path) as journal:
            self._read(journal.database, path, {"since": since, "until": f"{until}~"})
            self.lost += journal.lost

    def _read(self, database: sqlite3.Connection, path: Path, period: dict[str, str]) -> None:
        stages = "count(*), sum(eye_contact), sum(looks > 0), sum(taps > 0)"
        for hour, *counts in database.execute(
            f"SELECT substr(at, 1, 13), {stages} FROM visits {PERIOD} GROUP BY 1", period
        ):
            self.hours[hour].update(dict(zip(STAGES, counts, strict=True)))
        looks = {}
        for name, count, dwell in database.execute(
            f"SELECT object, count(*), sum(dwell) FROM looks {PERIOD} GROUP BY 1", period
        ):
            self.products[name].update(looks=count, dwell_s=dwell)
            looks[name] = count
        for name, count in database.execute(
            f"SELECT object, count(*) FROM taps {PERIOD} AND object NOT NULL GROUP BY 1", period
        ):
            self.products[name].update(taps=count)
        self.faults.update(dict(database.execute(f"SELECT cause, count(*) FROM faults {PERIOD} GROUP BY 1", period)))
        places: list[dict[str, Any]] = []
        for name, x, y in database.execute("SELECT object, x, y FROM places ORDER BY z DESC"):
            self.products[name].update(looks=0)
            # Products on shelves above one another are drawn side by side.
            stacked = sum(abs(place["x"] - x) + abs(place["y"] - y) < 0.05 for place in places)
            places.append({"name": name, "x": x, "y": y, "stacked": stacked, "looks": looks.get(name, 0)})
        cells = ", ".join(f"round({axis} / {UNLISTED_CELL})" for axis in "xyz")
        query = f"SELECT avg(x), avg(y), avg(z), count(*) FROM unlisted {PERIOD} GROUP BY {cells} ORDER BY 4 DESC"
        self.unlisted += [
            {"journal": str(path), "position": [round(value, 2) for value in position], "looks": count}
            for *position, count in database.execute(f"{query} LIMIT {MOST_UNLISTED}", period)
        ]
        if places:
            self.plans.append({"journal": str(path), "places": places})

    def as_json(self) -> dict[str, Any]:
        by_hour: dict[int, Counter[str]] = defaultdict(Counter)
        for hour, counts in self.hours.items():
            by_hour[int(hour[-2:])].update(counts)
        return {
            "from": min(self.hours)[:10] if self.hours else None,
            "to": max(self.hours)[:10] if self.hours else None,
            "visits": {stage: sum(counts[stage] for counts in by_hour.values()) for stage in STAGES},
            "hours": [{"hour": hour, **counts} for hour, counts in sorted(by_hour.items())],
            "products": [
                {"name": name, "looks": counts["looks"], "dwell_s": round(counts["dwell_s"], 1), "taps": counts["taps"]}
                for name, counts in sorted(self.products.items(), key=lambda item: (-item[1]["looks"], item[0]))
            ],
            "unlisted": self.unlisted,
            "faults": dict(self.faults.most_common()),
            "lost_records": self.lost,
        }

    def page(self) -> str:
        template = Path(__file__).with_name("report.html").read_text("utf-8")
        return jinja2.Environment(autoescape=True).from_string(template).render(self.as_json(), plans=self.plans)

    def tables(self) -> dict[str, str]:
        """CSV, by file name."""
        hours = [
            [hour[:10], int(hour[-2:]), *(counts[stage] for stage in STAGES)]
            for hour, counts in sorted(self.hours.items())
        ]
        products = [[as_text(name), *figures] for name, *figures in map(dict.values, self.as_json()["products"])]
        return {
            "hours.csv": to_csv([["day", "hour", *STAGES], *hours]),
            "products.csv": to_csv([["name", "looks", "dwell_s", "taps"], *products]),
        }
