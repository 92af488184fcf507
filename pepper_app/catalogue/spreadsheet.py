"""Reads and writes tables, in the forms that spreadsheets use."""

import csv
import io
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from pepper_app.errors import UserError
from pepper_app.text import decode, tidy

Row = dict[str, str]
Lines = Iterator[tuple[int, list[str]]]  # the cells of each row that is not empty, after its line number

SUMMARY_ROWS = ("total", "totals", "subtotal", "grand total")
MOST_COLUMNS = 1000
HEADER_WITHIN = 100  # rows
ZIP = b"PK\x03\x04"


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: Lines


def read_table(path: Path, largest_mb: int, fit: Callable[[list[str]], int], code_page: str = "cp1252") -> Table | None:
    """Reads a CSV file or an Excel workbook. Its header is the early row that has the best `fit`, if any is above 0."""
    if path.stat().st_size > largest_mb * 1_000_000:
        raise UserError(f"{path} is over {largest_mb} MB. Check that it is the right file.")
    readings = _readings(path, code_page)
    candidates = []
    for index, reading in enumerate(readings):
        with suppress(csv.Error):  # quotes make no sense under the wrong separator
            for line, cells in islice(reading(), HEADER_WITHIN):
                # Among equals, the right separator is the one that finds the most columns.
                if score := fit([tidy(cell) for cell in cells[:MOST_COLUMNS]]):
                    candidates.append((score, -line, len(cells), -index))
    if not candidates:
        return None
    _, line, _, index = max(candidates)
    rows = _checked(((at, cells) for at, cells in readings[-index]() if at >= -line), path)
    return Table(next(rows)[1], rows)


def read_rows(path: Path, key: str, largest_mb: int) -> list[tuple[int, Row]]:
    """Each row that is not empty, with its line. The header is the first row with the cell `key`, in any case."""
    if not (table := read_table(path, largest_mb, lambda cells: key in _names(cells))):
        raise UserError(f"{path} has no column '{key}'. Add a header row with it.")
    header = _names(table.header)
    refuse_repeats(header, path)
    rows = ((line, dict(zip(header, cells, strict=False))) for line, cells in table.rows)
    return [(line, row) for line, row in rows if row.get(key, "").lower() not in SUMMARY_ROWS]


def refuse_repeats(columns: Iterable[str], path: Path) -> None:
    for name, count in Counter(columns).items():
        if name and count > 1:
            raise UserError(f"{path} has two columns named '{name}'. Rename one.")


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


def _readings(path: Path, code_page: str) -> list[Callable[[], Lines]]:
    """Each way to read the file as a table: by sheet, or by separator."""
    content = path.read_bytes()
    if content.startswith(ZIP):
        from pepper_app.catalogue.workbook import sheets  # openpyxl takes the robot seconds to import

        return sheets(content, path)
    if "\0" in (text := decode(content, code_page)):
        raise UserError(f"{path} is neither text nor an .xlsx workbook. Save it as .xlsx, or as CSV UTF-8.")

    def split_at(separator: str) -> Callable[[], Lines]:
        def lines() -> Lines:
            reader = csv.reader(io.StringIO(text, None), delimiter=separator, skipinitialspace=True, strict=True)
            return ((reader.line_num, cells) for cells in filter(any, reader))

        return lines

    return [split_at(separator) for separator in ",;\t"]


def _checked(lines: Lines, path: Path) -> Lines:
    """The header and then each row, tidied. Where the header is repeated, as on a printed page, it is left out."""
    header: list[str] = []
    try:
        for line, cells in lines:
            if any(cells[MOST_COLUMNS:]):
                raise UserError(f"{path}, line {line}: over {MOST_COLUMNS} columns. Keep the ones that you need.")
            cells = [tidy(cell) for cell in cells[:MOST_COLUMNS]]
            if header and any(cells[len(header) :]):
                mend = "Put quotes around values that hold the separator, such as decimal commas."
                raise UserError(f"{path}, line {line}: more values than the header has columns. {mend}")
            if any(cells) and (len(cells) != len(header) or _names(cells) != header):
                yield line, cells
            header = header or _names(cells)
    except csv.Error as error:
        raise UserError(f"{path} is not a table ({error}). Look for a quote that is not closed.") from error
