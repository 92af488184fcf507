"""What uploaded files change in a site file: a product list, pictures and behaviours."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import IO

from pepper_app.catalogue.columns import UNUSED, understand
from pepper_app.catalogue.listing import Listing
from pepper_app.catalogue.reader import LARGEST_MB, Catalogue, read_catalogue
from pepper_app.errors import UserError
from pepper_app.languages import LANGUAGES
from pepper_app.site.display import listed_position, placed_objects
from pepper_app.site.document import Document
from pepper_app.site.model import Site
from pepper_app.site.pictures import file_name, shrunk
from pepper_app.site.setting import LARGEST_BYTES
from pepper_app.site.site_file import SiteFile
from pepper_app.text import name_key, tidy

LISTS, BEHAVIOURS = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods"), (".yaml", ".yml")

Upload = tuple[str, IO[bytes]]  # a file's name, and the file


@dataclass(frozen=True)
class Reading:
    """What staff say of a list. What they leave out stays as the site has it."""

    columns: dict[str, str] | None = None  # meanings, by heading
    encoding: str | None = None


@dataclass
class Loaded:
    """What a batch of files changes."""

    before: Site
    after: Site
    changed: bool = False
    has_list: bool = False
    behaviours: list[str] = field(default_factory=list)
    pictures: list[str] = field(default_factory=list)  # by product
    unmatched: list[str] = field(default_factory=list)  # pictures that no product takes


class Uploads:
    """Stores files, and makes one `document` name them. Use it within `SiteFile.editing`."""

    def __init__(self, file: SiteFile, document: Document) -> None:
        self._file, self._document, self._site = file, document, file.site

    def read_list(self, name: str, content: bytes, reading: Reading) -> tuple[str, Catalogue]:
        """The list's path from the site's folder, and the list as this site would read it."""
        site, present = self._site, self._site.catalogue.path
        is_in_use = "catalogue" in site.files and present.is_file() and present.read_bytes() == content
        path = site.files["catalogue"] if is_in_use else self._file.history.keep_upload(name, content)
        choice = site.columns if reading.columns is None else reading.columns
        encoding, code_page = reading.encoding or site.encoding, LANGUAGES[site.language].code_page
        found = present if is_in_use else self._file.folder / path
        return path, read_catalogue(found, choice, encoding, code_page, [thing.name for thing in site.objects])

    def use_list(self, name: str, content: bytes, reading: Reading) -> Catalogue:
        path, new = self.read_list(name, content, reading)
        for heading in new.columns.missing:
            mend = "Choose the list on the staff page, and say which column is which."
            raise UserError(f"{new.path.name} has no column '{heading}', which was chosen for this site. {mend}")
        self._document.set("catalogue", path)
        if reading.columns is not None and reading.columns != self._site.columns:
            self._document.set("columns", None if _goes_without_saying(reading.columns, new) else reading.columns)
        if new.encoding not in (None, self._site.encoding) and not new.may_be_garbled:
            self._document.set("encoding", new.encoding)
        return new

    def follow_positions(self, new: Catalogue) -> None:
        """A product that the list no longer has leaves the display, and one whose position it changes goes there."""
        placed_objects([], new, self._site.off_display)  # a faulty position is refused, even where it is overridden
        was = self._site.catalogue
        moved = {key for key in new.listings if listed_position(new, key) != listed_position(was, key)}
        dropped = was.listings.keys() - new.listings.keys() - new.sums.keys()
        for thing in self._site.objects:
            key = name_key(thing.name)
            if key in dropped or (key in moved and listed_position(new, key)):
                self._document.remove_object(thing.name)
            elif key in moved:  # the new list has no position for it, so it stays where it is
                self._document.set_object(thing.name, list(thing.position), None)
        self._document.set("off_display", [key for key in self._site.off_display if key not in moved | dropped] or None)

    def keep_positions(self, new: Catalogue) -> None:
        """Whatever the list says, nothing on display moves or leaves, and nothing joins it."""
        site = self._site
        for thing in site.objects:
            listing, was = new.find(thing.name), site.catalogue.find(thing.name)
            if _place(listing) != _place(was):
                self._document.set_object(thing.name, list(thing.position), listed_position(new, thing.name))
        known = {*site.off_display, *(name_key(thing.name) for thing in site.objects)}
        if joining := [key for key, listing in new.listings.items() if _place(listing) and key not in known]:
            self._document.set("off_display", [*site.off_display, *joining])

    def keep_picture(self, name: str, file: IO[bytes]) -> str:
        try:
            content, kind = shrunk(file)
        except UserError as error:
            raise UserError(f"{name} cannot be used. {error}") from error
        return self._file.history.keep_upload(f"{PurePath(name).stem}.{kind}", content)

    def pictured_by(self, catalogue: Catalogue) -> dict[str, list[str]]:
        """By a file's `stem`: the products whose rows name it, or else the one that is named like it."""
        names = (*(one.name for one in catalogue.listings.values()), *self._site.products)
        by_row: dict[str, list[str]] = defaultdict(list)
        for listing in catalogue.listings.values():
            if listing.image:
                by_row[stem(file_name(listing.image))].append(listing.name)
        return {name_key(name): [name] for name in names} | by_row

    def load(self, files: list[Upload], reading: Reading) -> Loaded:
        """Takes each file for what its ending says it is."""
        loaded, catalogue = Loaded(self._site, self._site), self._site.catalogue
        lists, behaviours = ([one for one in files if one[0].lower().endswith(kind)] for kind in (LISTS, BEHAVIOURS))
        if len(lists) > 1:
            raise UserError(f"Both {lists[0][0]} and {lists[1][0]} are product lists. Send one.")
        for name, file in lists:
            catalogue, loaded.has_list = self.use_list(name, file.read(LARGEST_MB * 10**6 + 1), reading), True
            self.keep_positions(catalogue)
        loaded.behaviours = self._use_behaviours(behaviours)
        pictures: dict[str, str] = {}
        pictured_by = self.pictured_by(catalogue)
        for name, file in (one for one in files if not one[0].lower().endswith(LISTS + BEHAVIOURS)):
            if products := pictured_by.get(stem(name)):
                pictures |= dict.fromkeys(products, self.keep_picture(name, file))
            else:
                loaded.unmatched.append(name)
        loaded.pictures = [name for name, path in pictures.items() if self._site.pictures.get(name_key(name)) != path]
        self._document.set_pictures({name: pictures[name] for name in loaded.pictures})
        return loaded

    def _use_behaviours(self, files: Iterable[Upload]) -> list[str]:
        """Each replaces the behaviour of its name, whether that is shipped or the site's own, or else is added."""
        paths, changed = list(self._site.behaviour_files), []
        for name, file in files:
            path = self._file.history.keep_upload(name, file.read(LARGEST_BYTES + 1))
            if path not in paths:
                at = next((at for at, old in enumerate(paths) if stem(old) == stem(path)), len(paths))
                paths[at : at + 1] = [path]
                changed.append(name)
        if changed:
            self._document.set("behaviours", paths)
        return changed


def stem(file: str) -> str:
    return name_key(tidy(PurePath(file).stem))


def _place(listing: Listing | None) -> tuple[str, ...]:
    return listing.place if listing and any(listing.place) else ()


def _goes_without_saying(choice: dict[str, str], catalogue: Catalogue) -> bool:
    """Whether the headings leave no doubt, and say the same. Such a site goes on taking any list that is as plain."""
    unaided = understand(catalogue.columns.header, {})
    return unaided.used == catalogue.columns.used and UNUSED not in choice.values()
