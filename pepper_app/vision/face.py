"""What is known about one face in one frame."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from pepper_app.geometry import Array, Intrinsics, length
from pepper_app.vision import outputs
from pepper_app.vision.crop import View
from pepper_app.vision.reading import Reading
from pepper_app.vision.region import FACE_SIZE, Region

EYE_CONTACT_THRESHOLD = 0.5


def face_size(view: View, camera: Intrinsics) -> float:
    """The side of its box, in pixels."""
    return camera.fx * FACE_SIZE / length(view.eyes)


def face_region(view: View, facing: Array, camera: Intrinsics) -> Region:
    x, y, side = _square(view, facing, camera)
    return Region.around_face(np.array([x, y]), side, view.view_from_camera[0])


def _square(view: View, facing: Array, camera: Intrinsics) -> tuple[float, float, float]:
    """The middle of the face's box, and its side."""
    x, y = camera.project(view.eyes + 0.028 * view.view_from_camera[1] - 0.015 * facing).tolist()
    return x, y, face_size(view, camera)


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
        answer, centred, facing = reading.answer.tolist(), reading.centred, reading.facing
        (x, y, side), right = _square(centred, facing, camera), centred.view_from_camera[0].tolist()
        sigma_yaw, sigma_pitch = map(math.exp, answer[outputs.LOG_SIGMA])
        return cls(
            track=track,
            box=np.array([x - side / 2, y - side / 2, side, side]),
            eyes_m=centred.eyes * math.exp(answer[outputs.LOG_SIZE]),
            gaze=reading.gaze,
            gaze_sigma=np.array([sigma_yaw * max(math.cos(answer[outputs.GAZE][1]), 0.3), sigma_pitch]),
            facing=facing,
            roll=math.atan2(right[1], right[0]),
            eye_contact=0.5 + 0.5 * math.tanh(answer[outputs.EYE_CONTACT] / 2),
            eyes_closed=answer[outputs.EYES_CLOSED] > 0,
        )

    @property
    def centre(self) -> Array:
        return self.box[:2] + self.box[2:] / 2

    @property
    def makes_eye_contact(self) -> bool:
        return self.eye_contact >= EYE_CONTACT_THRESHOLD
