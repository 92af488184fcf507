"""The commands that check and plan a display."""

import re
from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any

from pepper_app.cli.options import add_command


def declare(commands: Any) -> None:
    summary = "Validate a site, and print it with its score"
    check = add_command(commands, "check", "pepper_app.cli.check:check", summary, models=False)
    check.add_argument("site", metavar="SITE", help="a site file, or planned, table, study or store")

    summary = "Print the site that Pepper would read best on a table or shelves. Sizes are in centimetres"
    plan = add_command(commands, "plan", "pepper_app.cli.plan:plan", summary, models=False)
    furniture = plan.add_mutually_exclusive_group(required=True)
    furniture.add_argument("--table", type=_size, metavar="WIDTHxDEPTH", help="a table between Pepper and visitors")
    furniture.add_argument("--shelves", type=_length, metavar="WIDTH", help="shelves beside Pepper")
    products = "how many there are, or their names, or a product list"
    plan.add_argument("--products", nargs="+", required=True, metavar="PRODUCT", help=products)
    heights = "of the table (75), or of each shelf (80,120,160)"
    plan.add_argument("--height", "--heights", type=_heights, metavar="CM,...", help=heights)
    side = "of Pepper that has shelves, as visitors see it (both)"
    plan.add_argument("--side", type=str.lower, choices=["both", "left", "right"], default="both", help=side)
    room = "the width of the widest product (10)"
    plan.add_argument("--product-width", dest="room", type=_length, default=10, metavar="CM", help=room)
    plan.add_argument("--sheet", type=Path, metavar="FILE.html", help="write a sheet to print and measure from")


def _length(text: str) -> float:
    if not (match := re.fullmatch(r"\s*(\d+([.,]\d+)?)\s*(cm)?\s*", text.lower())):
        raise ArgumentTypeError(f"'{text}' is not a number of centimetres")
    return float(match[1].replace(",", "."))


def _size(text: str) -> list[float]:
    if len(parts := re.split(r"[xX*\N{MULTIPLICATION SIGN}]", text)) != 2:
        raise ArgumentTypeError("give the width and the depth in centimetres, as 120x60")
    return list(map(_length, parts))


def _heights(text: str) -> list[float]:
    return list(map(_length, text.split(",")))
