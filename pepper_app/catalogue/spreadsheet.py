"""Reads and writes tables, in the forms that spreadsheets use."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from pepper_app.catalogue.workbook import sheets
from pepper_app.errors import UserError
from pepper_app.text import decode, tidy

Row = dict[str, str]
Lines = Iterator[tuple[int, list[str]]]  # the cells of each row that is not empty, after its line number

SUMMARY_ROWS = ("total", "totals", "subtotal", "grand total", "合計", "小計")
MOST_COLUMNS = 1000
HEADER_WITHIN = 100  # rows
ZIP, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: Lines
    separator: str  # empty for a workbook


def read_table(path: Path, largest_mb: int, fit: Callable[[list[str]], int], code_page: str = "cp1252") -> Table | None:
    """Reads a CSV file or a workbook. Its header is the early row that has the best `fit`, if any is above 0."""
    if path.stat().st_size > largest_mb * 1_000_000:
        raise UserError(f"{path} is over {largest_mb} MB. Check that it is the right file.")
    readings = _readings(path, code_page)
    candidates = []
    for index, (_, reading) in enumerate(readings):
        with suppress(csv.Error):  # quotes make no sense under the wrong separator
            for line, cells in islice(reading(), HEADER_WITHIN):
                # Among equals, the right separator is the one that finds the most columns.
                if score := fit([cell and tidy(cell) for cell in cells[:MOST_COLUMNS]]):
                    candidates.append((score, -line, len(cells), -index))
    if not candidates:
        return None
    _, line, _, index = max(candidates)
    separator, reading = readings[-index]
    rows = _checked(((at, cells) for at, cells in reading() if at >= -line), path)
    return Table(next(rows)[1], rows, separator)


def read_rows(path: Path, key: str, largest_mb: int) -> list[tuple[int, Row]]:
    """Each row that is not empty, with its line. The header is the first row with the cell `key`, in any case."""
    if not (table := read_table(path, largest_mb, lambda cells: key in _names(cells))):
        raise UserError(f"{path} has no column '{key}'. Add a header row with it.")
    header = _names(table.header)
    refuse_repeats(header, path)
    rows = []
    for line, cells in table.rows:
        if any(cells[len(header) :]):
            mend = "Put quotes around values that hold the separator, such as decimal commas."
            raise UserError(f"{path}, line {line}: more values than the header has columns. {mend}")
        rows.append((line, dict(zip(header, cells, strict=False))))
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


def _readings(path: Path, code_page: str) -> list[tuple[str, Callable[[], Lines]]]:
    """Each way to read the file as a table: by sheet, or by separator."""
    content = path.read_bytes()
    if content.startswith((ZIP, XLS)):
        return [("", sheet.__iter__) for sheet in sheets(content, path)]
    if "\0" in (text := decode(content, code_page)):
        raise UserError(f"{path} is neither text nor a workbook. Save it as .xlsx, or as CSV UTF-8.")
    lines = io.StringIO(text, None).readlines()
    return [(separator, partial(_split, lines, separator)) for separator in ",;\t"]


def _split(lines: list[str], separator: str) -> Lines:
    """A line whose quotes break the rules of CSV, as in `"Best" mug`, is read alone, and so costs no other line."""
    start = wasted = 0
    while start < len(lines):
        first = start
        rest = (lines[number] for number in range(first, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                start = first + reader.line_num
                if any(cells):
                    yield start, cells
        except csv.Error:
            wasted += first + reader.line_num - start
            if wasted > 10 * len(lines) or len(lines[start]) > csv.field_size_limit():
                raise
            start += 1
            yield start, _split_loosely(lines[start - 1].rstrip("\n"), separator)


def _split_loosely(line: str, separator: str) -> list[str]:
    quoted = rf' *"((?>\\"|(?!{separator} *").)*?)" *(?={separator}|$)'
    cells = re.findall(rf"(?:^|{separator})(?:{quoted}|([^{separator}]*))", f" {line}")
    return [bare or re.sub(r'["\\]"', '"', inside) for inside, bare in cells]


def _checked(lines: Lines, path: Path) -> Lines:
    """The header and then each row, tidied. Where the header is repeated, as on a printed page, it is left out."""
    header: list[str] = []
    try:
        for line, cells in lines:
            if any(cells[MOST_COLUMNS:]):
                raise UserError(f"{path}, line {line}: over {MOST_COLUMNS} columns. Keep the ones that you need.")
            cells = [cell and tidy(cell) for cell in cells[:MOST_COLUMNS]]
            if any(cells) and (_names(cells[:1]) != header[:1] or _names(cells) != header):
                yield line, cells
            header = header or _names(cells)
    except csv.Error as error:
        raise UserError(f"{path} is not a table ({error}). Look for a quote that is not closed.") from error
