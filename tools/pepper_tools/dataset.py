"""A folder of labelled pictures. docs/datasets.md has the format."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pepper_app.analysis.media import read_picture
from pepper_app.catalogue.spreadsheet import Row, decimal, read_rows
from pepper_app.errors import UserError
from pepper_app.geometry import Array, Intrinsics, length, unit
from pepper_app.site.setting import Setting
from pepper_app.vision.face import Face
from pepper_app.vision.finder import FaceFinder
from pepper_app.vision.picture import Picture
from pepper_app.vision.reading import Reading

LABELS, CAMERAS = "labels.csv", "cameras.yaml"
FURTHEST, LARGEST_MB = 20, 200
EYE_CONTACT_RADIUS = 0.03  # a ray that passes this near the camera is eye contact, as in GazeTarget360
YES_OR_NO = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


@dataclass(frozen=True)
class Camera:
    name: str
    intrinsics: Intrinsics | None = None  # None: Pepper's
    size: tuple[float, ...] | None = None


@dataclass(frozen=True)
class Sample:
    source: str  # the file and line, for messages
    image: Path
    subject: str
    camera: Camera
    face: Array | None  # None: the label is for the central face
    target: Array | None
    eye_contact: bool
    plane: Array | None = None  # the normal of the surface that the target is on
    object: str | None = None
    spot: str | None = None
    dot: str | None = None
    distance: float | None = None
    attentive: bool = True

    @property
    def gaze(self) -> Array | None:
        return None if self.face is None else unit(self.target - self.face)

    def picture(self) -> Picture:
        try:
            image = read_picture(self.image)
        except UserError as error:
            raise UserError(f"{self.source}: {error}") from error
        height, width = image.shape[:2]
        if self.camera.size not in (None, (width, height)):
            mend = f"Give its own size and lens in {CAMERAS}."
            raise UserError(f"{self.source}: the picture is {width}x{height}, unlike '{self.camera.name}'. {mend}")
        return Picture(image, self.camera.intrinsics or Intrinsics.pepper(width, height))

    def reading(self, finder: FaceFinder, picture: Picture) -> Reading | None:
        """The network's reading of the face that the label is about."""
        place = np.divide(picture.size, 2) if self.face is None else picture.camera.project(self.face)

        def boxes_away(reading: Reading) -> float:
            face = Face.of(0, reading, picture.camera)
            return abs(face.centre - place).max() / face.box[2]

        nearest = min(finder.readings(picture), key=boxes_away, default=None)
        return nearest if nearest and boxes_away(nearest) < 1.5 else None


def load_dataset(folder: Path) -> list[Sample]:
    labels = folder / LABELS
    if not labels.is_file():
        raise UserError(f"There is no {labels}. Give a dataset's folder.")
    cameras = read_cameras(folder / CAMERAS) if (folder / CAMERAS).is_file() else {}
    samples = []
    for line, row in read_rows(labels, "image", LARGEST_MB):
        try:
            samples.append(_sample(f"{labels}, line {line}", row, folder, cameras))
        except ValueError as error:
            raise UserError(f"{labels}, line {line}: {error}") from error
    if not samples:
        raise UserError(f"{labels} has no rows under its header. Add them.")
    return samples


def people(samples: list[Sample]) -> list[str]:
    return sorted({sample.subject for sample in samples})


def half(samples: list[Sample], which: str | None) -> list[Sample]:
    """Keeps every other person, as the "first" or the "second" half. With neither, it keeps everyone."""
    chosen = set(people(samples)[which == "second" :: 2 if which else 1])
    return [sample for sample in samples if sample.subject in chosen]


def person(row: Row) -> str | None:
    return _label(row, "subject")


def read_cameras(path: Path) -> dict[str, Camera]:
    """The cameras of cameras.yaml, by their names in lower case."""
    cameras = {}
    for name, entry in Setting.read(path).entries().items():
        given = entry.fields(["fx", "fy", "cx", "cy"], ["width", "height"])
        pixels = {key: value.number(20, 1e6, "pixels") for key, value in given.items()}
        size = tuple(pixels.pop(key) for key in ("width", "height") if key in pixels)
        cameras[name] = Camera(entry.name, Intrinsics(**pixels), size if len(size) == 2 else None)
    return cameras


def _sample(source: str, row: Row, folder: Path, cameras: dict[str, Camera]) -> Sample:
    image, name = folder / row.get("image", "").replace("\\", "/"), row.get("camera", "")
    if not image.is_file():
        raise ValueError(f"there is no picture {image}. Mend the path, or remove the row.")
    contact, face, target = _yes_or_no(row, "eye_contact"), _point(row, "face"), _point(row, "target")
    if face is not None and target is not None:
        if name.lower() not in cameras:
            raise ValueError(f"the camera '{name}' is not in {CAMERAS}. Add its fx, fy, cx and cy there.")
        if face[2] < 0.1 or length(target - face) < 0.02:
            raise ValueError("the face is not in front of the camera, or is its own target. Check both points.")
        if contact is None:
            contact = length(np.cross(face, unit(target - face))) < EYE_CONTACT_RADIUS and target[2] < face[2]
    elif contact is None or face is not None or target is not None:
        raise ValueError("the row needs face_x, _y and _z with target_x, _y and _z, or else eye_contact. Add them.")
    return Sample(
        source,
        image,
        person(row) or row["image"],
        cameras.get(name.lower()) or Camera(name or "all"),
        face,
        target,
        bool(contact),
        _point(row, "plane"),
        _label(row, "object") or _label(row, "marker"),
        _label(row, "spot"),
        _label(row, "dot"),
        _metres(row, "distance") if row.get("distance") else None,
        _yes_or_no(row, "attentive") is not False,
    )


def _label(row: Row, column: str) -> str | None:
    """Gives a name one spelling however it was typed, so that nobody is on both sides of a split."""
    text = row.get(column, "").casefold()
    return f"{number:.15g}" if math.isfinite(number := decimal(text)) else text or None


def _yes_or_no(row: Row, column: str) -> bool | None:
    text = _label(row, column)
    if text and text not in YES_OR_NO:
        raise ValueError(f"{column} is '{row[column]}'. Write 1 or 0.")
    return YES_OR_NO.get(text or "")


def _point(row: Row, name: str) -> Array | None:
    columns = [f"{name}_{axis}" for axis in "xyz"]
    return np.array([_metres(row, column) for column in columns]) if any(map(row.get, columns)) else None


def _metres(row: Row, column: str) -> float:
    text = row.get(column, "")
    if not abs(value := decimal(text)) < FURTHEST:
        cause = "is no number" if math.isnan(value) else "looks like millimetres or centimetres"
        raise ValueError(f"{column} is '{text}', which {cause}. Give metres, in the camera frame.")
    return value
