"""The dataset's folder while it is being collected. It is the only place that pictures of people are kept."""

import json
import os
import re
import shutil
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path

import cv2
import yaml

from pepper_app.errors import UserError
from pepper_app.files import write_whole
from pepper_app.geometry import Array, Intrinsics
from pepper_app.site.spreadsheet import Row, read_rows, to_csv
from pepper_tools.dataset import CAMERAS, LABELS, LARGEST_MB, Camera, person, read_cameras

CONSENT = "consent.json"


@dataclass(frozen=True)
class Participant:
    name: str
    eye_height: float
    agreed_to: str
    at: str = ""


class Store:
    """Each participant has a folder, with their consent and all their pictures."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._columns: list[str] = []  # once the file is known to be as this class writes it

    def rows(self) -> list[Row]:
        labels = self.folder / LABELS
        return [row for _, row in read_rows(labels, "image", LARGEST_MB)] if labels.exists() else []

    def done(self, name: str) -> set[str]:
        self._columns = []  # it may have been edited between participants
        return {row.get("trial", "") for row in self.rows() if person(row) == name}

    def participant(self, name: str) -> Participant | None:
        path = self.folder / name / CONSENT
        return Participant(**json.loads(path.read_bytes())) if path.exists() else None

    def enrol(self, name: str, eye_height: float, agreed_to: str) -> Participant:
        participant = Participant(
            name, eye_height, agreed_to, datetime.now().astimezone().isoformat(timespec="seconds")
        )
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        (self.folder / name).mkdir(0o700, exist_ok=True)
        write_whole(self.folder / name / CONSENT, json.dumps(asdict(participant), indent=2).encode())
        return participant

    def add(self, shots: list[tuple[Row, Array, Intrinsics]]) -> None:
        """Stores one trial. Its labels come last, so an interruption leaves it either whole or still to do."""
        for row, image, intrinsics in shots:
            self._declare(Camera(row["camera"], intrinsics, image.shape[1::-1]))
            path = self.folder / row["image"]
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, cv2.imencode(".jpg", image)[1].tobytes())
        rows = [row for row, _, _ in shots]
        if rows[0].keys() - self._columns:
            self._write(self.rows() + rows)
            return
        with (self.folder / LABELS).open("ab") as labels:
            labels.write(to_csv(self._cells(rows)).removeprefix("\N{BYTE ORDER MARK}").encode())
            labels.flush()
            os.fsync(labels.fileno())

    def erase(self, name: str) -> int:
        """Removes a participant, and returns how many frames were theirs.

        The pictures go first, so that an erasure that is cut short can be repeated.
        """
        rows, own = self.rows(), self.folder / name
        theirs = [row for row in rows if person(row) == name]
        if not theirs and not (own / CONSENT).exists():
            raise UserError(f"{self.folder} has no participant '{name}'. Check the name.")
        for row in theirs:
            path = self.folder / row["image"].replace("\\", "/")
            if path.resolve().is_relative_to(self.folder.resolve()):
                path.unlink(missing_ok=True)
        if (own / CONSENT).exists():
            shutil.rmtree(own)
        self._write([row for row in rows if person(row) != name])
        return len(theirs)

    def _write(self, rows: list[Row]) -> None:
        self._columns = list(dict.fromkeys(["image", *(column for row in rows for column in row)]))
        write_whole(self.folder / LABELS, to_csv([self._columns, *self._cells(rows)]).encode())

    def _cells(self, rows: list[Row]) -> list[list[str]]:
        return [[row.get(column, "") for column in self._columns] for row in rows]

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


def participant_name(text: str) -> str:
    """Checks a participant's code. It must name a folder, and not look like a formula, date or number."""
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", name := text.strip().lower()):
        raise UserError("Give the participant a code of letters and digits that starts with a letter, such as p01.")
    return name
