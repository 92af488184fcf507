"""The gaze network's input. Training, calibration and the robot all prepare it here."""

import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from pepper_app.geometry import EYE_SPAN, Array, Intrinsics, Transform, axes_along, length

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
        x, y, _ = self.view_from_camera
        eyes = self.eyes + (right_px * x + down_px * y) * (EYE_SPAN / SPAN_PX)
        return View.of(eyes * math.exp(-log_zoom), math.cos(roll) * x + math.sin(roll) * y)

    def shift_to(self, other: "View") -> Array:
        """The inverse of `shifted`."""
        x, y, z = self.view_from_camera @ other.eyes
        zoom = length(self.eyes) / z
        right = self.view_from_camera @ other.view_from_camera[0]
        scale = zoom * SPAN_PX / EYE_SPAN
        return np.array([x * scale, y * scale, math.log(zoom), math.atan2(right[1], right[0])])

    def crop(self, image: Array, camera: Intrinsics) -> Array:
        """The gaze network's grey pixels."""
        return grey(self.photograph(image, camera, SPAN_PX, EYES_PX, (WIDTH, HEIGHT)))

    def photograph(
        self, image: Array, camera: Intrinsics, span_px: float, eyes_px: tuple[float, float], size: tuple[int, int]
    ) -> Array:
        """With `span_px` between the outer eye corners, and the point between them at `eyes_px`."""
        virtual_focal = span_px / EYE_SPAN * length(self.eyes)
        # A near face is warped large and then averaged down, so that it does not alias.
        oversampling = min(math.ceil(camera.fx / virtual_focal - 0.3), 6) or 1
        virtual = Intrinsics(virtual_focal, virtual_focal, *eyes_px).window(0, 0, oversampling)
        warp = virtual.matrix @ self.view_from_camera @ camera.inverse_matrix
        larger = (size[0] * oversampling, size[1] * oversampling)
        pixels = cv2.warpPerspective(image, warp, larger, borderMode=cv2.BORDER_REPLICATE)
        return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)


def grey(pixels: Array) -> Array:
    """From BGR, YUV422 or grey."""
    if pixels.shape[2:] == (2,):
        return cv2.LUT(pixels[..., 0], _FROM_LUMA)
    return cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY) if pixels.ndim == 3 else pixels


def standardise(crop: Array) -> Array:
    """Log intensity, scaled to the contrast around the eyes, so that exposure and skin tone matter little."""
    mean, deviation = (moment.item() for moment in cv2.meanStdDev(cv2.LUT(crop[EYE_BAND], _LOG)))
    return cv2.LUT(crop, 3 * np.tanh((_LOG - mean) / (3 * deviation + 0.06)))
