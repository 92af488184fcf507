"""The dataset's folder while it is being collected. It is the only place that pictures of people are kept."""

import json
import os
import re
import shutil
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

import cv2
import numpy as np
import yaml
from filelock import FileLock

from pepper_app.catalogue.spreadsheet import Row, decimal, read_rows, to_csv
from pepper_app.errors import UserError
from pepper_app.files import write_whole
from pepper_app.geometry import Array, Intrinsics
from pepper_tools.dataset import CAMERAS, LABELS, LARGEST_MB, Camera, person, read_cameras

CONSENT = "consent.json"


@dataclass(frozen=True)
class Participant:
    name: str
    eye_height: float
    agreed_to: str
    at: str = ""


class Withdrawn(UserError):
    def __init__(self) -> None:
        super().__init__("Your pictures and consent have been erased, so Pepper has stopped.")


class Store:
    """Each participant has a folder, with their consent and all their pictures.

    `--erase` can run in another process at any time. So every change takes the lock, and nothing is remembered.
    """

    def __init__(self, folder: Path) -> None:
        self.folder, self.lock = folder, FileLock(folder / ".lock")

    def rows(self) -> list[Row]:
        labels = self.folder / LABELS
        return [row for _, row in read_rows(labels, "image", LARGEST_MB)] if labels.exists() else []

    def done(self, name: str) -> dict[str, Row]:
        """One row of each trial that is stored for a participant, by the trial's name."""
        return {row.get("trial", ""): row for row in reversed(self.rows()) if person(row) == name}

    def participant(self, name: str) -> Participant | None:
        try:
            return Participant(**json.loads((self.folder / name / CONSENT).read_bytes()))
        except FileNotFoundError:
            return None

    def has_consent(self, participant: Participant) -> bool:
        return self.participant(participant.name) == participant

    def enrol(self, participant: Participant) -> None:
        """Stores a consent. An earlier one is kept beside it, and an earlier height is corrected in the labels."""
        own = self.folder / participant.name
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        with self.lock:
            own.mkdir(0o700, exist_ok=True)
            if earlier := self.participant(participant.name):
                shutil.copy(own / CONSENT, own / f"consent-{len(list(own.glob('consent*.json')))}.json")
                if rise := participant.eye_height - earlier.eye_height:
                    self._write([_raised(row, rise) if person(row) == earlier.name else row for row in self.rows()])
            write_whole(own / CONSENT, json.dumps(asdict(participant), indent=2).encode())

    def add(self, participant: Participant, shots: list[tuple[Row, Array, Intrinsics]]) -> None:
        """Stores one trial. Its labels come last, so an interruption leaves it either whole or still to do."""
        with self.lock:
            if not self.has_consent(participant):
                raise Withdrawn
            for row, image, intrinsics in shots:
                self._declare(Camera(row["camera"], intrinsics, image.shape[1::-1]))
                path = self.folder / row["image"]
                path.parent.mkdir(parents=True, exist_ok=True)
                write_whole(path, cv2.imencode(".jpg", image)[1].tobytes())
            self._append([row for row, _, _ in shots])

    def discard(self, name: str, trial: str) -> None:
        self.remove(lambda row: (person(row), row.get("trial")) == (name, trial))

    def picture(self, row: Row) -> Path:
        return (self.folder / row.get("image", "").replace("\\", "/")).resolve()

    def remove(self, is_unwanted: Callable[[Row], bool]) -> int:
        """Removes rows, and counts them. Their pictures go first, so that a removal that is cut short can be repeated.

        Labels may name any path, so a picture outside the dataset is never deleted.
        """
        with self.lock:
            kept, rows = [], self.rows()
            for row in rows:
                if not is_unwanted(row):
                    kept.append(row)
                elif (picture := self.picture(row)).is_relative_to(self.folder.resolve()) and picture.is_file():
                    picture.unlink()
            self._write(kept)
        return len(rows) - len(kept)

    def _append(self, rows: list[Row]) -> None:
        """Rewrites the whole file only if it is not as this class writes it, or lacks a column."""
        if not (self.folder / LABELS).exists():
            self._write([])
        with (self.folder / LABELS).open("a+b") as labels:
            labels.seek(0)
            header = labels.readline().decode(errors="replace")
            columns = re.findall(r'"(\w+)"', header)
            if header == to_csv([columns]) and rows[0].keys() <= set(columns):
                labels.write(to_csv(_cells(rows, columns)).removeprefix("\N{BYTE ORDER MARK}").encode())
                labels.flush()
                os.fsync(labels.fileno())
                return
        self._write(self.rows() + rows)

    def _write(self, rows: list[Row]) -> None:
        columns = list(dict.fromkeys(["image", *(column for row in rows for column in row)]))
        write_whole(self.folder / LABELS, to_csv([columns, *_cells(rows, columns)]).encode())

    def _declare(self, camera: Camera) -> None:
        path = self.folder / CAMERAS
        known = read_cameras(path) if path.exists() else {}
        if camera.name in known:
            if (known[camera.name].intrinsics, known[camera.name].size) != (camera.intrinsics, camera.size):
                raise UserError(f"The camera '{camera.name}' is not as {path} has it. Collect into a new folder.")
            return
        assert camera.size and camera.intrinsics
        entry = {camera.name: dict(zip(("width", "height"), camera.size, strict=True)) | asdict(camera.intrinsics)}
        before = path.read_bytes().rstrip() + b"\n" if known else b""
        write_whole(path, before + yaml.safe_dump(entry, sort_keys=False, default_flow_style=None).encode())


def point_cells(name: str, point: Array) -> Row:
    return {f"{name}_{axis}": f"{value:.4f}" for axis, value in zip("xyz", point, strict=True)}


def point_in(row: Row, name: str) -> Array:
    return np.array([decimal(row.get(f"{name}_{axis}", "")) for axis in "xyz"])


def _raised(row: Row, rise: float) -> Row:
    """Only a dot's label uses the given height. Cameras face forward, so the screen's normal says which way is up."""
    if not row.get("dot"):
        return row
    up = np.cross([1, 0, 0], point_in(row, "plane"))
    return row | point_cells("face", point_in(row, "face") + rise * up)


def _cells(rows: list[Row], columns: list[str]) -> list[list[str]]:
    return [[row.get(column, "") for column in columns] for row in rows]
