"""A head in a picture, whose face may or may not show."""

from dataclasses import dataclass

import numpy as np

from pepper_app.geometry import Array
from pepper_app.vision.face import Face

HEAD_OVER_FACE = 1.4


@dataclass(frozen=True)
class Head:
    box: Array  # x, y, width and height, in pixels
    face: Face | None = None  # None for someone who faces away

    @classmethod
    def around(cls, face: Face) -> "Head":
        side = HEAD_OVER_FACE * face.box[2]
        return cls(np.array([*face.centre - side * np.array([0.5, 0.6]), side, side]), face)


def heads_of(faces: list[Face], boxes: list[Array]) -> list[Head]:
    """Every face, and then the boxes that hold none."""
    return [Head.around(face) for face in faces] + [Head(box) for box in boxes if face_in(box, faces) is None]


def face_in(box: Array, faces: list[Face]) -> Face | None:
    middle = box[:2] + box[2:] / 2
    inside = [face for face in faces if (abs(face.centre - middle) < box[2:] / 2).all()]
    return min(inside, key=lambda face: abs(face.centre - middle).sum(), default=None)
