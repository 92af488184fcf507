"""Writes the tables of `analyze --csv` and `--looks`. docs/analyze.md describes their columns."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from pepper_app.analysis.episodes import Episode, Episodes
from pepper_app.analysis.result import Result
from pepper_app.catalogue.spreadsheet import as_text
from pepper_app.errors import UserError

# The JSON fields of a face, in the columns' order. A vector has a column for each of its parts.
FACE_FIELDS = {
    **dict.fromkeys(["track", "yaw", "pitch", "eye_contact", "eyes_closed", "looking", "in_frame", "roll"], ()),
    "gaze_sigma": ("yaw_sigma", "pitch_sigma"),
    "gaze": ("gaze_x", "gaze_y", "gaze_z"),
    "eyes_m": ("eyes_x", "eyes_y", "eyes_z"),
    "facing": ("facing_x", "facing_y", "facing_z"),
    "box": ("box_x", "box_y", "box_width", "box_height"),
    "point": ("point_x", "point_y"),
    **dict.fromkeys(["target", "target_probability"], ()),
    "table_point_m": ("table_x", "table_y", "table_z"),
    "candidates": ("candidate_1", "candidate_1_probability", "candidate_2", "candidate_2_probability"),
}
FRAME_COLUMNS = ["source", "frame", "t", *(name for field, parts in FACE_FIELDS.items() for name in parts or [field])]
LOOK_COLUMNS = [
    *("begin", "end", "duration", "target", "tier", "probability", "yaw", "pitch"),
    *("track", "first_frame", "last_frame", "source"),
]


class FrameTable:
    """A row for each face in each frame."""

    def __init__(self, path: Path) -> None:
        self._table = Table(path, FRAME_COLUMNS)

    def add(self, result: Result) -> None:
        line = result.as_json()
        self._table.add([line["source"], line["frame"], line.get("t"), *_cells(face)] for face in line["faces"])

    def close(self) -> None:
        self._table.close()


def _cells(face: dict[str, Any]) -> Iterable[object]:
    for field, parts in FACE_FIELDS.items():
        value = face.get(field)
        if field == "candidates" and value:
            value = [cell for candidate in value for cell in candidate.values()]
        yield from [*(value or ()), *[None] * len(parts)][: len(parts)] if parts else [value]


class LookTable:
    """A row for each episode."""

    def __init__(self, path: Path) -> None:
        self._table, self._episodes = Table(path, LOOK_COLUMNS), Episodes()

    def add(self, result: Result) -> None:
        self._table.add(map(_look_row, self._episodes.add(result)))

    def close(self) -> None:
        self._table.add(map(_look_row, self._episodes.finish()))
        self._table.close()


def _look_row(look: Episode) -> list[object]:
    begin, end = round(look.begin, 3), round(look.end, 3)
    return [
        *(f"{seconds:.3f}" for seconds in (begin, end, end - begin)),  # ELAN takes a whole number for milliseconds
        *(look.target, f"face {look.track} in {look.source}"),
        *(round(value, 4) for value in (look.probability, look.yaw, look.pitch)),
        *(look.track, look.first_frame, look.last_frame, look.source),
    ]


def check_table_path(path: Path, columns: Sequence[str]) -> None:
    """Only an earlier table of the same kind may be replaced: `--csv a.mp4 b.mp4` is an easy slip."""
    if path.is_file():
        with path.open("rb") as file:
            if not ",".join(columns).encode().startswith(file.read(30)):
                raise UserError(f"{path} exists, and is no earlier table of this kind. Choose another name.")


class Table:
    """A CSV file that holds every row so far, even if the run is stopped."""

    def __init__(self, path: Path, columns: Sequence[str]) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._file = path.open("w", encoding="utf-8", errors="backslashreplace", newline="")
        self.add([columns])

    def add(self, rows: Iterable[Sequence[object]]) -> None:
        csv.writer(self._file).writerows(map(_cell, row) for row in rows)
        self._file.flush()

    def close(self) -> None:
        self._file.close()


def _cell(value: object) -> object:
    return as_text(value) if isinstance(value, str) else int(value) if isinstance(value, bool) else value
