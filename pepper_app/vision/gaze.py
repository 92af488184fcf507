"""Our own network: gaze, head pose and eye contact, and where the eyes are, which lets it track a face by itself."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pepper_app.geometry import Array, Intrinsics, direction, yaw_pitch
from pepper_app.vision import outputs
from pepper_app.vision.crop import View, standardise
from pepper_app.vision.engine import Network
from pepper_app.vision.manifest import GazeModel
from pepper_app.vision.mesh import Landmarks

# A crop whose shift is within this is centred well enough to be read.
CENTRED = np.array([2.5, 2.5, 0.06, 0.06])
MOST_PASSES = 4
MOST_DOWN_PX = 5
LANDMARK_SIGMA = math.radians(17)  # on the scale of the network's own sigma, which sets the share of each


@dataclass(frozen=True)
class Anchor:
    """What the face mesh adds. It learned from real faces, so it misreads other people than our network does."""

    down_px: float = 0  # how far below the network's eye line the mesh puts it, and so where the crop is taken
    yaw: float = 0  # added to the gaze
    pitch: float = 0


NO_ANCHOR = Anchor()


@dataclass(frozen=True)
class Reading:
    view: View  # of the crop that was read
    answer: Array  # laid out as in outputs.py
    anchor: Anchor

    @property
    def is_face(self) -> bool:
        return bool(self.answer[outputs.FACE] > 0)

    @property
    def off_centre(self) -> float:
        """Above 1, the crop should be taken again."""
        return float(abs((self.answer[outputs.SHIFT] + (0, self.anchor.down_px, 0, 0)) / CENTRED).max())

    @property
    def gaze(self) -> Array:
        yaw, pitch = self.answer[outputs.GAZE]
        return direction(yaw + self.anchor.yaw, pitch + self.anchor.pitch) @ self.view.view_from_camera

    @property
    def facing(self) -> Array:
        return direction(*self.answer[outputs.HEAD]) @ self.view.view_from_camera

    @cached_property
    def centred(self) -> View:
        return self.view.shifted(*self.answer[outputs.SHIFT].tolist())


class GazeReader:
    def __init__(self, model: GazeModel) -> None:
        self._network, self._landmark_weights = Network(model.path), model.landmark_weights
        self._scale, self._bias = np.ones(len(outputs.OUTPUTS)), np.zeros(len(outputs.OUTPUTS))
        self._scale[outputs.EYE_CONTACT], self._bias[outputs.EYE_CONTACT] = (
            model.eye_contact_scale,
            model.eye_contact_bias,
        )
        self._bias[outputs.LOG_SIGMA] = math.log(model.sigma_scale)

    def read(self, image: Array, camera: Intrinsics, view: View, anchor: Anchor = NO_ANCHOR) -> Reading:
        """Averages a crop and its mirror image, so that a mirrored picture gives exactly the mirrored gaze."""
        view = view.shifted(0, anchor.down_px, 0, 0)
        crop = standardise(view.crop(image, camera))
        direct, mirrored = self._network(np.array([[crop], [crop[:, ::-1]]]))[0]
        return Reading(view, (direct + mirrored * outputs.MIRROR) / 2 * self._scale + self._bias, anchor)

    def settle(
        self, image: Array, camera: Intrinsics, view: View, tolerance: float = 1, anchor: Anchor = NO_ANCHOR
    ) -> Reading:
        """Reads again until the crop is centred on the eyes."""
        reading = self.read(image, camera, view, anchor)
        for _ in range(MOST_PASSES - 1):
            if reading.off_centre <= tolerance:
                break
            reading = self.read(image, camera, reading.centred, anchor)
        return reading

    def anchored(self, image: Array, camera: Intrinsics, reading: Reading, landmarks: Landmarks) -> Reading:
        """The same face, read again with the mesh's help."""
        theirs = landmarks.view(camera)
        down_px = float(np.clip(reading.centred.shift_to(theirs)[1], -MOST_DOWN_PX, MOST_DOWN_PX))
        reading = self.read(image, camera, reading.centred, Anchor(down_px))
        opinion = direction(*np.append(landmarks.shape(camera), 1) @ self._landmark_weights) @ theirs.view_from_camera
        difference = yaw_pitch(reading.view.view_from_camera @ opinion) - reading.answer[outputs.GAZE]
        variance = np.exp(2 * reading.answer[outputs.LOG_SIGMA])
        return replace(reading, anchor=Anchor(down_px, *difference * variance / (variance + LANDMARK_SIGMA**2)))
