"""Reads and writes CSV tables, in the forms that spreadsheets use."""

import csv
import io
import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from pepper_app.errors import UserError

Row = dict[str, str]

SUMMARY_ROWS = ("total", "totals", "subtotal", "grand total")


def read_rows(path: Path, key: str, largest_mb: int) -> list[tuple[int, Row]]:
    """Each row that is not empty, with its line. The header is the first row with the cell `key`, in any case."""
    if path.stat().st_size > largest_mb * 1_000_000:
        raise UserError(f"{path} is over {largest_mb} MB. Check that it is the right file.")
    try:
        text = path.read_text("utf-8-sig")
        headers = [found for separator in ",;\t" if (found := _header(text, separator, key))]
        if not headers:
            raise UserError(f"{path} has no column '{key}'. Add a header row with it.")
        # The right separator is the one that finds the most columns.
        header, reader = max(headers, key=lambda found: len(found[0]))
        if twice := [name for name in header if name and header.count(name) > 1]:
            raise UserError(f"{path} has two columns named '{twice[0]}'. Rename one.")
        rows = []
        for line, cells in reader:
            if any(cells[len(header) :]):
                mend = "Put quotes around values that hold the separator, such as decimal commas."
                raise UserError(f"{path}, line {line}: more values than the header has columns. {mend}")
            if any(cells) and _names(cells) != header:
                rows.append((line, dict(zip(header, cells, strict=False))))
        return [(line, row) for line, row in rows if row.get(key, "").lower() not in SUMMARY_ROWS]
    except UnicodeError as error:
        raise UserError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from error
    except csv.Error as error:
        raise UserError(f"{path} is not a table ({error}). Look for a quote that is not closed.") from error


def decimal(text: str) -> float:
    """Reads a number with a decimal point or comma. It gives NaN for anything else."""
    try:
        return float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return math.nan


def as_text(cell: str) -> str:
    """Quotes a cell that starts like a formula, which a spreadsheet would otherwise run."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell


def to_csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return "\N{BYTE ORDER MARK}" + text.getvalue()  # Excel needs it to read UTF-8


def _names(cells: list[str]) -> list[str]:
    return [cell.lower().replace(" ", "_") for cell in cells]


def _header(text: str, separator: str, key: str) -> tuple[list[str], Iterator[tuple[int, list[str]]]] | None:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    rows = ((reader.line_num, [" ".join(cell.split()) for cell in cells]) for cells in reader)
    with suppress(csv.Error):  # quotes make no sense under the wrong separator
        for _, cells in rows:
            if key in (header := _names(cells)):
                return header, rows
    return None
