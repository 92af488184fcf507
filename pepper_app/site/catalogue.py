"""Reads the catalogue, which is a shop's product list."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path

from pepper_app.errors import UserError
from pepper_app.site.setting import REACH, Setting, inside
from pepper_app.site.spreadsheet import Row, read_rows

LARGEST_MB, MOST_PRODUCTS = 10, 20_000
IMAGES = (".gif", ".jpeg", ".jpg", ".png", ".webp")


@dataclass(frozen=True)
class Product:
    name: str
    price: str = ""  # as the shop writes it
    description: str = ""
    image: Path | None = None


@dataclass(frozen=True)
class Listing:
    """One row of the catalogue. Most products are not on display, so a row is checked only once it is placed."""

    path: Path
    line: int
    row: Row
    rival: int | None = None  # the line of a different row with the same name

    @property
    def name(self) -> str:
        return self.row["name"]

    def product(self, folder: Path) -> Product:
        if self.rival:
            raise UserError(
                f"{self.path}, lines {self.line} and {self.rival}: two products are named '{self.name}'. Rename one."
            )
        image = inside(folder, self.row.get("image", ""))
        shown = image if image and image.suffix.lower() in IMAGES else None
        return Product(self.name, self.row.get("price", ""), self.row.get("description", ""), shown)

    def position(self) -> list[float] | None:
        if not any(self.row.get(axis) for axis in "xyz"):
            return None
        cells = (Setting.of(self.row.get(axis, ""), self.path, axis, self.line) for axis in "xyz")
        return [cell.number(*span, "metres") for cell, span in zip(cells, (REACH, REACH, (0, 3)), strict=True)]


def read_catalogue(path: Path) -> dict[str, Listing]:
    """The catalogue's rows, by their case-folded names."""
    rows = read_rows(path, "name", LARGEST_MB)
    if len(rows) > MOST_PRODUCTS:
        raise UserError(f"{path} has {len(rows)} products. List {MOST_PRODUCTS} at most.")
    listings: dict[str, Listing] = {}
    for line, row in rows:
        if not row.get("name"):
            raise UserError(f"{path}, line {line}: a product has no name. Name it, or remove the row.")
        row["name"] = unicodedata.normalize("NFC", row["name"])
        first = listings.setdefault(row["name"].casefold(), Listing(path, line, row))
        if first.row != row:
            placed = row if any(row.get(axis) for axis in "xyz") else first.row
            listings[row["name"].casefold()] = Listing(path, first.line, placed, rival=line)
    return listings
