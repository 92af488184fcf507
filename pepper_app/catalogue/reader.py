"""Reads the catalogue, which is a shop's product list as its own system or Excel saved it."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import date
from functools import lru_cache
from hashlib import sha256
from itertools import islice
from pathlib import Path

from pepper_app.catalogue.columns import recognise
from pepper_app.catalogue.listing import Listing, with_variants
from pepper_app.catalogue.prices import amount
from pepper_app.catalogue.spreadsheet import SUMMARY_ROWS, read_table, refuse_repeats
from pepper_app.errors import UserError
from pepper_app.text import field_name, plain_name

LARGEST_MB, MOST_ROWS = 10, 20_000
SHOWN = ("name", "price", "sale_price", "old_price", "description", "summary", "image", "variant", "x", "y", "z")
SPOKEN = ("price", "description", "summary")
# As Excel and pandas write one, in any language: #N/A, #DIV/0!, #NOM?, #¡VALOR!, #NV, NaN.
FAILED_FORMULA = re.compile(r"#(?:N/?[ADV]|[¡¿]?[A-ZÜ/0]+[!?])|NaN|nan")


@dataclass(frozen=True)
class Catalogue:
    listings: dict[str, Listing] = field(default_factory=dict)  # by case-folded name
    sums: dict[str, Listing] = field(default_factory=dict)  # rows that look like a total, and are left out
    headings: dict[str, str] = field(default_factory=dict)  # every column's, by `field_name`
    understood: dict[str, list[str]] = field(default_factory=dict)  # the headings that were taken for each meaning

    def keeping(self, names: Collection[str]) -> "Catalogue":
        """A row that a site places by name is a product, however much it looks like a total."""
        kept = {name: row for name, row in self.sums.items() if name in names}
        sums = {name: row for name, row in self.sums.items() if name not in kept}
        return replace(self, listings=kept | self.listings, sums=sums)


def read_catalogue(path: Path, code_page: str) -> Catalogue:
    with path.open("rb") as file:
        return _read(path, code_page, date.today(), sha256(file.read(LARGEST_MB * 1_000_000 + 1)).digest())


@lru_cache(2)  # every change to the site reads it again, and a long list takes the robot seconds
def _read(path: Path, code_page: str, today: date, _checksum: bytes) -> Catalogue:
    if not (table := read_table(path, LARGEST_MB, _fit_as_header, code_page)):
        raise UserError(f"{path} has no column 'name', or another such as 'Title'. Add a header row with it.")
    columns, fields = recognise(table.header), [field_name(heading) for heading in table.header]
    refuse_repeats((fields[number] for meaning in SHOWN for number in columns.get(meaning, ())), path)
    for meaning in ("name", "price"):  # a blank in one must not be filled from a column that means something else
        columns[meaning] = columns.get(meaning, [])[:1]
    lines = list(islice(table.rows, MOST_ROWS + 1))
    if len(lines) > MOST_ROWS:
        raise UserError(f"{path} has too many rows. List {MOST_ROWS} at most, such as one department's products.")
    rows = [_Row(path, line, cells, columns) for line, cells in lines]
    products, sums = _apart_from_sums([row.listing(fields, today) for row in rows if not row.get("store_view")])
    return Catalogue(
        _by_name(with_variants(products)),
        _by_name(sums),
        {name: heading for name, heading in zip(fields, table.header, strict=True) if name},
        {meaning: [table.header[number] for number in columns[meaning]] for meaning in SHOWN if columns.get(meaning)},
    )


def _fit_as_header(cells: list[str]) -> int:
    columns = recognise(cells)
    return len(columns) if "name" in columns else 0


@dataclass(frozen=True)
class _Row:
    path: Path
    line: int
    cells: list[str]
    columns: dict[str, list[int]]

    def all(self, meaning: str) -> list[str]:
        cells = (self.cells[at] for at in self.columns.get(meaning, ()) if at < len(self.cells))
        return [cell for cell in cells if cell and not (meaning in SPOKEN and FAILED_FORMULA.fullmatch(cell))]

    def get(self, meaning: str) -> str:
        return next(iter(self.all(meaning)), "")

    def listing(self, fields: list[str], today: date) -> Listing:
        name, variant = plain_name(self.get("name")), " / ".join(self.all("variant"))
        return Listing(
            self.path,
            self.line,
            name,
            *self._prices(today),
            self.get("description") or self.get("summary"),
            self.get("image"),
            (self.get("x"), self.get("y"), self.get("z")),
            {name: cell for name, cell in zip(fields, self.cells, strict=False) if cell},
            variant,
            self.get("handle") or (name if variant else ""),
            self.get("parent"),
            (*self.all("sku"), *(f"id:{number}" for number in self.all("id"))),
            self.get("sku"),
            field_name(self.get("stock")) not in ("0", "no", "false", "out_of_stock"),
        )

    def _prices(self, today: date) -> tuple[str, str]:
        """Today's price, and the usual one if that is higher. Some systems write 0 for no sale."""
        price, usual, sale = self.get("price"), self.get("old_price"), self.get("sale_price")
        if amount(sale) > 0 and self._day("sale_starts", today) <= today <= self._day("sale_ends", today):
            price, usual = sale, price
        return price, usual if amount(usual) > amount(price) else ""

    def _day(self, meaning: str, default: date) -> date:
        text = self.get(meaning)
        try:
            return date.fromisoformat(text[:10]) if text else default
        except ValueError as error:  # 03/04/2027 is March to some shops, and April to others
            mend = "Write it as 2027-03-31, or save the list as .xlsx."
            raise UserError(f"{self.path}, line {self.line}: a sale has the date '{text}'. {mend}") from error


def _apart_from_sums(rows: list[Listing]) -> tuple[list[Listing], list[Listing]]:
    """A row named Total is a product, unless it has only numbers and its price could be the sum of those above it."""
    products, sums, above = [], [], 0.0
    for row in rows:
        price = amount(row.price)
        words = (cell for cell in row.cells.values() if cell not in (row.name, row.price) and math.isnan(amount(cell)))
        if row.name.lower() in SUMMARY_ROWS and not (any(words) or row.description or price < above - 0.01):
            sums.append(row)
            above = 0
        else:
            products.append(row)
            above += price if price > 0 else 0
    return products, sums


def _by_name(rows: list[Listing]) -> dict[str, Listing]:
    listings: dict[str, Listing] = {}
    for row in rows:
        first = listings.setdefault(key := row.name.casefold(), row)
        if first.cells != row.cells:
            listings[key] = replace(row if any(row.place) else first, line=first.line, rival=row.line)
    return listings
