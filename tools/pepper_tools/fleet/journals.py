"""`pepper-app fleet report`: every shop's journal in one report."""

import logging
import re
from argparse import Namespace
from datetime import datetime
from pathlib import Path

from pepper_app.cli.options import print_json
from pepper_app.cli.report import write_report
from pepper_app.errors import UserError
from pepper_app.records.report import Report
from pepper_tools.fleet.fleet_file import Fleet, Shop
from pepper_tools.fleet.link import download, on_each

log = logging.getLogger(__name__)

STALE = "The figures of {shop} end at {at}, when its journal was last fetched. {cause}"
MISSING = "{shop} is left out of these figures. {cause}"


def report(options: Namespace) -> int:
    shops, folder, figures = Fleet.read(options.fleet, options.only).shops, options.out / "journals", Report()
    folder.mkdir(0o700, parents=True, exist_ok=True)
    for shop, failure in on_each(shops, lambda shop: _fetch(shop, _copy_of(shop, folder), options.patience)).items():
        copy = _copy_of(shop, folder)
        try:
            figures.add(copy, options.since, options.until, shop.name)
        except UserError as error:
            figures.cautions.append(MISSING.format(shop=shop.name, cause=failure or error))
        else:
            if failure:
                at = f"{datetime.fromtimestamp(copy.stat().st_mtime):%Y-%m-%d %H:%M}"
                figures.cautions.append(STALE.format(shop=shop.name, at=at, cause=failure))
    for caution in figures.cautions:
        log.warning("%s", caution)
    if figures.stores and options.json:
        print_json(figures.as_json() | {"cautions": figures.cautions})
    elif figures.stores:
        write_report(figures, options.out)
    return int(bool(figures.cautions))


def _copy_of(shop: Shop, folder: Path) -> Path:
    name = re.sub(r'[%/\\:*?"<>|]', lambda match: f"%{ord(match[0]):02X}", shop.name)
    return folder / f"{name}.sqlite"


def _fetch(shop: Shop, copy: Path, patience: float) -> None:
    """The earlier copy stays until the new one is whole."""
    partial = copy.with_suffix(".partial")
    try:
        partial.touch(0o600)
        with partial.open("wb") as file:
            download(shop, "journal", patience, file)
        partial.replace(copy)
    finally:
        partial.unlink(missing_ok=True)
