"""The gaze network's input. Training, calibration and the robot all prepare it here."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Self

import cv2
import numpy as np

from pepper_app.geometry import EYE_SPAN, Array, Intrinsics, Transform, axes_along, length
from pepper_app.vision.lens import Lens

WIDTH, HEIGHT = 96, 80
SPAN_PX = 60
EYES_PX = (47.5, 35.5)
EYE_BAND = np.s_[24:44, 16:80]
_LOG = np.log(np.arange(256, dtype=np.float32) + 10)
_FROM_LUMA = ((np.arange(256) - 16) * 255 / 219).round().clip(0, 255).astype(np.uint8)


@dataclass(frozen=True)
class View:
    """A virtual camera that looks straight at a face, and holds its eyes level and at one size."""

    eyes: Array  # in the camera frame, were the eye corners EYE_SPAN apart
    view_from_camera: Array

    @classmethod
    def of(cls, eyes: Array, right: Array) -> Self:
        return cls(eyes, axes_along(eyes, right))

    def carried(self, world_from_camera: Transform) -> "View":
        """The same view in a frame whose origin is no camera. Its axes still lie along and across the line of sight."""
        return View(world_from_camera(self.eyes), self.view_from_camera @ world_from_camera.rotation.T)

    def seen_by(self, camera_from_world: Transform) -> "View":
        return View.of(camera_from_world(self.eyes), camera_from_world.rotation @ self.view_from_camera[0])

    def shifted(self, right_px: float, down_px: float, log_zoom: float, roll: float) -> "View":
        """The view of a face that appears in this one's crop that far off centre, enlarged and rolled clockwise."""
        zoom = math.exp(-log_zoom)
        metres = zoom * EYE_SPAN / SPAN_PX
        steps = np.array([[right_px * metres, down_px * metres, 0], [math.cos(roll), math.sin(roll), 0]])
        moved = steps.dot(self.view_from_camera)
        return View.of(self.eyes * zoom + moved[0], moved[1])

    def shift_to(self, other: "View") -> Array:
        """The inverse of `shifted`."""
        x, y, z = self.view_from_camera @ other.eyes
        zoom = length(self.eyes) / z
        right = self.view_from_camera @ other.view_from_camera[0]
        scale = zoom * SPAN_PX / EYE_SPAN
        return np.array([x * scale, y * scale, math.log(zoom), math.atan2(right[1], right[0])])

    def crop(self, image: Array, camera: Intrinsics) -> Array:
        """The gaze network's grey pixels."""
        return self.photograph(image, camera, SPAN_PX, EYES_PX, (WIDTH, HEIGHT), grey)

    def photograph(
        self,
        image: Array,
        camera: Intrinsics,
        span_px: float,
        eyes_px: tuple[float, float],
        size: tuple[int, int],
        convert: Callable[[Array], Array] = np.asarray,
    ) -> Array:
        """With `span_px` between the outer eye corners, and the point between them at `eyes_px`.

        Only the part of the picture that shows goes through `convert`.
        """
        # A near face is warped large and then averaged down, so that it does not alias.
        times = min(math.ceil(camera.fx * EYE_SPAN / (span_px * length(self.eyes)) - 0.3), 6) or 1
        on_the_face, corners = _corners(span_px, eyes_px, size, times)
        points = on_the_face.dot(self.view_from_camera) + self.eyes
        if isinstance(camera, Lens):
            pixels = convert(camera.cut_out(image, points, (size[0] * times, size[1] * times)))
            return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
        seen = camera.project(points).astype(np.float32)
        if min(points[:, 2].tolist()) > 0:
            left, top, width, height = cv2.boundingRect(seen)
            x, y = min(max(left, 0), image.shape[1] - 1), min(max(top, 0), image.shape[0] - 1)
            image = image[y : max(top + height, y) + 1, x : max(left + width, x) + 1]
            seen -= np.array([x, y], np.float32)
        warp, larger = cv2.getPerspectiveTransform(seen, corners), (size[0] * times, size[1] * times)
        pixels = cv2.warpPerspective(convert(image), warp, larger, borderMode=cv2.BORDER_REPLICATE)
        return pixels if times == 1 else cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)


@cache
def _corners(span_px: float, eyes_px: tuple[float, float], size: tuple[int, int], times: int) -> tuple[Array, Array]:
    """A crop's corners: in metres from between the eyes, and in its own pixels when it is `times` as large."""
    edges = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * size
    return np.c_[(edges - 0.5 - eyes_px) * EYE_SPAN / span_px, np.zeros(4)], (edges * times - 0.5).astype(np.float32)


def grey(pixels: Array) -> Array:
    """From BGR, YUV422 or grey."""
    if pixels.shape[2:] == (2,):
        return cv2.LUT(cv2.extractChannel(pixels, 0), _FROM_LUMA)
    return cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY) if pixels.ndim == 3 else pixels


def standardise(crop: Array) -> Array:
    """Log intensity, scaled to the contrast around the eyes, so that exposure and skin tone matter little."""
    mean, deviation = cv2.meanStdDev(cv2.LUT(crop[EYE_BAND], _LOG))
    return cv2.LUT(crop, 3 * np.tanh((_LOG - mean.item()) / (3 * deviation.item() + 0.06)))
