"""Writes the tables of `analyze`. docs/analyze.md and docs/joint-attention.md describe their columns."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from pepper_app.analysis.coding import Coding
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
LATER_FIELDS = ("person", "looks_at", "looks_at_probability")  # after the released columns, which keep their places


class Table:
    """A CSV file that holds every row so far, even if the run is stopped."""

    COLUMNS: Sequence[str]

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._file = path.open("w", encoding="utf-8", errors="backslashreplace", newline="")
        self._write([self.COLUMNS])

    @classmethod
    def check_path(cls, path: Path) -> None:
        """Only an earlier table of the same kind may be replaced: `--csv a.mp4 b.mp4` is an easy slip."""
        if path.is_file():
            with path.open("rb") as file:
                if not ",".join(cls.COLUMNS).encode().startswith(file.read(30)):
                    raise UserError(f"{path} exists, and is no earlier table of this kind. Choose another name.")

    def close(self) -> None:
        self._file.close()

    def _write(self, rows: Iterable[Sequence[object]]) -> None:
        csv.writer(self._file).writerows(map(_cell, row) for row in rows)
        self._file.flush()


class FrameTable(Table):
    """A row for each face in each frame, and one for a frame that has none."""

    COLUMNS = (
        *("source", "frame", "t"),
        *(name for field, parts in FACE_FIELDS.items() for name in parts or [field]),
        *(*LATER_FIELDS, "success"),
    )

    def add(self, result: Result) -> None:
        line = result.as_json()
        self._write(
            [line["source"], line["frame"], line.get("t"), *_cells(face), *map(face.get, LATER_FIELDS), bool(face)]
            for face in line["faces"] or [{}]
        )


class LookTable(Table):
    COLUMNS = (
        *("begin", "end", "duration", "target", "tier", "probability", "yaw", "pitch"),
        *("track", "first_frame", "last_frame", "source", "person"),
    )

    def add(self, coding: Coding) -> None:
        self._write(
            [
                *(*_timing(look.begin, look.end), look.target, f"{look.person} in {coding.source}"),
                *(round(value, 4) for value in (look.probability, look.yaw, look.pitch)),
                *(look.track, look.first_frame, look.last_frame, coding.source, look.person),
            ]
            for look in coding.looks
        )


class JointTable(Table):
    COLUMNS = (
        *("begin", "end", "duration", "measure", "person", "partner", "target"),
        *("leader", "latency", "shifts", "source"),
    )

    def add(self, coding: Coding) -> None:
        self._write(
            [
                *(*_timing(joint.begin, joint.end), joint.measure, joint.person, joint.partner, joint.target),
                *(joint.leader, _seconds(joint.latency), joint.shifts, coding.source),
            ]
            for joint in coding.joint
        )


class TotalTable(Table):
    COLUMNS = (
        *("source", "measure", "person", "partner", "target"),
        *("episodes", "seconds", "seconds_seen", "median_latency"),
    )

    def add(self, coding: Coding) -> None:
        self._write(
            [
                *(coding.source, total.measure, total.person, total.partner, total.target, total.episodes),
                *map(_seconds, (total.seconds, total.seconds_seen, total.median_latency)),
            ]
            for total in coding.totals
        )


def _cells(face: dict[str, Any]) -> Iterable[object]:
    for field, parts in FACE_FIELDS.items():
        value = face.get(field)
        if field == "candidates" and value:
            value = [cell for candidate in value for cell in candidate.values()]
        yield from [*(value or ()), *[None] * len(parts)][: len(parts)] if parts else [value]


def _timing(begin: float, end: float) -> Iterable[str]:
    return map(_seconds, (begin, end, round(end, 3) - round(begin, 3)))


def _seconds(seconds: float | None) -> str:
    return "" if seconds is None else f"{seconds:.3f}"


def _cell(value: object) -> object:
    return as_text(value) if isinstance(value, str) else int(value) if isinstance(value, bool) else value
