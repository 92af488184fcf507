"""The changes that staff make to a site. Each is checked before it replaces anything, and can be undone."""

import math
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any

import numpy as np

from pepper_app.catalogue.reader import Catalogue
from pepper_app.errors import UserError
from pepper_app.geometry import Array, length, rotation
from pepper_app.site.display import listed_position
from pepper_app.site.document import Document
from pepper_app.site.history import Version
from pepper_app.site.model import Site
from pepper_app.site.pictures import file_name, kind_of
from pepper_app.site.site_file import SiteFile
from pepper_app.text import tidy

CENTRE_ABOVE_BASE = 0.05
LEAST_BASELINE, MOST_MISMATCH = 0.2, 0.12
SETTINGS = {
    "name": "the store's name",
    "colour": "the colour",
    "language": "the language",
    "hours": "the opening hours",
    "timezone": "the time zone",
    "currency": "the currency",
    "card": "what cards show",
    "contact": "the privacy contact",
    "listen": "whether Pepper listens",
    "retention_days": "how long visits are kept",
}


class Editor:
    """With no `file`, as in the demo, the site cannot be changed."""

    def __init__(self, file: SiteFile | None) -> None:
        self._file = file

    @property
    def file(self) -> SiteFile:
        if self._file is None:
            raise UserError("This site has no file. Run with a site file of your own to change it.")
        return self._file

    @property
    def revision(self) -> str | None:
        return self._file.revision if self._file else None

    @property
    def versions(self) -> list[Version]:
        return self._file.history.versions if self._file else []

    def reload(self) -> str | None:
        return self._file.reload() if self._file else None

    def place(self, name: str, base: Array) -> None:
        with self.file.editing():
            site = self.file.site
            what = "Moved {product}" if site.find(name) else "Placed {product}"
            centre = base + np.array([0, 0, CENTRE_ABOVE_BASE])
            self.arrange({name: centre}, what=what.format(product=_as_known(site, name)))

    def arrange(
        self,
        centres: Mapping[str, Sequence[float] | Array],
        visitor: Sequence[float] | None = None,
        table_height: float | None = None,
        remove: Sequence[str] = (),
        what: str = "Arranged the display",
    ) -> None:
        """Places or moves products, takes others off the display, and moves the visitors' mark, all as one change."""
        with self.file.editing() as document:
            site, placed = self.file.site, {name.casefold() for name in centres}
            off_display = [key for key in site.off_display if key not in placed]
            for thing in filter(None, (site.find(name) for name in remove if name.casefold() not in placed)):
                document.remove_object(thing.name)
                off_display += [thing.name] if listed_position(site.catalogue, thing.name) else []
            for name, centre in centres.items():
                name = _as_known(site, name)
                document.set_object(name, _to_the_millimetre(centre), listed_position(site.catalogue, name))
            document.set("off_display", off_display or None)
            if visitor is not None:
                document.set("visitor", _to_the_millimetre(visitor))
            if table_height is not None:
                document.set("table", {"height": round(table_height, 3)})
            self.file.save(document, what)

    def remove(self, name: str) -> None:
        with self.file.editing():
            if thing := self.file.site.find(name):
                self.arrange({}, remove=[name], what=f"Removed {thing.name}")

    def set_visitor(self, place: list[float]) -> None:
        self.arrange({}, place, what="Changed where visitors stand")

    def set_groups(self, groups: Mapping[str, Sequence[str]]) -> None:
        """Replaces all the groups that the site file names. Each has its products' names."""
        with self.file.editing() as document:
            document.set("groups", {name: list(members) for name, members in groups.items() if members} or None)
            self.file.save(document, "Changed the groups")

    def change_settings(self, settings: dict[str, Any]) -> None:
        """Sets keys of the site file that are among `SETTINGS`. None brings back a key's default."""
        with self.file.editing() as document:
            for key, value in settings.items():
                document.set(key, value)
            self.file.save(document, f"Changed {', '.join(SETTINGS[key] for key in settings)}")

    def realign(self, seen: dict[str, Array]) -> None:
        """Moves the whole site so that two of its objects are where they were seen."""
        with self.file.editing():
            site = self.file.site
            known = np.array([thing.position[:2] for name in seen if (thing := site.find(name))])
            found = np.array([point[:2] for point in seen.values()])
            if len(known) != 2 or length(known[1] - known[0]) < LEAST_BASELINE:
                raise UserError("Realigning needs two placed products, side by side and at least 20 cm apart.")
            was, now = known[1] - known[0], found[1] - found[0]
            if abs(length(was) - length(now)) > MOST_MISMATCH:
                taps, products = 100 * length(now), 100 * length(was)
                raise UserError(f"Those taps are {taps:.0f} cm apart, and the products {products:.0f} cm. Tap again.")
            turn = rotation("z", math.atan2(*now[::-1]) - math.atan2(*was[::-1]))[:2, :2]

            def moved(position: tuple[float, ...]) -> list[float]:
                return [*turn @ (position[:2] - known.mean(0)) + found.mean(0), *position[2:]]

            centres = {thing.name: moved(thing.position) for thing in site.objects}
            self.arrange(centres, moved(site.visitor), what="Realigned the display")

    def replace_catalogue(self, name: str, content: bytes, preview: bool = False) -> Site:
        """Gives the site with this catalogue. For a `preview`, nothing is saved.

        A product that it no longer lists leaves the display, and one whose position it changes goes there.
        """
        with self.file.editing() as document:
            old, upload = self.file.site, self.file.history.keep_upload(name, content)
            document.set("catalogue", upload)
            was, new = old.catalogue, self._read_alone(upload, old)
            moved = {key for key in new.listings if listed_position(new, key) != listed_position(was, key)}
            dropped = was.listings.keys() - new.listings.keys() - new.sums.keys()
            for thing in old.objects:
                key = thing.name.casefold()
                if key in dropped or (key in moved and listed_position(new, key)):
                    document.remove_object(thing.name)
                elif key in moved:  # the new list has no position for it, so it stays where it is
                    document.set_object(thing.name, list(thing.position), None)
            document.set("off_display", [key for key in old.off_display if key not in moved | dropped] or None)
            if preview:
                return self.file.try_out(document.content())
            self.file.save(document, f"Loaded {PurePath(upload).name}")
            return self.file.site

    def set_picture(self, name: str, content: bytes, product: str | None = None) -> list[str]:
        """Gives a picture to a product, or else to those that are named, or name their picture, as the file is.

        Returns the products that got it.
        """
        with self.file.editing() as document:
            products = [product] if product else _pictured_by(self.file.site, name)
            if not products:
                raise UserError(f"No product is named like {name}. Rename it, or choose it beside its product.")
            upload = self._keep_picture(name, content)
            for one in products:
                document.set_picture(one, upload)
            self.file.save(document, f"Changed the picture of {products[0]}")
            return products

    def set_logo(self, name: str, content: bytes | None) -> None:
        with self.file.editing() as document:
            document.set("logo", None if content is None else self._keep_picture(name, content))
            self.file.save(document, "Removed the logo" if content is None else "Changed the logo")

    def _keep_picture(self, name: str, content: bytes) -> str:
        if not (kind := kind_of(content)):
            raise UserError(f"{name} is not a JPEG, PNG, GIF or WebP picture. Save it as one.")
        return self.file.history.keep_upload(f"{PurePath(name).stem}.{kind}", content)

    def _read_alone(self, catalogue: str, site: Site) -> Catalogue:
        """The catalogue by itself, read as this site would read it."""
        document = Document(b"behaviours: []")
        document.set("catalogue", catalogue)
        document.set("language", site.language)
        document.set("off_display", list(site.off_display))
        return self.file.try_out(document.content()).catalogue


def _as_known(site: Site, name: str) -> str:
    """However the name was typed, the product keeps its spelling, and so its history."""
    known = site.find(name) or site.catalogue.listings.get(name.casefold())
    return known.name if known else name


def _to_the_millimetre(metres: Sequence[float] | Array) -> list[float]:
    return [round(float(value), 3) for value in metres]


def _pictured_by(site: Site, file: str) -> list[str]:
    def stem(name: str) -> str:
        return tidy(PurePath(name).stem).casefold()

    listings = site.catalogue.listings.values()
    by_name = [name for name in (*site.products, *(one.name for one in listings)) if name.casefold() == stem(file)]
    return [one.name for one in listings if one.image and stem(file_name(one.image)) == stem(file)] or by_name[:1]
