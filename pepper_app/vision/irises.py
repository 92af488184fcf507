"""A second opinion on the gaze, from MediaPipe's iris and eyelid landmarks.

They were learned from real faces, so they misread other people than our network does.
"""

import math
from dataclasses import replace

import numpy as np

from pepper_app.geometry import Array, length
from pepper_app.vision import outputs
from pepper_app.vision.crop import View, grey
from pepper_app.vision.engine import Network
from pepper_app.vision.manifest import FACE_NETWORKS, IrisFit
from pepper_app.vision.picture import Picture
from pepper_app.vision.reading import Reading

SIDE_PX, SPAN_PX, EYE_OFFSET_PX = 64, 88, 31  # a pixel is a millimetre
BRIGHTNESS = 0.45
SPAN_FADES = math.radians(8)
CORNERS, LIDS, IRIS = [0, 8], [0, 2, 4, 6, 10, 12, 14], 16
MIRROR = outputs.MIRROR[outputs.GAZE]


class IrisLandmarks:
    def __init__(self) -> None:
        self._network = Network(FACE_NETWORKS / f"iris{Network.SUFFIX}")

    def outlines(self, picture: Picture, view: View, head_yaw: float) -> Array:
        """17 points of each eye, in millimetres from between the eyes. The picture's right eye is second, and mirrored.

        They are the outer corner, seven along the lower lid, the inner corner, seven along the upper lid from the
        outside in, and the middle of the iris.
        """
        middle = (SIDE_PX - 0.5, SIDE_PX / 2 - 0.5)
        strip = grey(view.photograph(picture.pixels, picture.camera, SPAN_PX, middle, (2 * SIDE_PX, SIDE_PX)))
        strip = np.minimum(strip * np.float32(BRIGHTNESS / (strip[12:52, 20:108].mean() + 1)), 1)
        start = SIDE_PX // 2 - round(EYE_OFFSET_PX * math.cos(head_yaw))
        eyes = [self._points(half[:, start : start + SIDE_PX]) for half in (strip, strip[:, ::-1])]
        return np.subtract(eyes, (SIDE_PX - start, SIDE_PX / 2))

    def terms(self, picture: Picture, reading: Reading) -> Array:
        head = reading.answer[outputs.HEAD]
        return iris_terms(self.outlines(picture, reading.centred, head[0]), head)

    def _points(self, eye: Array) -> Array:
        outline, iris = (points.reshape(-1, 3)[:, :2] for points in self._network(np.array([[eye] * 3])))
        return np.vstack([outline[:IRIS], iris[0]])


def iris_terms(outlines: Array, head: Array) -> Array:
    """A row of terms for yaw, and one for pitch. A mirrored picture negates the first and keeps the second."""
    shapes = (outlines[:, [*LIDS, IRIS]] - outlines[:, CORNERS].mean(1, keepdims=True)).reshape(2, -1)
    left, right = np.c_[shapes, [head, head * MIRROR], [1, 1]]
    return np.array([left - right, left + right])


class IrisOpinion:
    PERIOD = 1.0  # seconds; most of a correction belongs to the person, so it holds between frames

    def __init__(self, fits: list[IrisFit]) -> None:
        self._fits, self._landmarks = fits, IrisLandmarks()

    def __call__(self, picture: Picture, reading: Reading) -> Reading:
        """Each opinion counts by the inverse of its variance."""
        terms, gaze = self._landmarks.terms(picture, reading), reading.answer[outputs.GAZE]
        variance, correction = np.exp(2 * reading.answer[outputs.LOG_SIGMA]), np.zeros(2)
        for fit in self._fits:
            own = ((terms * fit.weights).sum(1) - gaze) * variance / (variance + fit.sigma**2)
            beyond = length(gaze - gaze.clip(*fit.span.T)) if fit.span is not None else 0
            correction += (own - correction) * math.exp(-((beyond / SPAN_FADES) ** 2))
        return replace(reading, correction=correction)
