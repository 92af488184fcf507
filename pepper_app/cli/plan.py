"""`pepper-app plan`: prints the site that Pepper would read best on a table or shelves."""

import logging
import sys
from argparse import Namespace
from pathlib import Path

from pepper_app.cli.options import print_json
from pepper_app.errors import UserError
from pepper_app.site.arrangement import MOST_PRODUCTS, Arrangement
from pepper_app.site.document import Document
from pepper_app.site.furniture import Furniture, Shelves, Table
from pepper_app.site.parser import parse_site
from pepper_app.site.setting import Setting
from pepper_app.text import tidy

log = logging.getLogger(__name__)

LISTS = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")
TABLE_HEIGHT, SHELF_HEIGHTS = 75.0, [80.0, 120, 160]


def plan(options: Namespace) -> None:
    catalogue = Path(options.products[0]) if options.products[0].lower().endswith(LISTS) else None
    if catalogue and len(options.products) > 1:
        raise UserError("Give --products one product list, or else names.")
    arrangement = Arrangement(_furniture(options), _listed(catalogue) if catalogue else _names(options.products))
    if options.sheet:
        options.sheet.write_text(arrangement.sheet(), "utf-8")
    if options.json:
        print_json(arrangement.as_json())
    else:
        sys.stdout.buffer.write(arrangement.site_file(catalogue.name if catalogue else None).encode())  # always UTF-8
        for advice in arrangement.advice if not sys.stdout.isatty() else ():
            log.info("%s", advice)


def _listed(catalogue: Path) -> list[str]:
    """The list is read as the planned site will read it."""
    if not catalogue.is_file():
        raise UserError(f"There is no product list {catalogue}. Check the path.")
    (document := Document(b"behaviours: []")).set("catalogue", catalogue.name)
    site = parse_site(Setting.parse(document.content(), catalogue))
    return [listing.name for listing in site.catalogue.listings.values()]


def _names(words: list[str]) -> list[str]:
    """A number, or names with spaces or commas between them."""
    if len(words) == 1 and words[0].strip().lstrip("-").isdecimal():
        return [f"product {number + 1}" for number in range(int(min(float(words[0]), MOST_PRODUCTS + 1)))]
    names = words[0].split(",") if len(words) == 1 else [word.removesuffix(",") for word in words]
    return list(filter(None, map(tidy, names)))


def _furniture(options: Namespace) -> Furniture:
    if options.table is None:
        return Shelves.in_centimetres(options.shelves, options.height or SHELF_HEIGHTS, options.side, options.room)
    height, *more = options.height or [TABLE_HEIGHT]
    if more:
        raise UserError("A table has one height. For several, use --shelves.")
    width, depth = options.table
    return Table.in_centimetres(width, depth, height, options.room)
