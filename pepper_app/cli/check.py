"""`pepper-app check`: validates a site, and prints it with its score."""

import logging
from argparse import Namespace
from typing import Any

from pepper_app.cli.options import print_json
from pepper_app.site.model import Site
from pepper_app.site.parser import load_site
from pepper_app.site.score import Score, score
from pepper_app.site.summary import catalogue_summary

log = logging.getLogger(__name__)

LACKS = {"no_price": "no price", "no_picture": "no picture", "web_picture": "a picture only on the web"}


def check(options: Namespace) -> None:
    site = load_site(options.site)
    warnings, summary = site.warnings(), catalogue_summary(site) if "catalogue" in site.files else None
    scored = score(site.positions, site.visitor)
    if options.json:
        products = [product.as_json() for product in site.products.values()]
        understood = {"catalogue_summary": summary} if summary else {}
        expected = scored.as_json([thing.name for thing in site.objects])
        print_json(site.as_json() | {"expected": expected, "warnings": warnings, "products": products} | understood)
    else:
        _print_display(site, scored)
        _print_settings(site)
        if summary:
            _print_catalogue(summary)
    for warning in warnings:
        log.warning("warning: %s", warning)


def _print_display(site: Site, scored: Score) -> None:
    table = "no table" if site.table_height is None else f"a table {site.table_height:g} m high"
    print(f"{len(site.objects)} objects, {table}, visitors at {list(site.visitor)}")
    names = [thing.name for thing in site.objects]
    rows = [
        (thing.name, str(list(thing.position)), site.products[thing.name].price, f"{chance:4.0%}", mistake)
        for thing, chance, mistake in zip(site.objects, scored.chances, scored.mistakes(names), strict=True)
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("".join(f"  {cell:<{width}}" for cell, width in zip(row, widths, strict=True) if width).rstrip())
    if scored.right is not None:
        print(f"Pepper should read {scored.right:.0%} of first looks rightly.")


def _print_settings(site: Site) -> None:
    hours = site.hours.as_json() if site.hours else "always open"
    print(f"Hours: {hours if isinstance(hours, str) else '; '.join(f'{day} {text}' for day, text in hours.items())}")
    print(f"Language: {site.language}; behaviours: {', '.join(behaviour.name for behaviour in site.behaviours)}")
    if site.retention_days:
        print(f"Visits are kept for {site.retention_days} days")


def _print_catalogue(summary: dict[str, Any]) -> None:
    print(f"{summary['count']} products in the catalogue, {summary['file']}")
    for meaning, headings in summary["understood"].items():
        print(f"  {meaning.replace('_', ' '):<12} from the column {' or '.join(map(repr, headings))}")
    for lack, words in LACKS.items():
        count, names = summary[lack].values()
        if count:
            print(f"  {count} with {words}: {', '.join(names)}{', ...' * (count > len(names))}")
    if summary["needs_currency"]:
        print("  Its prices have no currency. Give the site one, as `currency: €`.")
