"""Runs our own network. It gives gaze, head pose and eye contact, and also where the eyes are, so it can track them."""

from pathlib import Path

import numpy as np

from pepper_app.geometry import Array, Intrinsics
from pepper_app.vision import outputs
from pepper_app.vision.crop import View, standardise
from pepper_app.vision.engine import Network
from pepper_app.vision.manifest import Calibration
from pepper_app.vision.reading import Reading

MOST_PASSES = 5


class GazeReader:
    """This is the one place where a model's calibration is applied."""

    def __init__(self, graph: Path, calibration: Calibration) -> None:
        self._network = Network(graph)
        self._scale = np.array([calibration.scale.get(name, 1) for name in outputs.OUTPUTS])
        self._bias = np.array([calibration.bias.get(name, 0) for name in outputs.OUTPUTS])

    def read(self, image: Array, camera: Intrinsics, view: View) -> Reading:
        """Averages a crop and its mirror image, so that a mirrored picture gives exactly the mirrored gaze."""
        crop = standardise(view.crop(image, camera))
        direct, mirrored = self._network(np.array([[crop], [crop[:, ::-1]]]))[0]
        return Reading(view, (direct + mirrored * outputs.MIRROR) / 2 * self._scale + self._bias, crop)

    def settle(self, image: Array, camera: Intrinsics, view: View, tolerance: float = 1) -> Reading:
        """Reads again until the crop is centred on the eyes."""
        reading = self.read(image, camera, view)
        for _ in range(MOST_PASSES - 1):
            if reading.off_centre <= tolerance:
                break
            reading = self.read(image, camera, reading.centred)
        return reading
