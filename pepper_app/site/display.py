"""Works out what is on display, from the site file's `objects` and the catalogue."""

from collections.abc import Collection, Iterator
from contextlib import suppress

import numpy as np

from pepper_app.catalogue.listing import Listing
from pepper_app.catalogue.reader import Catalogue
from pepper_app.errors import UserError
from pepper_app.kinematics import Joints
from pepper_app.site.layout import in_words
from pepper_app.site.model import Object
from pepper_app.site.setting import REACH, Setting
from pepper_app.text import name_key

MOST_OBJECTS = 500


def entry_name(entry: Setting) -> str:
    return entry.fields(["name", "position"], ["instead_of"])["name"].text()


def placed_objects(entries: list[Setting], catalogue: Catalogue, off_display: Collection[str]) -> dict[str, Object]:
    """The objects, by `name_key`. A position in the site file overrides one in the catalogue.

    An entry with `instead_of` does so only while the catalogue still gives that position.
    """
    objects: dict[str, Object] = {}
    upright = Joints()

    def add(name: str, position: list[float], where: Setting) -> None:
        if len(objects) == MOST_OBJECTS:
            raise where.mistake(f"more objects than Pepper can tell apart. Place {MOST_OBJECTS} at most.")
        if name_key(name) in objects:
            raise where.mistake(f"two objects are named '{name}'. Rename one.")
        if not upright.can_see(np.array(position)):
            mend = "Move it further from the robot, nearer its front, or nearer the height of its head."
            raise where.mistake(f"Pepper's head cannot bring '{name}' into view ({in_words(position)}). {mend}")
        objects[name_key(name)] = Object(name, tuple(position))

    moves = {name_key(entry_name(entry)): entry for entry in entries if "instead_of" in entry.entries()}
    for entry in entries:
        if "instead_of" not in entry.entries():
            add(entry_name(entry), _position(entry, "position"), entry)
    for key, listing in catalogue.listings.items():
        if key not in objects and key not in off_display and (position := _place_of(listing, catalogue)):
            if (move := moves.get(key)) and _position(move, "instead_of") == position:
                add(entry_name(move), _position(move, "position"), move)
            else:
                add(listing.name, position, Setting.of(listing.name, catalogue.path, "name", listing.line))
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
        return _place_of(catalogue.listings[name_key(name)], catalogue)
    return None


def _place_of(listing: Listing, catalogue: Catalogue) -> list[float] | None:
    if not any(listing.place):
        return None
    if listing.rival:
        where = f"{catalogue.path}, lines {listing.line} and {listing.rival}:"
        mistake = f"two products are named '{listing.name}', and stand in two places. Rename one."
        raise UserError(f"{where} {mistake}")
    cells = (
        Setting.of(text, catalogue.path, axis, listing.line) for axis, text in zip("xyz", listing.place, strict=True)
    )
    return [cell.number(*span, "metres") for cell, span in zip(cells, (REACH, REACH, (0, 3)), strict=True)]


def _position(entry: Setting, key: str) -> list[float]:
    return entry.entries()[key].numbers("metres", x=REACH, y=REACH, z=(0, 3))
