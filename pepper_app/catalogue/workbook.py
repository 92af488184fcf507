"""Reads an Excel workbook's cells as text, much as Excel shows them."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

import openpyxl

from pepper_app.catalogue.spreadsheet import Lines
from pepper_app.errors import UserError

LARGEST_UNPACKED_MB, MOST_SHEETS = 60, 20
CURRENCY = re.compile(r'\[\$([^\]-]*)[^\]]*\]|"([^"]*)"|([€£$¥])')  # in a number format; [$-409] is only a locale
ESCAPED_CONTROL = re.compile(r"_x00[01][0-9A-F]_")

warnings.filterwarnings("ignore", module="openpyxl")  # they are about styles and features that only saving needs


def sheets(content: bytes, path: Path) -> list[Callable[[], Lines]]:
    """A reader for each sheet that is not hidden."""
    with _reading(path):
        unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist())
    if unpacked > LARGEST_UNPACKED_MB * 1_000_000:
        raise UserError(f"{path} holds over {LARGEST_UNPACKED_MB} MB. Keep the rows and columns that you need.")
    with _reading(path):
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    return [partial(_lines, sheet, path) for sheet in visible[:MOST_SHEETS]]


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl passes on whatever its ZIP and XML readers raise
        raise UserError(f"{path} cannot be read as an .xlsx workbook. Save it again as .xlsx, or as CSV.") from error


def _lines(sheet: Any, path: Path) -> Lines:
    sheet.reset_dimensions()  # some programs write a wrong size
    with _reading(path):
        for line, row in enumerate(sheet.iter_rows(), 1):
            if any(cell.value is not None for cell in row):
                yield line, [_shown(cell.value, cell.number_format or "") for cell in row]


def _shown(value: object, number_format: str) -> str:
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else ESCAPED_CONTROL.sub(" ", str(value))
    positive = number_format.partition(";")[0]
    if "%" in positive:
        return f"{100 * value:.10g}%"
    decimals = re.search(r"0\.(0+)", positive)
    number = f"{value:.{len(decimals[1])}f}" if decimals else f"{value:.15g}"
    for sign in CURRENCY.finditer(positive):
        if symbol := "".join(filter(None, sign.groups())).strip():
            # The file does not say which decimal mark its reader sees. Where the sign follows, it is a comma.
            follows = "0" in positive[: sign.start()]
            return f"{number.replace('.', ',')} {symbol}" if follows else f"{symbol}{number}"
    return number
