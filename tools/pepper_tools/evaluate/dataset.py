"""A folder of labelled pictures. models/README.md has the format."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pepper_app.errors import UserError
from pepper_app.geometry import Array, Intrinsics
from pepper_app.settings import Setting
from pepper_app.spreadsheet import read_rows

GAZE_COLUMNS = [f"{point}_{axis}" for point in ("face", "target") for axis in "xyz"]
FURTHEST, LARGEST_MB = 20, 200
YES_OR_NO = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


@dataclass(frozen=True)
class Sample:
    image: Path
    subject: str
    camera_name: str
    camera: Intrinsics | None
    face: Array | None  # None: the label is for the central face
    target: Array | None
    eye_contact: bool | None


def load_dataset(folder: Path) -> list[Sample]:
    labels = folder / "labels.csv"
    if not labels.is_file():
        raise UserError(f"There is no {labels}. Give a dataset's folder, or `rendered`.")
    cameras = _cameras(folder / "cameras.yaml") if (folder / "cameras.yaml").is_file() else {}
    samples = []
    for line, row in read_rows(labels, "image", LARGEST_MB):
        try:
            samples.append(_sample(row, folder, cameras))
        except ValueError as error:
            raise UserError(f"{labels}, line {line}: {error}") from error
    if not samples:
        raise UserError(f"{labels} has no rows under its header. Add them.")
    return samples


def _cameras(path: Path) -> dict[str, Intrinsics]:
    cameras = {}
    for name, entry in Setting.read(path).entries().items():
        values = entry.fields(["fx", "fy", "cx", "cy"], ["width", "height"])
        cameras[name] = Intrinsics(*(values[key].number(1, 1e6, "pixels") for key in ("fx", "fy", "cx", "cy")))
    return cameras


def _sample(row: dict[str, str], folder: Path, cameras: dict[str, Intrinsics]) -> Sample:
    image, camera = folder / row.get("image", "").replace("\\", "/"), row.get("camera", "").lower()
    if not image.is_file():
        raise ValueError(f"there is no picture {image}. Mend the path, or remove the row.")
    contact = row.get("eye_contact", "").lower()
    if contact and contact not in YES_OR_NO:
        raise ValueError(f"eye_contact is '{contact}'. Write 1 or 0.")
    face = target = None
    if not contact or any(row.get(column) for column in GAZE_COLUMNS):
        face, target = np.reshape([_metres(row, column) for column in GAZE_COLUMNS], (2, 3))
        if camera not in cameras:
            raise ValueError(f"the camera '{camera}' is not in cameras.yaml. Add its fx, fy, cx and cy there.")
    subject = row.get("subject") or row["image"]
    return Sample(image, subject, row.get("camera") or "all", cameras.get(camera), face, target, YES_OR_NO.get(contact))


def _metres(row: dict[str, str], column: str) -> float:
    try:
        value = float(row.get(column, "").replace(",", "."))
    except ValueError:
        value = math.nan
    if not abs(value) < FURTHEST:
        raise ValueError(f"{column} is '{row.get(column, '')}'. Give a number of metres, in the camera frame.")
    return value
