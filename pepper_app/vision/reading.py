"""What the gaze network made of one crop."""

from dataclasses import dataclass
from functools import cached_property

import cv2

from pepper_app.geometry import Array, direction
from pepper_app.vision import outputs
from pepper_app.vision.crop import View

# A crop whose shift is within this is centred well enough to be read.
CENTRED_PX, CENTRED_ZOOM_AND_ROLL = 2.5, 0.06


@dataclass(frozen=True)
class Reading:
    view: View  # of the crop that was read
    answer: Array  # laid out as in outputs.py, and calibrated
    crop: Array  # what the network was shown
    newest: tuple[bool, Array]  # one half of the answer: whether its crop was mirrored, and what that gave
    correction: Array | None = None  # a second opinion's, to the yaw and pitch

    @property
    def certainty(self) -> float:
        """The logit of "this crop is centred on two upright eyes"."""
        return float(self.answer[outputs.FACE])

    @property
    def on_eyes(self) -> bool:
        """Only then does the reading hold a gaze."""
        return self.certainty > 0 and self.off_centre < 2 and self.centred.eyes[2] > 0

    @cached_property
    def off_centre(self) -> float:
        """Above 1, the crop should be taken again."""
        right, down, zoom, roll = map(abs, self.answer[outputs.SHIFT].tolist())
        return max(max(right, down) / CENTRED_PX, max(zoom, roll) / CENTRED_ZOOM_AND_ROLL)

    @cached_property
    def gaze(self) -> Array:
        angles = self.answer[outputs.GAZE] if self.correction is None else self.answer[outputs.GAZE] + self.correction
        return direction(*angles.tolist()).dot(self.view.view_from_camera)

    @property
    def facing(self) -> Array:
        return direction(*self.answer[outputs.HEAD].tolist()).dot(self.view.view_from_camera)

    @cached_property
    def thumbnail(self) -> Array:
        """The crop at half size."""
        return cv2.resize(self.crop, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)

    @cached_property
    def centred(self) -> View:
        return self.view.shifted(*self.answer[outputs.SHIFT].tolist())
