"""Reads the catalogue, which is a shop's product list as its own system or a spreadsheet saved it."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from hashlib import sha256
from pathlib import Path

from pepper_app.catalogue.columns import Columns, fit_as_header, understand
from pepper_app.catalogue.dates import ORDERS, possible_orders
from pepper_app.catalogue.encoding import WESTERN, is_unicode, likely_encoding
from pepper_app.catalogue.listing import Listing, listings_of
from pepper_app.catalogue.money import decimal_marks, rough_amount
from pepper_app.catalogue.row import Row
from pepper_app.catalogue.spreadsheet import SUMMARY_ROWS, XLS, ZIP, Table, read_table, refuse_repeats
from pepper_app.errors import UserError
from pepper_app.text import field_name, name_key

LARGEST_MB, MOST_ROWS, MOST_CELLS = 10, 20_000, 4_000_000
MOST_ROWS_NAMED = 5  # in warnings
SHOWN = ("name", "price", "sale_price", "old_price", "description", "summary", "image", "x", "y", "z")


@dataclass(frozen=True)
class Catalogue:
    path: Path = Path()
    checksum: str = ""
    encoding: str | None = None  # the code page that it was read in, if it needed one
    columns: Columns = field(default_factory=lambda: understand([], {}))
    rows: list[Row] = field(default_factory=list)
    listings: dict[str, Listing] = field(default_factory=dict)  # by `name_key`
    sums: dict[str, Listing] = field(default_factory=dict)  # rows that look like a total, and are left out
    doubted: tuple[int, ...] = ()  # columns of unknown meaning that keep some row from having a price
    doubts: tuple[str, ...] = ()
    decimal_marks: frozenset[str] = frozenset()
    date_orders: tuple[str, ...] = ORDERS
    hides_formats: bool = False  # so that 20% reads as 0.2
    may_be_garbled: bool = False

    @property
    def headings(self) -> dict[str, str]:
        """Every column's, by `field_name`."""
        return {field_name(heading): heading for heading in self.columns.header if field_name(heading)}

    @property
    def understood(self) -> dict[str, list[str]]:
        """The headings that were taken for each meaning."""
        return {meaning: [self.columns.header[n] for n in numbers] for meaning, numbers in self.columns.used.items()}

    def find(self, name: str) -> Listing | None:
        return self.listings.get(name_key(name))


def read_catalogue(
    path: Path, choice: Mapping[str, str], encoding: str | None, code_page: str, placed: Collection[str]
) -> Catalogue:
    """`choice` and `encoding` are what staff have said of it, and `placed` the names that the site file places.

    It has no listings if no column is known to hold the names.
    """
    with path.open("rb") as file:
        content = file.read(LARGEST_MB * 1_000_000 + 1)
    doubts = []
    if content.startswith((ZIP, XLS)) or is_unicode(content):
        encoding = None
    elif not (encoding := encoding or likely_encoding(content, code_page, placed)):
        encoding = WESTERN
        doubts.append(
            f"{path.name} may be garbled, as its encoding is not UTF-8 or Western European. "
            "Choose it with the list's columns, or save the list as CSV UTF-8."
        )
    read = _read(path, tuple(choice.items()), encoding, sha256(content).hexdigest()[:12], content[:4])
    # A row that a site places by name is a product, however much it looks like a total.
    kept = {key: read.sums[key] for key in map(name_key, placed) if key in read.sums}
    sums = {key: row for key, row in read.sums.items() if key not in kept}
    return replace(
        read, listings=kept | read.listings, sums=sums, doubts=(*doubts, *read.doubts), may_be_garbled=bool(doubts)
    )


@lru_cache(2)  # every change to the site reads it again, and a long list takes the robot seconds
def _read(
    path: Path, choice: tuple[tuple[str, str], ...], encoding: str | None, checksum: str, start: bytes
) -> Catalogue:
    if not (table := read_table(path, LARGEST_MB, partial(fit_as_header, choice=dict(choice)), encoding or WESTERN)):
        raise UserError(f"{path} has no column 'name', or another such as 'Title'. Add a header row with it.")
    columns = understand(table.header, dict(choice))
    shown = {field_name(table.header[number]) for meaning in SHOWN for number in columns.used.get(meaning, ())}
    refuse_repeats((name for name in map(field_name, table.header) if name in shown), path)
    rows = [row for row in _rows(table, columns, path) if not row.get("store_view")]
    products, sums = _apart_from_sums(rows)
    listings, nameless = listings_of(products)
    on_sale = [row for row in rows if row.has_sale]
    doubted = tuple(
        number
        for number in sorted({*columns.rivals, *columns.unexplained})
        if any(row.casts_doubt(number) for row in (rows if number in columns.rivals else on_sale))
    )
    prices = {row.get(meaning) for meaning in ("price", "sale_price", "old_price") for row in rows}
    return Catalogue(
        path,
        checksum,
        encoding,
        columns,
        rows,
        listings,
        listings_of(sums)[0],
        doubted,
        tuple(_doubts(path.name, columns, rows, nameless)),
        decimal_marks(prices) | ({"."} if start in (ZIP, XLS) else set()),  # a workbook's numbers come with a point
        possible_orders(date for row in on_sale for date in row.sale_dates),
        start == XLS,
    )


