"""`pepper-app fleet status`: how every robot is, on one page."""

from argparse import Namespace
from collections import Counter
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from pepper_app.cli.options import print_json
from pepper_app.records.papers import TEMPLATES, fill_in
from pepper_app.site.store import Store
from pepper_tools.fleet.fleet_file import Fleet, Shop
from pepper_tools.fleet.link import Failed, ask, on_each
from pepper_tools.fleet.outbox import Batch, Outbox

STATES = ("unreachable", "fault", "paused", "resting", "well")  # the worst first


def status(options: Namespace) -> int:
    fleet = Fleet.read(options.fleet, options.only)
    waiting, rows = Outbox(fleet.outbox).waiting, []
    for shop, answer in on_each(fleet.shops, partial(_ask_robot, patience=options.patience)).items():
        nothing = dict.fromkeys(("release", "list", "display_test"))
        found = nothing | {"state": "unreachable", "problems": [str(answer)]} if isinstance(answer, Failed) else answer
        rows.append(
            {"name": shop.name, "group": shop.group, "waiting": [*waiting.get(shop.name, Batch()).files], **found}
        )
    if options.json:
        print_json({"shops": rows})
    else:
        rows.sort(key=lambda row: STATES.index(row["state"]))
        for row in rows:
            print(f"{row['name']}: {row['state']}.", *row["problems"])
        options.out.mkdir(parents=True, exist_ok=True)
        (options.out / "fleet.html").write_text(_page(rows), "utf-8")
        print(f"Wrote {options.out / 'fleet.html'}")
    return int(any(row["state"] in ("unreachable", "fault") for row in rows))


def _ask_robot(shop: Shop, patience: float) -> dict[str, Any]:
    health, listed = ask(shop, "health", patience), ask(shop, "overview", patience)["catalogue"]
    pauses = set(health["pauses"])
    return {
        "state": "fault"
        if health["problems"]
        else "paused"
        if pauses - {"resting"}
        else "resting"
        if pauses
        else "well",
        "problems": [*health["problems"].values()],
        "release": health.get("release"),
        "list": listed and {key: listed.get(key) for key in ("file", "checksum", "count")},
        "display_test": health.get("display_test"),
    }


def _page(rows: list[dict[str, Any]]) -> str:
    """A release or a list is marked where most of the shop's group has another."""
    for row in rows:
        peers = [other for other in rows if other["group"] == row["group"]]
        row["unusual"] = {key for key in ("release", "list") if _is_unusual(row[key], [one[key] for one in peers])}
    template = TEMPLATES.from_string(Path(__file__).with_name("status.html").read_text("utf-8"))
    counts = Counter(row["state"] for row in rows)
    return fill_in(template, Store(), rows=rows, counts=counts, at=f"{datetime.now().astimezone():%Y-%m-%d %H:%M %Z}")


def _is_unusual(value: object, among: list[object]) -> bool:
    return bool(value) and any(among.count(other) > among.count(value) for other in among if other)
