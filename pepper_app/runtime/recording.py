"""Records the core's inputs as lines of JSON, with no picture or sound, and plays them to a new core."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass, replace
from datetime import datetime, timedelta
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any, get_args

import numpy as np
import yaml

from pepper_app.attention.observation import Gaze
from pepper_app.catalogue.product import Product
from pepper_app.errors import UserError, explain_storage
from pepper_app.interaction import inputs
from pepper_app.interaction.core import Core
from pepper_app.interaction.events import Event
from pepper_app.kinematics import Joints
from pepper_app.records.journal import Journal
from pepper_app.runtime.early_recordings import layout_of, replay_early
from pepper_app.runtime.entries import enter
from pepper_app.runtime.outbox import Outbox
from pepper_app.site.actions import ACTIONS, Target
from pepper_app.site.behaviour_parser import BehaviourParser
from pepper_app.site.model import Site, Translation
from pepper_app.site.parser import LAYOUT_KEYS
from pepper_app.site.setting import Setting
from pepper_app.site.wording import FIELD, Text
from pepper_app.text import field_name

FORMAT = 3
PRODUCT_FIELDS = ("name", "price", "spoken_price", "currency", "description", "sku", "in_stock", "group")


class Recorder:
    def __init__(self, path: Path) -> None:
        if path.exists():
            raise UserError(f"{path} exists already. Record to a new file.")
        self._file = open(path, "xb", buffering=0, opener=partial(os.open, mode=0o600))  # noqa: SIM115
        self._outbox = Outbox[Any](self._write)

    def begin(self, site: Site, seed: int, started: datetime) -> None:
        self._outbox.put({"recording": FORMAT, "seed": seed, "started": started.isoformat()})
        self.note(0, inputs.SiteChanged(site))

    def note(self, t: float, given: inputs.Input) -> None:
        self._outbox.put([t, given])

    def check(self) -> str | None:
        failure = self._outbox.failure
        return f"The recording has stopped, and holds all until then. {explain_storage(failure)}" if failure else None

    def close(self) -> None:
        self._outbox.close()
        self._file.close()

    def _write(self, line: Any) -> None:
        content = (json.dumps(line, default=_as_json, separators=(",", ":")) + "\n").encode()
        while content:
            content = content[self._file.write(content) :]


def replay(path: Path, journal: Journal | None = None) -> Iterator[Event]:
    """All that today's core makes of the recorded inputs. Visits go into the journal, if one is given."""
    with path.open("rb") as file:
        try:
            header = json.loads(file.readline(200))
            version = [1, 2, FORMAT].index(header["recording"]) + 1
        except (ValueError, LookupError, TypeError) as error:
            raise UserError(f"{path} is no recording that this version reads. Make one with `run --record`.") from error
        number = 1

        def lines() -> Iterator[bytes]:
            nonlocal number
            for number, line in enumerate(file, 2):  # noqa: B007
                if line.endswith(b"\n"):  # the last may have been cut short by a power cut
                    yield line

        try:
            yield from _replay(header, lines(), path, journal) if version == FORMAT else replay_early(lines(), path)
        except (
            ValueError,
            LookupError,
            TypeError,
            AttributeError,
            AssertionError,
            ArithmeticError,
            UserError,
        ) as error:
            raise UserError(f"{path}, line {number} is damaged. Copy the recording again.") from error


def _replay(header: dict[str, Any], lines: Iterable[bytes], path: Path, journal: Journal | None) -> Iterator[Event]:
    core, started = None, datetime.fromisoformat(header["started"])
    kinds: dict[str, Any] = {
        kind.__name__: kind
        for kind in (*get_args(inputs.Input), *ACTIONS.values(), inputs.Switches, Gaze, Joints, Target, Text)
    }

    def revive(value: dict[str, Any]) -> Any:
        if (kind := value.pop("is", None)) is None:
            return value
        if kind == "Site":
            return _site(value, path)
        as_field = np.array if kind == "Gaze" else tuple
        return kinds[kind](**{key: as_field(one) if isinstance(one, list) else one for key, one in value.items()})

    for line in lines:
        t, given = json.loads(line, object_hook=revive)
        core = core or Core(given.site, header["seed"])
        if journal and isinstance(given, inputs.SiteChanged):
            journal.add_places(given.site)
        for event in (one for one in core.step(t, given) if isinstance(one, Event)):
            if journal:
                enter(journal, lambda t: started + timedelta(seconds=t), event)
            yield event


def _as_json(value: Any) -> Any:
    if isinstance(value, Site):
        return _site_as_json(value)
    if is_dataclass(value):
        return {"is": type(value).__name__} | {one.name: getattr(value, one.name) for one in fields(value)}
    return value.tolist()


def _site_as_json(site: Site) -> dict[str, Any]:
    """Only what the core uses. Of the catalogue, that is the columns which a behaviour says."""
    sources = {behaviour.name: behaviour.source for behaviour in site.behaviours}
    spoken = {field_name(name) for source in sources.values() for name in FIELD.findall(source)}

    def of(product: Product) -> dict[str, Any]:
        cells = {name: product.cells[name] for name in sorted(spoken & product.cells.keys())}
        return {name: getattr(product, name) for name in PRODUCT_FIELDS} | {
            "amount": product.amount and str(product.amount),
            "cells": cells,
        }

    layout = {key: value for key, value in site.as_json().items() if key in (*LAYOUT_KEYS, "language", "listen")}
    products = {one: [[key, of(it)] for key, it in site.in_language(one).products.items()] for one in site.languages}
    return {"is": "Site", "layout": yaml.safe_dump(layout), "behaviours": list(sources.items()), "products": products}


def _site(keys: dict[str, Any], path: Path) -> Site:
    site, translations = layout_of(yaml.safe_load(keys["layout"]), path), {}
    columns = [field_name(name) for _, source in keys["behaviours"] for name in FIELD.findall(source)]
    for language, products in keys["products"].items():
        parser = BehaviourParser(language, {thing.name.casefold() for thing in site.objects}, columns)
        translations[language] = Translation(
            {key: Product(**it | {"amount": it["amount"] and Decimal(it["amount"])}) for key, it in products},
            tuple(parser.parse(name, Setting.parse(source.encode(), path)) for name, source in keys["behaviours"]),
            site.tablet,
        )
    return replace(site, translations=translations, **vars(translations[site.language]))