def _rows(table: Table, columns: Columns, path: Path) -> Iterator[Row]:
    lines, size = [], 0
    for line, cells in table.rows:
        lines.append((line, cells))
        if len(lines) > MOST_ROWS:
            raise UserError(f"{path} has too many rows. List {MOST_ROWS} at most, such as one department's products.")
        if (size := size + len(cells)) > MOST_CELLS:
            raise UserError(f"{path} has over {MOST_CELLS:,} cells. Keep the rows and columns that you need.")
    widths = Counter(len(cells) for _, cells in lines[1:] or [(0, [])])
    usual_width = max(len(table.header), widths.most_common(1)[0][0] if len(lines) > 2 else 0)
    for line, cells in lines:
        row = Row(line, cells, columns)
        is_split = table.separator == "," and _has_split_price(row, usual_width)
        if is_split or (table.separator and any(cells[len(table.header) :])):
            # Only the name is kept, which is most often before the stray separator.
            name = [cell if number in columns.used.get("name", ()) else "" for number, cell in enumerate(cells)]
            row = Row(line, name, columns, is_shifted=True)
        yield row


def _has_split_price(row: Row, usual_width: int) -> bool:
    """4,50 without quotes makes two values, and an empty one at the row's end can hide that."""
    for number in (*row.columns.used.get("price", ()), *row.columns.used.get("sale_price", ())):
        has_moved = len(row.cells) > usual_width or number + 1 in row.columns.used.get("description", ())
        if has_moved and re.fullmatch(r"\D{0,4}\d+,\d{1,3}(?:\.\d\d)? ?\W?", ",".join(row.cells[number : number + 2])):
            return True
    return False


def _apart_from_sums(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """A row named Total is a product, unless it has only numbers and its price could be the sum of those above it."""
    if not any(row.get("name").lower() in SUMMARY_ROWS for row in rows):
        return rows, []
    products, sums, above = [], [], 0.0
    for row in rows:
        name, price = row.get("name"), rough_amount(row.get("price"))
        words = (
            cell for cell in row.cells if cell not in ("", name, row.get("price")) and math.isnan(rough_amount(cell))
        )
        if name.lower() in SUMMARY_ROWS and not (any(words) or row.get("description") or price < above - 0.01):
            sums.append(row)
            above = 0
        else:
            products.append(row)
            above += price if price > 0 else 0
    return products, sums


def _doubts(file: str, columns: Columns, rows: list[Row], nameless: list[Row]) -> Iterator[str]:
    if not rows:
        yield f"{file} has no products, so Pepper knows no prices. Export it again."
    for heading in columns.missing:
        yield f"{file} no longer has the column '{heading}'. Choose its columns again, under Products."
    mend = "Say which column is which under Products, or in the site's `columns`."
    if maybe_prices := [f"'{columns.header[number]}'" for number in columns.maybe_prices]:
        yield f"Pepper gives no prices, as it is not sure that customers pay those in {', '.join(maybe_prices)}. {mend}"
    for number in columns.guesses:
        if number not in columns.maybe_prices and any(row.cell(number) for row in rows):
            yield f"The column '{columns.header[number]}' of {file} is not used, as its meaning is a guess. {mend}"
    for row in [row for row in rows if row.is_shifted][:MOST_ROWS_NAMED]:
        yield (
            f"{file}, line {row.line}: more values than the header has columns, so only the name is used. "
            "Put quotes around values that hold the separator, such as decimal commas."
        )
    for row in [row for row in nameless if row.get("price") or any(row.place)][:MOST_ROWS_NAMED]:
        yield f"{file}, line {row.line}: a product has no name, and is left out. Name it, or remove the row."
