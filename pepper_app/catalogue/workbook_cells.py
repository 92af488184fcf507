"""The program that workbook.py runs. It reads a workbook, and prints its cells as a spreadsheet shows them, in JSON.

python-calamine gives only values. A price also needs its format, which holds its currency, rounds it, or makes it a
percentage, so that is looked up beside it.
"""

import io
import json
import re
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

MOST_MB, LARGEST_UNPACKED_MB, MOST_SHEETS, MOST_CELLS = 300, 60, 20, 4_000_000
UNREADABLE, TOO_LARGE = 2, 3
BUILT_IN = {"1": "0", "2": "0.00", "3": "0", "4": "0.00", "9": "0%", "10": "0.00%"}
CURRENCY = re.compile(r'\[\$([^\]-]*)[^\]]*\]|"([^"]*)"|([€£$¥円])')  # in a number format; [$-409] is only a locale
NO_DIGITS = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')
ESCAPED_CONTROL = re.compile(r"_x00[01][0-9A-F]_")
ODS_AMOUNT = re.compile(rb'<table:table-cell\b[^<>]*value-type="(?:currency|percentage)"[^<>]*>(?=\s*<text:p)')

Formats = dict[tuple[int, int], str]  # by row and column, from 0


def main() -> None:
    with suppress(ImportError, ValueError, OSError):  # where memory cannot be limited, the other limits still hold
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MB * 10**6,) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        sheets = list(_sheets(sys.stdin.buffer.read()))
    except MemoryError:
        sys.exit(TOO_LARGE)
    except Exception as error:  # calamine, zipfile and the XML parser each have their own
        sys.exit(TOO_LARGE if "limit exceeded" in str(error) else UNREADABLE)
    sys.stdout.buffer.write(json.dumps(sheets, ensure_ascii=False).encode())


def _sheets(content: bytes) -> Iterator[list[tuple[int, list[str]]]]:
    archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
    if archive and sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED_MB * 10**6:
        raise MemoryError
    if archive and "content.xml" in archive.namelist():
        content = _with_amounts_as_text(archive)
    book, cells = CalamineWorkbook.from_filelike(io.BytesIO(content)), 0
    for one in book.sheets_metadata[:MOST_SHEETS]:
        if one.typ == SheetTypeEnum.WorkSheet and one.visible == SheetVisibleEnum.Visible:
            sheet = book.get_sheet_by_name(one.name)
            if sheet.end and (cells := cells + (sheet.end[0] + 1) * (sheet.end[1] + 1)) > MOST_CELLS:
                raise MemoryError
            formats = _formats(archive, one.name) if archive and "xl/styles.xml" in archive.namelist() else {}
            yield [
                (row + 1, [value and _shown(value, formats.get((row, at), "")) for at, value in enumerate(values)])
                for row, values in enumerate(_values(sheet))
                if any(values)
            ]


def _values(sheet: Any) -> Iterator[list[Any]]:
    """Only an empty cell is false."""
    for row in sheet.to_python(skip_empty_area=False, preserve_errors=True):
        yield [value if value or value == "" else str(value).removesuffix(".0") for value in row]


def _with_amounts_as_text(archive: zipfile.ZipFile) -> bytes:
    """An .ods file holds each cell's text as it is shown, which calamine takes from a cell that has no value."""

    def as_text(tag: re.Match[bytes]) -> bytes:
        return re.sub(rb'value-type="\w+"', b'value-type="string"', re.sub(rb'office:value="[^"]*"', b"", tag[0]))

    with zipfile.ZipFile(content := io.BytesIO(), "w") as copy:
        for name in ("mimetype", "META-INF/manifest.xml"):
            copy.writestr(name, archive.read(name))
        copy.writestr("content.xml", ODS_AMOUNT.sub(as_text, archive.read("content.xml")))
    return content.getvalue()


def _formats(archive: zipfile.ZipFile, sheet: str) -> Formats:
    """The number formats of an .xlsx sheet's cells."""

    def attributes(part: str, path: str) -> list[dict[str, str]]:
        found = ElementTree.fromstring(archive.read(part)).iterfind(path)
        return [{key.rpartition("}")[2]: value for key, value in one.attrib.items()} for one in found]

    codes = BUILT_IN | {one["numFmtId"]: one["formatCode"] for one in attributes("xl/styles.xml", "{*}numFmts/*")}
    styles = [codes.get(one.get("numFmtId", ""), "") for one in attributes("xl/styles.xml", "{*}cellXfs/*")]
    if not (numeric := "|".join(str(index) for index, code in enumerate(styles) if "0" in code)):
        return {}
    link = next(one["id"] for one in attributes("xl/workbook.xml", "{*}sheets/*") if one["name"] == sheet)
    part = next(one["Target"] for one in attributes("xl/_rels/workbook.xml.rels", "*") if one["Id"] == link)
    text = archive.read(part[1:] if part.startswith("/") else f"xl/{part}")
    cell = rf'<(?:\w+:)?c (?=[^<>/]*>)(?=[^<>]*\bs="({numeric})")[^<>]*\br="([A-Z]+)(\d+)"'
    return {(int(one[3]) - 1, _column(one[2])): styles[int(one[1])] for one in re.finditer(cell.encode(), text)}


@cache
def _column(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1])) - 1


def _shown(value: object, number_format: str) -> str:
    if isinstance(value, str):
        return ESCAPED_CONTROL.sub(" ", value)
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    positive = number_format.partition(";")[0]
    digits, number = NO_DIGITS.sub("", positive), f"{value:.15g}"
    if "%" in digits:
        return f"{100 * value:.10g}%"
    if shape := re.fullmatch(r"[^0#?E/]*[#,]*0+(\.0+)?[^0#?E/]*", digits):
        number = str(Decimal(number).quantize(Decimal(f"0{shape[1] or ''}"), ROUND_HALF_UP, Context(400)))
    for sign in CURRENCY.finditer(positive):
        if symbol := "".join(filter(None, sign.groups())).strip():
            if "0" not in NO_DIGITS.sub("", positive[: sign.start()]):
                return f"{symbol}{number}"
            # The file does not say which decimal mark its reader sees. Where the sign follows, it is a comma.
            return re.sub(r"\.(?=\d\d?$)", ",", number) + ("" if symbol == "円" else " ") + symbol
    return number


if __name__ == "__main__":
    main()
