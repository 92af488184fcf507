"""Prints rows of figures as a table with aligned columns."""

from collections.abc import Mapping
from typing import Any

Rows = Mapping[str, Mapping[str, Any]]
Columns = Mapping[str, tuple[str, str]]  # each key's heading and number format


def table_cells(rows: Rows, columns: Columns) -> list[list[str]]:
    """The headings, then the rows. A column that no row has is left out."""
    columns = {key: column for key, column in columns.items() if any(key in row for row in rows.values())}
    lines = [["", *(heading for heading, _ in columns.values())]]
    for name, row in rows.items():
        lines.append(
            [name, *("-" if row.get(key) is None else format(row[key], spec) for key, (_, spec) in columns.items())]
        )
    return lines


def print_table(rows: Rows, columns: Columns) -> None:
    lines = table_cells(rows, columns)
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for name, *cells in lines:
        print(
            name.ljust(widths[0]), *(cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True)), sep="  "
        )
