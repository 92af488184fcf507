"""What was understood of a catalogue, for `check` and for staff to see before it replaces the old one."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from pepper_app.catalogue.columns import UNUSED
from pepper_app.catalogue.headings import MEANINGS
from pepper_app.catalogue.reader import Catalogue
from pepper_app.languages import LANGUAGES
from pepper_app.messages import retold
from pepper_app.site.folder import Folder
from pepper_app.site.model import Site
from pepper_app.site.pictures import find_picture, places_for
from pepper_app.site.products import Products
from pepper_app.text import name_key, without_markup

MOST_NAMED, SAMPLE, LONGEST_CELL = 6, 4, 80
COMPARED = ("price", "old_price", "description", "in_stock")


def catalogue_summary(site: Site) -> dict[str, Any]:
    catalogue, language, folder = site.catalogue, LANGUAGES[site.language], Folder(site.folder)
    products = Products.of(site, folder.clock)
    listings = list(catalogue.listings.values())
    quotes = [products.pricer.quote(listing) for listing in listings]
    doubted = [listing for listing, quote in zip(listings, quotes, strict=True) if quote.doubt]
    pictures = {listing.name: site.pictures.get(key, listing.image) for key, listing in catalogue.listings.items()}
    present = {cell for cell in {*pictures.values()} if _is_present(folder, cell)}
    lacking = {name: cell for name, cell in pictures.items() if cell not in present}
    # Staff most want to see what is on display.
    sample = dict.fromkeys([*filter(catalogue.find, site.products), *(one.name for one in listings[: 2 * SAMPLE])])
    cards = (products.named(name, language) for name in {name_key(name): name for name in sample}.values())
    return {
        "file": catalogue.path.name,
        "checksum": catalogue.checksum,
        "count": len(listings),
        "understood": catalogue.understood,
        "fields": catalogue.headings,
        "no_price": _some([listing.name for listing, quote in zip(listings, quotes, strict=True) if not quote.price]),
        "no_picture": _some([name for name, cell in lacking.items() if "://" not in cell]),
        "web_picture": _some([name for name, cell in lacking.items() if "://" in cell]),
        "price_doubts": [retold(products.price_doubt(listing)) for listing in doubted[:SAMPLE]],
        "needs_currency": any(quote.price.lacks_currency for quote in quotes),
        "sample": [{key: getattr(card, key) for key in ("name", "group", *COMPARED)} for card in islice(cards, SAMPLE)],
    }


def column_proposal(catalogue: Catalogue) -> dict[str, Any]:
    """Each column with its first values, and the meaning that staff are to confirm. With none, they must decide."""
    columns = catalogue.columns
    used = {number: meaning for meaning, numbers in reversed(columns.used.items()) for number in numbers}
    guesses = {number: meaning for number, meaning in columns.guesses.items() if _first_values(catalogue, number)}
    if "name" not in columns.used:
        free = (number for number in range(len(columns.header)) if number not in used | guesses)
        worded = (number for number in free if any(cell[0].isalpha() for cell in _first_values(catalogue, number)))
        guesses |= dict.fromkeys(islice(worded, 1), "name")
    # Where a name is in several languages and in no plain column, its first language is also the plain one.
    used |= {numbers[0]: meaning for meaning, numbers in columns.used.items() if meaning.startswith("name_")}
    proposal = [
        {
            "heading": heading,
            "meaning": UNUSED if number in columns.dismissed else (guesses | used).get(number),
            "is_unsure": number in (*guesses, *catalogue.doubted, *columns.maybe_prices),
            "values": [without_markup(cell)[:LONGEST_CELL] for cell in _first_values(catalogue, number)],
        }
        for number, heading in enumerate(columns.header)
        if heading and heading not in columns.header[:number]
    ]
    return {
        "columns": proposal,
        "missing": list(columns.missing),
        "encoding": catalogue.encoding,
        "meanings": [one for one in MEANINGS if _is_offered(one) or one in columns.used],
        "languages": {one.tag: one.name for one in LANGUAGES.values()},
    }


def display_changes(before: Site, after: Site) -> dict[str, Any]:
    old, new = ({name_key(thing.name): thing for thing in site.objects} for site in (before, after))
    return {
        "added": _some([new[key].name for key in new if key not in old]),
        "moved": _some([new[key].name for key in new if key in old and new[key].position != old[key].position]),
        "removed": _some([old[key].name for key in old if key not in new]),
    }


def product_changes(before: Site, after: Site) -> Iterator[dict[str, Any]]:
    """What visitors will see and hear differently, of the products that are on display before and after."""
    old = {name_key(name): product for name, product in before.products.items()}
    for name, product in after.products.items():
        for field in COMPARED if name_key(name) in old else ():
            if (was := getattr(old[name_key(name)], field)) != (now := getattr(product, field)):
                yield {"name": name, "field": field, "was": was, "now": now}


def _is_present(folder: Folder, cell: str) -> bool:
    """Looking in the folders' listings first spares a long list most of its searches."""
    return bool(cell and any(map(folder.may_have, places_for(cell))) and find_picture(folder, cell))


def _is_offered(meaning: str) -> bool:
    untranslated = (one.tag for one in LANGUAGES.values() if not one.is_translated)
    return meaning not in {f"{text}_{tag}" for tag in untranslated for text in ("name", "description")}


def _first_values(catalogue: Catalogue, number: int) -> list[str]:
    return list(islice(filter(None, (row.cell(number) for row in catalogue.rows[:1000])), 3))


def _some(names: list[str]) -> dict[str, Any]:
    return {"count": len(names), "names": names[:MOST_NAMED]}
