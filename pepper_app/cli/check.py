"""`pepper-app check`: validates a site and prints it."""

import logging
from argparse import Namespace

from pepper_app.cli.options import print_json
from pepper_app.site.parser import load_site

log = logging.getLogger(__name__)


def check(options: Namespace) -> None:
    site = load_site(options.site)
    warnings = site.warnings()
    products = [vars(product) | {"image": product.image and str(product.image)} for product in site.products.values()]
    if options.json:
        print_json(site.as_json() | {"warnings": warnings, "products": products})
    else:
        table = "no table" if site.table_height is None else f"a table {site.table_height:g} m high"
        print(f"{len(site.objects)} objects, {table}, visitors at {list(site.visitor)}")
        for thing in site.objects:
            print(f"  {thing.name:<24} {list(thing.position)}  {site.products[thing.name].price}")
        print(
            f"{len(site.catalogue)} products in the catalogue; behaviours: {', '.join(b.name for b in site.behaviours)}"
        )
    for warning in warnings:
        log.warning("warning: %s", warning)
