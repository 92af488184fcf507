"""What is known about one face in one frame."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from pepper_app.geometry import Array, Intrinsics, length
from pepper_app.vision import outputs
from pepper_app.vision.crop import View
from pepper_app.vision.reading import Reading
from pepper_app.vision.region import FACE_SIZE, MARGIN, Region

EYE_CONTACT_THRESHOLD = 0.5


def face_region(view: View, facing: Array, camera: Intrinsics) -> Region:
    right, down, _ = view.view_from_camera
    middle = camera.project(view.eyes + 0.028 * down - 0.015 * facing)
    return Region.around_face(middle, camera.fx * FACE_SIZE / length(view.eyes), right)


@dataclass(frozen=True)
class Face:
    """Vectors are in the camera frame: x right, y down, z forward."""

    track: int  # anonymous; the same for as long as the face is followed
    box: Array  # x, y, width and height, in pixels
    eyes_m: Array  # the point between the eyes
    gaze: Array  # a unit vector
    gaze_sigma: Array  # the scale of its error, sideways and up or down, in radians
    facing: Array  # the way the head points, a unit vector
    roll: float  # of the eye line, clockwise in the picture
    eye_contact: float  # a probability
    eyes_closed: bool

    @classmethod
    def of(cls, track: int, reading: Reading, camera: Intrinsics) -> Self:
        answer, centred, facing = reading.answer, reading.centred, reading.facing
        right, region = centred.view_from_camera[0], face_region(centred, facing, camera)
        side = region.side / MARGIN
        return cls(
            track=track,
            box=np.array([*(region.centre - side / 2), side, side]),
            eyes_m=centred.eyes * math.exp(answer[outputs.LOG_SIZE]),
            gaze=reading.gaze,
            gaze_sigma=np.exp(answer[outputs.LOG_SIGMA]) * (max(math.cos(answer[outputs.GAZE][1]), 0.3), 1),
            facing=facing,
            roll=math.atan2(right[1], right[0]),
            eye_contact=0.5 + 0.5 * math.tanh(answer[outputs.EYE_CONTACT] / 2),
            eyes_closed=bool(answer[outputs.EYES_CLOSED] > 0),
        )

    @property
    def centre(self) -> Array:
        return self.box[:2] + self.box[2:] / 2

    @property
    def makes_eye_contact(self) -> bool:
        return self.eye_contact >= EYE_CONTACT_THRESHOLD
