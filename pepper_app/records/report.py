"""Visitor figures from one store or many, as JSON, as a page and as CSV."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from pepper_app.catalogue.spreadsheet import as_text, to_csv
from pepper_app.records.papers import fill_in
from pepper_app.records.store_figures import CERTAINTIES, COUNTS, STAGES, STOPPED_STAGES, StoreFigures
from pepper_app.records.variants import PITCH_COLUMNS, compare_variants
from pepper_app.site.plan import draw_plan
from pepper_app.site.store import Store


@dataclass
class Report:
    stores: list[StoreFigures] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)  # about what the figures lack

    def add(self, path: Path, since: str = "0", until: str = "9", name: str | None = None) -> None:
        """Days are YYYY-MM-DD, and both ends count. A store is named after its file unless `name` is given."""
        name, taken = name or path.stem, {store.name for store in self.stores}
        names = (name if number == 1 else f"{name} ({number})" for number in count(1))
        self.stores.append(StoreFigures.read(next(one for one in names if one not in taken), path, since, until))

    def as_json(self) -> dict[str, Any]:
        each = [{"name": store.name, "days": store.days} | _summed([store]) for store in self.stores]
        return _summed(self.stores) | {"stores": each}

    def page(self, branding: Store | None = None) -> str:
        figures = _summed(self.stores)
        counted = {hour["hour"]: hour for hour in figures["hours"]}
        day = range(min(counted), max(counted) + 1) if counted else ()
        return fill_in(
            "report.html",
            branding or Store(),
            **figures | {"hours": [counted.get(hour, {"hour": hour, **dict.fromkeys(COUNTS, 0)}) for hour in day]},
            stores=self.stores,
            cautions=self.cautions,
            plans=[(store, draw_plan(store.objects, looks=store.looks)) for store in self.stores if store.objects],
        )

    def tables(self) -> dict[str, str]:
        """CSV, by file name."""
        spellings = _spellings(self.stores)
        tables: dict[str, list[list]] = {
            "stores.csv": [["store", "days", *STAGES, "lost_records", *STOPPED_STAGES]],
            "hours.csv": [["day", "hour", *STAGES, "store", *STOPPED_STAGES]],
            "products.csv": [["name", "looks", "dwell_s", "taps", "store", *CERTAINTIES]],
            "pitches.csv": [["store", *PITCH_COLUMNS]],
        }
        for store in self.stores:
            rows: dict[str, list[dict]] = {
                "stores.csv": [store.visits | {"days": store.days, "lost_records": store.lost}],
                "hours.csv": [{"day": at[:10], "hour": int(at[-2:]), **store.hours[at]} for at in sorted(store.hours)],
                "products.csv": [one | {"name": spellings[one["name"].casefold()]} for one in _products([store])],
                "pitches.csv": [dict(zip(PITCH_COLUMNS, row, strict=True)) for row in store.pitches],
            }
            for name, table in tables.items():
                table += [[_cell((row | {"store": store.name})[column]) for column in table[0]] for row in rows[name]]
        return {name: to_csv(table) for name, table in tables.items()}


def _cell(value: object) -> object:
    return as_text(value) if isinstance(value, str) else value


def _summed(stores: list[StoreFigures]) -> dict[str, Any]:
    by_hour: dict[int, Counter[str]] = defaultdict(Counter)
    for store in stores:
        for hour, counts in store.hours.items():
            by_hour[int(hour[-2:])].update(counts)
    days = {hour[:10] for store in stores for hour in store.hours}
    visits = sum((Counter(store.visits) for store in stores), Counter[str]())
    return {
        "from": min(days, default=None),
        "to": max(days, default=None),
        "visits": {stage: visits[stage] for stage in STAGES},
        **{stage: visits[stage] for stage in STOPPED_STAGES},
        "undated": sum(store.undated["passed"] for store in stores),
        "hours": [{"hour": hour, **counts} for hour, counts in sorted(by_hour.items())],
        "products": _products(stores),
        "looks": {
            key: sum(counts[key] for store in stores for counts in store.products.values())
            for key in ("asked", "corrected")
        },
        "variants": compare_variants([played for store in stores for played in store.played]),
        "unlisted": [place for store in stores for place in store.unlisted],
        "faults": dict(sum((store.faults for store in stores), Counter()).most_common()),
        "lost_records": sum(store.lost for store in stores),
    }


def _products(stores: list[StoreFigures]) -> list[dict[str, Any]]:
    spellings, products = _spellings(stores), defaultdict[str, Counter[str]](Counter)
    for store in stores:
        for key, counts in store.products.items():
            products[spellings[key]].update(counts)
    return [
        {"name": name, "looks": counts["looks"], "dwell_s": round(counts["dwell_s"], 1), "taps": counts["taps"]}
        | {certainty: counts[certainty] for certainty in CERTAINTIES}
        for name, counts in sorted(products.items(), key=lambda item: (-item[1]["looks"], item[0]))
    ]


def _spellings(stores: list[StoreFigures]) -> dict[str, str]:
    return {key: name for store in reversed(stores) for key, name in store.spellings.items()}
