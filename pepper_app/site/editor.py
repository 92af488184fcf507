"""The changes that staff make to a site. Each is checked before it replaces anything, and can be undone."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from io import BytesIO
from typing import Any

import numpy as np

from pepper_app.catalogue.reader import Catalogue
from pepper_app.errors import UserError
from pepper_app.geometry import Array, length, rotation
from pepper_app.messages import phrase
from pepper_app.site.display import listed_position
from pepper_app.site.history import Version
from pepper_app.site.model import Site
from pepper_app.site.site_file import SiteFile
from pepper_app.site.uploads import Loaded, Reading, Upload, Uploads, stem
from pepper_app.text import name_key

CENTRE_ABOVE_BASE = 0.05
LEAST_BASELINE, MOST_MISMATCH = 0.2, 0.12
ARRANGED = phrase("Arranged the display")
SETTINGS = {
    "name": phrase("the store's name"),
    "colour": phrase("the colour"),
    "language": phrase("the language"),
    "hours": phrase("the opening hours"),
    "timezone": phrase("the time zone"),
    "currency": phrase("the currency"),
    "card": phrase("what cards show"),
    "contact": phrase("the privacy contact"),
    "listen": phrase("whether Pepper listens"),
    "retention_days": phrase("how long visits are kept"),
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
            what = phrase("Moved {product}") if site.find(name) else phrase("Placed {product}")
            centre = base + np.array([0, 0, CENTRE_ABOVE_BASE])
            self.arrange({name: centre}, what=what.format(product=_as_known(site, name)))

    def arrange(
        self,
        centres: Mapping[str, Sequence[float] | Array],
        visitor: Sequence[float] | None = None,
        table_height: float | None = None,
        remove: Sequence[str] = (),
        what: str = ARRANGED,
    ) -> None:
        """Places or moves products, takes others off the display, and moves the visitors' mark, all as one change."""
        with self.file.editing() as document:
            site, placed = self.file.site, {name_key(name) for name in centres}
            off_display = [key for key in site.off_display if key not in placed]
            for thing in filter(None, (site.find(name) for name in remove if name_key(name) not in placed)):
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
                self.arrange({}, remove=[name], what=phrase(f"Removed {thing.name}"))

    def set_visitor(self, place: list[float]) -> None:
        self.arrange({}, place, what=phrase("Changed where visitors stand"))

    def set_groups(self, groups: Mapping[str, Sequence[str]]) -> None:
        """Replaces all the groups that the site file names. Each has its products' names."""
        with self.file.editing() as document:
            document.set("groups", {name: list(members) for name, members in groups.items() if members} or None)
            self.file.save(document, phrase("Changed the groups"))

    def change_settings(self, settings: dict[str, Any]) -> None:
        """Sets keys of the site file that are among `SETTINGS`. None brings back a key's default."""
        with self.file.editing() as document:
            for key, value in settings.items():
                document.set(key, value)
            catalogue = self.file.site.catalogue
            if "language" in settings and catalogue.encoding and not catalogue.may_be_garbled:
                document.set("encoding", catalogue.encoding)  # which the old language may have been the clue to
            self.file.save(document, phrase(f"Changed {', '.join(SETTINGS[key] for key in settings)}"))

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
            self.arrange(centres, moved(site.visitor), what=phrase("Realigned the display"))

    def inspect_catalogue(self, name: str, content: bytes, reading: Reading) -> Catalogue:
        """The list as this site would read it, even if its columns are not known. Nothing is saved."""
        with self.file.editing() as document:
            uploads = Uploads(self.file, document)
            _, read = uploads.read_list(name, content, reading)
            if not (missing := read.columns.missing):
                return read
            # A meaning whose column has gone is looked for afresh.
            kept = {heading: meaning for heading, meaning in self.file.site.columns.items() if heading not in missing}
            _, read = uploads.read_list(name, content, replace(reading, columns=kept))
            return replace(read, columns=replace(read.columns, missing=missing))

    def replace_catalogue(
        self, name: str, content: bytes, reading: Reading | None = None, preview: bool = False
    ) -> Site:
        """Gives the site with this catalogue, and with the positions that it gives. A `preview` saves nothing."""
        with self.file.editing() as document:
            uploads = Uploads(self.file, document)
            uploads.follow_positions(new := uploads.use_list(name, content, reading or Reading()))
            if preview:
                return self.file.try_out(document.content())
            self.file.save(document, phrase(f"Loaded {new.path.name}"))
            return self.file.site

    def load_files(self, files: list[Upload], reading: Reading | None = None, preview: bool = False) -> Loaded:
        """Takes a list, behaviours and pictures as one change, or none of them. Nothing on display moves."""
        with self.file.editing() as document:
            unchanged = document.content()
            loaded = Uploads(self.file, document).load(files, reading or Reading())
            loaded.changed = document.content() != unchanged
            if loaded.changed and preview:
                loaded.after = self.file.try_out(document.content())
            elif loaded.changed:
                used = [name for name, _ in files if name not in loaded.unmatched]
                name = used[0]
                self.file.save(
                    document, phrase(f"Loaded {name}") if len(used) == 1 else phrase(f"Loaded {len(used)} files")
                )
                loaded.after = self.file.site
            return loaded

    def set_picture(self, name: str, content: bytes, product: str | None = None) -> list[str]:
        """Gives a picture to a product, or else to those that are named, or name their picture, as the file is.

        Returns the products that got it.
        """
        with self.file.editing() as document:
            uploads = Uploads(self.file, document)
            products = [product] if product else uploads.pictured_by(self.file.site.catalogue).get(stem(name))
            if not products:
                raise UserError(f"No product is named like {name}. Rename it, or choose it beside its product.")
            document.set_pictures(dict.fromkeys(products, uploads.keep_picture(name, BytesIO(content))))
            self.file.save(document, phrase(f"Changed the picture of {products[0]}"))
            return products

    def set_logo(self, name: str, content: bytes | None) -> None:
        with self.file.editing() as document:
            logo = None if content is None else Uploads(self.file, document).keep_picture(name, BytesIO(content))
            document.set("logo", logo)
            self.file.save(document, phrase("Changed the logo") if logo else phrase("Removed the logo"))


def _as_known(site: Site, name: str) -> str:
    """However the name was typed, the product keeps its spelling, and so its history."""
    known = site.find(name) or site.catalogue.find(name)
    return known.name if known else name


def _to_the_millimetre(metres: Sequence[float] | Array) -> list[float]:
    return [round(float(value), 3) for value in metres]
