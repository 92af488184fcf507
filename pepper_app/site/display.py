"""Works out what is on display, from the site file's `objects` and the catalogue, and what is doubtful about it."""

import difflib
from collections.abc import Collection, Iterator
from contextlib import suppress

import numpy as np

from pepper_app.catalogue.listing import Listing
from pepper_app.catalogue.prices import with_currency
from pepper_app.catalogue.product import Product
from pepper_app.catalogue.reader import FAILED_FORMULA, Catalogue
from pepper_app.errors import UserError
from pepper_app.kinematics import Joints
from pepper_app.languages import Language
from pepper_app.site.folder import Folder
from pepper_app.site.layout import in_words
from pepper_app.site.model import Object
from pepper_app.site.pictures import file_name, find_picture
from pepper_app.site.setting import REACH, Setting
from pepper_app.text import without_markup

MOST_OBJECTS = 500
MOST_SUGGESTIONS = 5  # each searches the whole catalogue


def entry_name(entry: Setting) -> str:
    return entry.fields(["name", "position"], ["instead_of"])["name"].text()


def placed_objects(entries: list[Setting], catalogue: Catalogue, off_display: Collection[str]) -> dict[str, Object]:
    """The objects, by case-folded name. A position in the site file overrides one in the catalogue.

    An entry with `instead_of` does so only while the catalogue still gives that position.
    """
    objects: dict[str, Object] = {}
    upright = Joints()

    def add(name: str, position: list[float], where: Setting) -> None:
        if len(objects) == MOST_OBJECTS:
            raise where.mistake(f"more objects than Pepper can tell apart. Place {MOST_OBJECTS} at most.")
        if name.casefold() in objects:
            raise where.mistake(f"two objects are named '{name}'. Rename one.")
        if not upright.can_see(np.array(position)):
            mend = "Move it further from the robot, nearer its front, or nearer the height of its head."
            raise where.mistake(f"Pepper's head cannot bring '{name}' into view ({in_words(position)}). {mend}")
        objects[name.casefold()] = Object(name, tuple(position))

    moves = {entry_name(entry).casefold(): entry for entry in entries if "instead_of" in entry.entries()}
    for entry in entries:
        if "instead_of" not in entry.entries():
            add(entry_name(entry), _position(entry, "position"), entry)
    for key, listing in catalogue.listings.items():
        if key not in objects and key not in off_display and (position := _place_of(listing)):
            if (move := moves.get(key)) and _position(move, "instead_of") == position:
                add(entry_name(move), _position(move, "position"), move)
            else:
                add(listing.name, position, Setting.of(listing.name, listing.path, "name", listing.line))
    return objects


def overrides(entries: list[Setting], catalogue: Catalogue) -> Iterator[str]:
    """A doubt for each entry that hides a different position in the catalogue."""
    for entry in entries:
        listed = listed_position(catalogue, name := entry_name(entry))
        if listed and "instead_of" not in entry.entries() and listed != _position(entry, "position"):
            yield (
                f"The site file overrides the catalogue's position for {name}. "
                "To use the catalogue's, delete it under `objects`. To keep it, place it again on the staff page."
            )


def listed_position(catalogue: Catalogue, name: str) -> list[float] | None:
    """Where the catalogue places a product. A faulty position that the site file overrides counts as none."""
    with suppress(KeyError, UserError):
        return _place_of(catalogue.listings[name.casefold()])
    return None


def _place_of(listing: Listing) -> list[float] | None:
    if not any(listing.place):
        return None
    if listing.rival:
        raise listing.ambiguity()
    cells = (
        Setting.of(text, listing.path, axis, listing.line) for axis, text in zip("xyz", listing.place, strict=True)
    )
    return [cell.number(*span, "metres") for cell, span in zip(cells, (REACH, REACH, (0, 3)), strict=True)]


def _position(entry: Setting, key: str) -> list[float]:
    return entry.entries()[key].numbers("metres", x=REACH, y=REACH, z=(0, 3))


class Products:
    """Makes the product for each object. `pictures` are the site file's, by case-folded name."""

    def __init__(
        self, catalogue: Catalogue, pictures: dict[str, str], currency: str | None, language: Language, folder: Folder
    ) -> None:
        self._catalogue, self._pictures, self._folder = catalogue, pictures, folder
        self._priced = lambda price: with_currency(price, currency, language)

    def named(self, name: str, group: str) -> Product:
        listing, picture = self._catalogue.listings.get(name.casefold()), self._picture(name)
        image = find_picture(self._folder, picture) if picture else None
        if listing is None:
            return Product(name, image=image, group=group)
        if listing.rival:
            raise listing.ambiguity()
        price, old_price = self._priced(listing.price), self._priced(listing.old_price)
        cells = {column: without_markup(cell) for column, cell in listing.cells.items()}
        return Product(
            listing.name,
            price,
            without_markup(listing.description),
            image,
            old_price,
            cells,
            price,
            sku=listing.sku,
            in_stock=listing.in_stock,
            group=group,
        )

    def doubts(self, products: dict[str, Product]) -> Iterator[str]:
        listings = self._catalogue.listings
        unlisted = [name for name in products if listings and name.casefold() not in listings]
        for count, name in enumerate(unlisted):
            near = difflib.get_close_matches(name.casefold(), listings, 1, 0.75) if count < MOST_SUGGESTIONS else []
            mend = f"Did you mean '{listings[near[0]].name}'?" if near else "Add it there, or check its name."
            yield f"'{name}' is not in the catalogue, so it has no price or description. {mend}"
        for name, product in products.items():
            if not product.image and (picture := self._picture(name)):
                mend = "Add it on the staff page, or as a JPEG, PNG, GIF or WebP file in the site's folder."
                yield f"The picture of {name}, '{file_name(picture)}', is missing. {mend}"
            if listing := listings.get(name.casefold()):
                for cell in filter(FAILED_FORMULA.fullmatch, listing.cells.values()):
                    where = f"{listing.path.name}, line {listing.line}"
                    yield f"{where}: {name} has '{cell}', from a formula that failed. Mend that cell."
        for row in self._catalogue.sums.values():
            yield (
                f"{row.path.name}, line {row.line}: '{row.name}' looks like a sum, and is left out. "
                "If it is a product, give it a description or place it by name."
            )

    def _picture(self, name: str) -> str:
        listing = self._catalogue.listings.get(name.casefold())
        return self._pictures.get(name.casefold(), listing.image if listing else "")
