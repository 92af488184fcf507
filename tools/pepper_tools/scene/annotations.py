"""Labelled looks, from GazeFollow, VideoAttentionTarget or a dataset of our own format."""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pepper_app.analysis.media import read_picture
from pepper_app.errors import UserError
from pepper_app.geometry import Array, Intrinsics
from pepper_app.vision.picture import Picture
from pepper_tools.dataset import Sample

HEAD_SIZE = 0.22


@dataclass(frozen=True)
class Annotation:
    box: Array  # the head's x, y, width and height, in pixels
    targets: Array  # one for each annotator, and none if the target is out of the frame
    in_pixels: bool = True  # or else the targets are fractions of the picture
    eye_contact: bool = False


@dataclass(frozen=True)
class Annotated:
    path: Path
    heads: list[Annotation]
    camera: Intrinsics | None = None

    def load(self) -> tuple[Picture, list[Array]]:
        """The picture, and each head's targets within it, as fractions."""
        image = read_picture(self.path)
        picture = Picture(image, self.camera or Intrinsics.pepper(image.shape[1], image.shape[0]))
        targets = [head.targets.reshape(-1, 2) / (picture.size if head.in_pixels else 1) for head in self.heads]
        return picture, [some[((some >= 0) & (some <= 1)).all(1)] for some in targets]


def read_gazefollow(folder: Path, split: str) -> list[Annotated]:
    path = folder / f"{split}_annotations_release.txt"
    if not path.is_file():
        raise UserError(f"There is no {path}. Give the folder of GazeFollow's extended annotations.")
    pictures: dict[Path, dict[tuple[float, ...], tuple[Array, list[Array]]]] = defaultdict(dict)
    for image, numbers in _rows(path, folder, 14 if split == "train" else 13):
        eye, target, box = tuple(numbers[5:7]), numbers[7:9], _box(numbers[9:13])
        inside = numbers[13] if split == "train" else 1
        if inside >= 0:  # -1 marks an unusable row
            pictures[image].setdefault(eye, (box, []))[1].extend([target] if inside else [])
    return [
        Annotated(image, [Annotation(box, np.array(targets), in_pixels=False) for box, targets in heads.values()])
        for image, heads in pictures.items()
    ]


def read_video_attention_target(folder: Path, split: str) -> list[Annotated]:
    files = sorted((folder / "annotations" / split).glob("*/*/[!.]*.txt"))
    if not files:
        raise UserError(f"{folder} has no annotations/{split}/SHOW/CLIP/*.txt. Give VideoAttentionTarget's folder.")
    pictures = defaultdict(list)
    for path in files:
        for image, numbers in _rows(path, folder / "images" / path.parent.parent.name / path.parent.name, 6):
            out_of_frame = (numbers[4:] == -1).all()
            pictures[image].append(Annotation(_box(numbers[:4]), np.zeros(0) if out_of_frame else numbers[4:].clip(0)))
    return [Annotated(image, heads) for image, heads in pictures.items()]


def from_samples(samples: list[Sample]) -> list[Annotated]:
    annotated = []
    for sample in samples:
        if sample.face is not None and sample.target is not None and (camera := sample.camera.intrinsics):
            side = HEAD_SIZE * camera.fx / sample.face[2]
            targets = camera.project(sample.target) if sample.target[2] > 0.01 else np.zeros(0)
            box = np.array([*camera.project(sample.face) - side / 2, side, side])
            annotated.append(Annotated(sample.image, [Annotation(box, targets, True, sample.eye_contact)], camera))
    return annotated


def reader_for(folder: Path) -> Callable[[Path, str], list[Annotated]]:
    return read_video_attention_target if (folder / "annotations").is_dir() else read_gazefollow


def _box(corners: Array) -> Array:
    low, high = np.sort(corners.reshape(2, 2), 0)  # some rows have their corners the wrong way round
    return np.array([*low, *np.maximum(high - low, 1)])


def _rows(path: Path, pictures: Path, count: int) -> Iterator[tuple[Path, Array]]:
    """Reads rows that each hold a picture's name and then that many numbers."""
    for line, text in enumerate(path.read_text("utf-8-sig", "replace").splitlines(), 1):
        if not text.strip(", \t"):
            continue
        try:
            name, *cells = next(csv.reader([text]))
            numbers = np.array(cells[:count], float).reshape(count)
            if not np.isfinite(numbers).all():
                raise ValueError(text)
        except (ValueError, csv.Error) as error:
            raise UserError(f"{path}, line {line} is not a picture's name and {count} numbers. Mend it.") from error
        if not (image := pictures / name.strip()).is_file():
            raise UserError(f"{path}, line {line}: there is no picture {image}. Unpack the pictures there.")
        yield image, numbers
