"""Our own network: gaze, head pose and eye contact, and where the eyes are, which lets it track a face by itself."""

import math
from dataclasses import dataclass

import numpy as np

from pepper_app.geometry import Array, Intrinsics
from pepper_app.vision import outputs
from pepper_app.vision.crop import View, standardise
from pepper_app.vision.engine import Network
from pepper_app.vision.manifest import GazeModel

# A crop whose shift is within this is centred well enough to be read.
CENTRED = np.array([2.5, 2.5, 0.06, 0.06])
MOST_PASSES = 4


@dataclass(frozen=True)
class Reading:
    view: View  # of the crop that was read
    answer: Array  # laid out as in outputs.py

    @property
    def is_face(self) -> bool:
        return bool(self.answer[outputs.FACE] > 0)

    @property
    def off_centre(self) -> float:
        """Above 1, the crop should be taken again."""
        return float(abs(self.answer[outputs.SHIFT] / CENTRED).max())

    @property
    def centred(self) -> View:
        return self.view.shifted(*self.answer[outputs.SHIFT].tolist())


class GazeReader:
    def __init__(self, model: GazeModel) -> None:
        self._network = Network(model.path)
        self._scale, self._bias = np.ones(len(outputs.OUTPUTS)), np.zeros(len(outputs.OUTPUTS))
        self._scale[outputs.EYE_CONTACT], self._bias[outputs.EYE_CONTACT] = (
            model.eye_contact_scale,
            model.eye_contact_bias,
        )
        self._bias[outputs.LOG_SIGMA] = math.log(model.sigma_scale)

    def read(self, image: Array, camera: Intrinsics, view: View) -> Reading:
        """Averages a crop and its mirror image, so that a mirrored picture gives exactly the mirrored gaze."""
        crop = standardise(view.crop(image, camera))
        direct, mirrored = self._network(np.array([[crop], [crop[:, ::-1]]]))[0]
        return Reading(view, (direct + mirrored * outputs.MIRROR) / 2 * self._scale + self._bias)

    def settle(self, image: Array, camera: Intrinsics, view: View, tolerance: float = 1) -> Reading:
        """Reads again until the crop is centred on the eyes."""
        reading = self.read(image, camera, view)
        for _ in range(MOST_PASSES - 1):
            if reading.off_centre <= tolerance:
                break
            reading = self.read(image, camera, reading.centred)
        return reading
