"""Runs our own network. It gives gaze, head pose and eye contact, and also where the eyes are, so it can track them."""

import math
from pathlib import Path

import cv2
import numpy as np

from pepper_app.geometry import Array, Intrinsics
from pepper_app.vision import outputs
from pepper_app.vision.crop import View, standardise
from pepper_app.vision.dark import averaged, is_dark
from pepper_app.vision.engine import Network
from pepper_app.vision.manifest import Calibration
from pepper_app.vision.reading import Reading

MOST_PASSES = 5
PASSES_TO_FIND, HOPELESS = 3, -2  # eyes that are within reach have been found by then
STEADY = math.radians(3.5)  # a crop and its mirror image differ by about this much
_FROM_THE_LAST_FRAME = np.array([0 if name.startswith(("shift", "face")) else 0.5 for name in outputs.OUTPUTS])


class GazeReader:
    """This is the one place where a model's calibration is applied."""

    def __init__(self, graph: Path, calibration: Calibration) -> None:
        self._network = Network(graph)
        scale = np.array([calibration.scale.get(name, 1) for name in outputs.OUTPUTS], float)
        self._scales = scale, scale * outputs.MIRROR
        self._bias = np.array([calibration.bias.get(name, 0) for name in outputs.OUTPUTS], float)

    def read(self, image: Array, camera: Intrinsics, view: View) -> Reading:
        """Averages a crop and its mirror image, so that a mirrored picture gives the mirrored gaze."""
        return self._whole(self._centre(image, camera, view, False, math.inf))

    def settle(self, image: Array, camera: Intrinsics, view: View, tolerance: float = 1) -> Reading:
        """Moves the crop until it is centred on the eyes, and reads it."""
        half = self._centre(image, camera, view, False, tolerance)
        return half if half.certainty < HOPELESS else self._whole(half)

    def follow(self, image: Array, camera: Intrinsics, view: View, before: Reading, recent: bool) -> Reading:
        """As `settle`, at half the cost: while a look is steady, the last frame supplies one of the two crops."""
        was_mirrored, earlier = before.newest
        half = self._centre(image, camera, view, not was_mirrored, 1, before if recent else None)
        if half.certainty < HOPELESS:
            return half
        now, then = half.answer.tolist(), before.answer.tolist()
        blinked = now[outputs.EYES_CLOSED] * then[outputs.EYES_CLOSED] < 0
        (yaw, pitch), (last_yaw, last_pitch) = now[outputs.GAZE], then[outputs.GAZE]
        if blinked or math.hypot((yaw - last_yaw) * math.cos(pitch), pitch - last_pitch) > STEADY:
            return self._whole(half)
        return Reading(half.view, half.answer + (earlier - half.answer) * _FROM_THE_LAST_FRAME, half.crop, half.newest)

    def _centre(
        self,
        image: Array,
        camera: Intrinsics,
        view: View,
        mirrored: bool,
        tolerance: float,
        before: Reading | None = None,
    ) -> Reading:
        """Half a reading: of the crop alone, or of its mirror image alone."""
        for passes in range(1, MOST_PASSES + 1):
            crop = standardise(pixels := view.crop(image, camera))
            if before and passes == 1 and is_dark(pixels):
                crop = averaged(crop, before)
            answer = self._answer(crop, mirrored)
            half = Reading(view, answer, crop, (mirrored, answer))
            if half.off_centre <= tolerance or (passes >= PASSES_TO_FIND and half.certainty < HOPELESS):
                break
            view = half.centred
        return half

    def _whole(self, half: Reading) -> Reading:
        other = self._answer(half.crop, not half.newest[0])
        return Reading(half.view, (half.answer + other) / 2, half.crop, half.newest)

    def _answer(self, crop: Array, mirrored: bool) -> Array:
        batch = (cv2.flip(crop, 1) if mirrored else crop)[None, None]
        return self._network(batch)[0][0] * self._scales[mirrored] + self._bias
