"""What was understood of a catalogue, for `check` and for staff to see before it replaces the old one."""

from typing import Any

from pepper_app.catalogue.prices import BARE, with_currency
from pepper_app.languages import LANGUAGES
from pepper_app.site.model import Site
from pepper_app.text import without_markup

MOST_NAMED, SAMPLE = 6, 4


def catalogue_summary(site: Site) -> dict[str, Any]:
    listings = list(site.catalogue.listings.values())
    # Only the pictures of what is on display have been looked for.
    found = dict.fromkeys(site.pictures, True)
    found |= {name.casefold(): bool(product.image) for name, product in site.products.items()}
    lacking = [one for one in listings if not found.get(one.name.casefold(), one.image and "://" not in one.image)]
    return {
        "file": site.files.get("catalogue", "").rpartition("/")[2],
        "count": len(listings),
        "understood": site.catalogue.understood,
        "fields": site.catalogue.headings,
        "no_price": _some([one.name for one in listings if not one.price]),
        "no_picture": _some([one.name for one in lacking if "://" not in one.image]),
        "web_picture": _some([one.name for one in lacking if "://" in one.image]),
        "needs_currency": not site.currency and any(BARE.fullmatch(one.price) for one in listings),
        "sample": [
            {
                "name": one.name,
                "price": with_currency(one.price, site.currency, LANGUAGES[site.language]),
                "description": without_markup(one.description),
            }
            for one in listings[:SAMPLE]
        ],
    }


def display_changes(before: Site, after: Site) -> dict[str, Any]:
    old, new = ({thing.name.casefold(): thing for thing in site.objects} for site in (before, after))
    return {
        "added": _some([new[key].name for key in new if key not in old]),
        "moved": _some([new[key].name for key in new if key in old and new[key].position != old[key].position]),
        "removed": _some([old[key].name for key in old if key not in new]),
    }


def _some(names: list[str]) -> dict[str, Any]:
    return {"count": len(names), "names": names[:MOST_NAMED]}
