"""Reads a workbook in a process of its own, since a small file can make its reader ask for any amount of memory."""

import json
import subprocess
import sys
from pathlib import Path

from pepper_app.errors import UserError

READER = Path(__file__).with_name("workbook_cells.py")
PATIENCE = 60  # seconds
UNREADABLE = 2  # the reader's exit status for a file that is no workbook

Sheet = list[tuple[int, list[str]]]


def sheets(content: bytes, path: Path) -> list[Sheet]:
    """For each sheet that is not hidden, the cells of each row that is not empty, after its number."""
    try:
        read = subprocess.run([sys.executable, "-P", READER], input=content, capture_output=True, timeout=PATIENCE)
    except subprocess.TimeoutExpired:
        read = None
    if read and read.returncode == UNREADABLE:
        raise UserError(f"{path} cannot be read as an .xlsx, .xls or .ods workbook. Save it again, or as CSV.")
    if read and b"ModuleNotFoundError" in read.stderr:
        raise UserError(f"{path} cannot be read, as python-calamine is missing. Install it, or save the list as CSV.")
    if not read or read.returncode:
        raise UserError(f"{path} holds too many cells. Keep only the rows and columns that you need.")
    return json.loads(read.stdout)
