"""Runs our own network. It gives gaze, head pose and eye contact, and also where the eyes are, so it can track them."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from pepper_app.geometry import Array, Intrinsics
from pepper_app.vision import outputs
from pepper_app.vision.crop import View, standardise
from pepper_app.vision.engine import Network
from pepper_app.vision.manifest import Calibration
from pepper_app.vision.reading import Reading

MOST_PASSES = 5
PASSES_TO_FIND, HOPELESS = 3, -2  # eyes that are within reach have been found by then
STEADY = math.radians(3.5)  # a crop and its mirror image differ by about this much
_OF_THIS_CROP = np.array([name.startswith(("shift", "face")) for name in outputs.OUTPUTS])


class GazeReader:
    """This is the one place where a model's calibration is applied."""

    def __init__(self, graph: Path, calibration: Calibration) -> None:
        self._network = Network(graph)
        self._scale = np.array([calibration.scale.get(name, 1) for name in outputs.OUTPUTS])
        self._bias = np.array([calibration.bias.get(name, 0) for name in outputs.OUTPUTS])

    def read(self, image: Array, camera: Intrinsics, view: View) -> Reading:
        """Averages a crop and its mirror image, so that a mirrored picture gives exactly the mirrored gaze."""
        crop = standardise(view.crop(image, camera))
        direct, mirrored = self._answers(crop, False, True)
        return Reading(view, (direct + mirrored) / 2, crop, (True, mirrored))

    def settle(self, image: Array, camera: Intrinsics, view: View, tolerance: float = 1) -> Reading:
        """Reads again until the crop is centred on the eyes."""
        reading = self.read(image, camera, view)
        for passes in range(1, MOST_PASSES):
            if reading.off_centre <= tolerance or _is_hopeless(reading, passes):
                break
            reading = self.read(image, camera, reading.centred)
        return reading

    def follow(self, image: Array, camera: Intrinsics, view: View, before: Reading) -> Reading:
        """As `settle`, at half the cost: while a look is steady, the last frame supplies one of the two crops."""
        was_mirrored, earlier = before.newest
        for passes in range(1, MOST_PASSES + 1):
            crop = standardise(view.crop(image, camera))
            (answer,) = self._answers(crop, not was_mirrored)
            half = Reading(view, answer, crop, (not was_mirrored, answer))
            if _is_hopeless(half, passes):
                return half
            if half.off_centre <= 1:
                break
            view = half.centred
        blinked = answer[outputs.EYES_CLOSED] * before.answer[outputs.EYES_CLOSED] < 0
        if blinked or math.dist(answer[outputs.GAZE], before.answer[outputs.GAZE]) > STEADY:
            return replace(half, answer=(answer + self._answers(crop, was_mirrored)[0]) / 2)
        return replace(half, answer=np.where(_OF_THIS_CROP, answer, (answer + earlier) / 2))

    def _answers(self, crop: Array, *mirrored: bool) -> Array:
        answers = self._network(np.array([[crop[:, ::-1] if flip else crop] for flip in mirrored]))[0]
        return answers * np.array([outputs.MIRROR**flip for flip in mirrored]) * self._scale + self._bias


def _is_hopeless(reading: Reading, passes: int) -> bool:
    return passes >= PASSES_TO_FIND and reading.certainty < HOPELESS
