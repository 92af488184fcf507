"""A research model that the user imported. It gives the gaze, and our network still follows the face."""

import math
from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from pepper_app.geometry import EYE_SPAN, Array, Intrinsics, axes_along, direction, yaw_pitch
from pepper_app.vision import outputs
from pepper_app.vision.crop import View
from pepper_app.vision.engine import Network
from pepper_app.vision.face import face_region
from pepper_app.vision.manifest import Imported
from pepper_app.vision.mesh import FaceMesh, Landmarks
from pepper_app.vision.picture import Picture
from pepper_app.vision.reading import Reading

SIDE_PX = 224
FOREHEAD = 0.1  # a detector's box is this much taller than the mesh, which stops below the hairline
XGAZE_FOCAL_PX, XGAZE_DISTANCE, NOSE_WINGS = 960, 0.6, [98, 327]
# These models give neither a spread nor eye contact, so both follow from the 10° that they usually miss by.
SIGMA, EYE_CONTACT_ANGLE, EYE_CONTACT_BLUR = np.radians([8, 10, 3])


def tight_box(image: Array, camera: Intrinsics, landmarks: Landmarks) -> tuple[Array, Array]:
    """L2CS's input: the face's upright box, squashed square."""
    low, high = landmarks.pixels.min(0), landmarks.pixels.max(0)
    low[1] -= FOREHEAD * (high[1] - low[1])
    size = np.maximum(high - low, 2).round().astype(int).tolist()
    box = cv2.getRectSubPix(image, size, ((low + high) / 2).tolist())
    return cv2.resize(box, (SIDE_PX, SIDE_PX)), axes_along(landmarks.view(camera).eyes, np.array([1.0, 0, 0]))


def normalised(image: Array, camera: Intrinsics, landmarks: Landmarks) -> tuple[Array, Array]:
    """ETH-XGaze's input: a virtual camera 0.6 m from the middle of the eye corners and the nose."""
    view = View.of(landmarks.in_space(camera, NOSE_WINGS).mean(0), landmarks.view(camera).view_from_camera[0])
    span_px, middle = XGAZE_FOCAL_PX * EYE_SPAN / XGAZE_DISTANCE, SIDE_PX / 2
    return view.photograph(image, camera, span_px, (middle, middle), (SIDE_PX, SIDE_PX)), view.view_from_camera


# Each gives BGR pixels, and the axes that the model answers in.
CROPS: dict[str, Callable[[Array, Intrinsics, Landmarks], tuple[Array, Array]]] = {
    "l2cs": tight_box,
    "eth-xgaze": normalised,
}


def tensor(crop: Array) -> Array:
    """RGB from 0 to 1, channels first. The graph does the rest of its own normalising, and its decoding."""
    return crop[..., ::-1].transpose(2, 0, 1) / np.float32(255)


class ImportedCrop:
    def __init__(self, kind: str) -> None:
        self._crop, self._mesh = CROPS[kind], FaceMesh()

    def __call__(self, picture: Picture, reading: Reading) -> tuple[Array, Array]:
        image, camera = picture.image, picture.camera
        return self._crop(image, camera, self._mesh(image, face_region(reading.centred, reading.facing, camera)))


class ImportedOpinion:
    PERIOD = 0.0

    def __init__(self, model: Imported) -> None:
        self._crop, self._network = ImportedCrop(model.kind), Network(model.path)

    def __call__(self, picture: Picture, reading: Reading) -> Reading:
        crop, axes = self._crop(picture, reading)
        angles = self._network(np.array([tensor(crop)]))[0][0]
        answer = reading.answer.copy()
        answer[outputs.GAZE] = yaw_pitch(reading.view.view_from_camera @ (direction(*angles) @ axes))
        answer[outputs.LOG_SIGMA] = math.log(SIGMA)
        answer[outputs.EYE_CONTACT] = (EYE_CONTACT_ANGLE - math.hypot(*answer[outputs.GAZE])) / EYE_CONTACT_BLUR
        return replace(reading, answer=answer)
