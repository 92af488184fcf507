"""The one way in which every training picture frames a face, whether it is rendered or photographed."""

import numpy as np

from pepper_app.geometry import EYE_SPAN, Array, Intrinsics
from pepper_app.vision.crop import View

SIDE_PX = 192
SIZE = (SIDE_PX, SIDE_PX)
SPAN_PX, EYES_PX = 92, (95.5, 98)
PX_PER_MM = SPAN_PX / (1000 * EYE_SPAN)


def camera_for(distance: float, span: float = EYE_SPAN) -> Intrinsics:
    focal = SPAN_PX * distance / span
    return Intrinsics(focal, focal, *EYES_PX)


def straight_ahead(distance: float) -> View:
    return View(np.array([0, 0, distance]), np.eye(3))


def to_pixels(millimetres: Array) -> Array:
    return millimetres[..., :2] * PX_PER_MM + EYES_PX
