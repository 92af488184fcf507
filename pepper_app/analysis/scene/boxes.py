"""Head boxes from the user, for people who face away."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from pepper_app.catalogue.spreadsheet import decimal, read_rows
from pepper_app.errors import UserError
from pepper_app.geometry import Array

Boxes = dict[tuple[Path, int], list[Array]]  # by file and frame

COLUMNS = ("x", "y", "width", "height")
LARGEST_MB, MOST_IN_A_FRAME = 50, 100


def read_boxes(path: Path, files: list[Path]) -> Boxes:
    """A row names its picture by a path from the table's folder, or by a file name that only one of `files` has."""
    by_name, boxes = defaultdict(set), defaultdict(list)
    for file in files:
        by_name[file.name.casefold()].add(file.resolve())
    for line, row in read_rows(path, "image", LARGEST_MB):
        name = row.get("image", "").replace("\\", "/").replace("\0", "")
        beside = path.parent / name
        matches = {beside.resolve()} if beside.is_file() else by_name[beside.name.casefold()]
        if len(matches) != 1:
            cause = f"{'several pictures are' if matches else 'no picture is'} named '{name}'"
            raise UserError(f"{path}, line {line}: {cause}. Give its path from the table's folder.")
        box, frame = np.array([decimal(row.get(column, "")) for column in COLUMNS]), decimal(row.get("frame") or "0")
        if not ((abs(box) < 1e5).all() and (box[2:] > 1).all() and frame.is_integer()):
            raise UserError(f"{path}, line {line}: give x, y, width and height in pixels, and a video's frame from 0.")
        boxes[key := (matches.copy().pop(), int(frame))].append(box)
        if len(boxes[key]) > MOST_IN_A_FRAME:
            raise UserError(f"{path}, line {line}: too many heads in one frame. Give {MOST_IN_A_FRAME} at most.")
    return dict(boxes)
