"""What the gaze network made of one crop."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from pepper_app.geometry import Array, direction
from pepper_app.vision import outputs
from pepper_app.vision.crop import View

# A crop whose shift is within this is centred well enough to be read.
CENTRED = np.array([2.5, 2.5, 0.06, 0.06])


@dataclass(frozen=True)
class Reading:
    view: View  # of the crop that was read
    answer: Array  # laid out as in outputs.py, and calibrated
    crop: Array  # what the network was shown
    newest: tuple[bool, Array]  # one half of the answer: whether its crop was mirrored, and what that gave
    correction: Array = field(default_factory=lambda: np.zeros(2))  # a second opinion's, to the yaw and pitch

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
        return float(abs(self.answer[outputs.SHIFT] / CENTRED).max())

    @cached_property
    def gaze(self) -> Array:
        return direction(*(self.answer[outputs.GAZE] + self.correction).tolist()) @ self.view.view_from_camera

    @property
    def facing(self) -> Array:
        return direction(*self.answer[outputs.HEAD].tolist()) @ self.view.view_from_camera

    @cached_property
    def centred(self) -> View:
        return self.view.shifted(*self.answer[outputs.SHIFT].tolist())
