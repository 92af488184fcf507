"""A lens that distorts, in either of OpenCV's models. Pictures stay as they are: only the geometry knows of it."""

import math
from dataclasses import dataclass, replace
from functools import cache, cached_property

import cv2
import numpy as np

from pepper_app.errors import UserError
from pepper_app.geometry import Array, Intrinsics

ANGLES = np.radians(np.arange(0, 180, 0.25))  # from the optical axis
WIDEST = math.radians(88)
KNOTS = np.linspace(0, 1, 4)


@dataclass(frozen=True)
class Lens(Intrinsics):
    coefficients: tuple[float, ...]
    fisheye: bool
    size: tuple[float, ...] | None = None  # of the pictures that it was calibrated on

    def project(self, points: Array) -> Array:
        """A polynomial folds back outside the picture, so what is further out is spread evenly instead."""
        flat = points.reshape(-1, 3)
        aside = np.maximum(np.hypot(flat[:, :1], flat[:, 1:2]), 1e-12)
        angles = np.arctan2(aside, flat[:, 2:])
        held = np.minimum(angles, self._widest)
        on_plane = self._distorted(flat[:, :2] / aside * np.tan(held)) * (angles / held)
        return (on_plane * (self.fx, self.fy) + (self.cx, self.cy)).reshape(*points.shape[:-1], 2)

    def rays(self, pixels: Array) -> Array:
        """The radial part is looked up, and the rest is small enough to be corrected for."""
        aimed_at = pixels
        for _ in range(4):
            on_plane = (aimed_at - (self.cx, self.cy)) / (self.fx, self.fy)
            radii = np.maximum(np.linalg.norm(on_plane, axis=-1, keepdims=True), 1e-12)
            angles = np.interp(radii, self._radii, ANGLES)
            rays = np.concatenate([on_plane / radii * np.sin(angles), np.cos(angles)], -1)
            aimed_at = aimed_at + pixels - self.project(rays)
        return rays

    def cut_out(self, image: Array, corners: Array, size: tuple[int, int]) -> Array:
        """A rectangle in space, from its top left corner clockwise, as a pinhole that faced it would see it.

        A homography is not enough: it leaves the face bent by two pixels, which the network reads as 4° of gaze.
        """
        start, right, _, below = corners
        knots = self.project(start + KNOTS[:, None, None] * (below - start) + KNOTS[:, None] * (right - start))
        xs, ys = ((_cubic(size[1]) @ knots[..., axis] @ _cubic(size[0]).T).astype(np.float32) for axis in range(2))
        return cv2.remap(image, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    def sized(self, width: int, height: int) -> "Lens":
        """The same lens, for a picture that may have been scaled since."""
        zoom = width / self.size[0] if self.size else 1
        centred = abs(self.cx / width - 0.5) < 1 / 6 and abs(self.cy / height - 0.5) < 1 / 6
        if abs(zoom * self.size[1] - height) > 2 if self.size else not centred:
            raise UserError(f"The calibration does not fit a {width}x{height} picture. Calibrate at that size.")
        return replace(self, **vars(self.window(0, 0, zoom)), size=(width, height))

    def _distorted(self, on_plane: Array) -> Array:
        coefficients = np.array(self.coefficients)
        if self.fisheye:
            return cv2.fisheye.distortPoints(on_plane[None], np.eye(3), coefficients).reshape(-1, 2)
        points, still = np.column_stack([on_plane, np.ones(len(on_plane))]), np.zeros(3)
        return cv2.projectPoints(points, still, still, np.eye(3), coefficients)[0].reshape(-1, 2)

    @cached_property
    def _widest(self) -> float:
        """The angle up to which the calibration still spreads the picture outwards."""
        angles = ANGLES[ANGLES <= WIDEST]
        radii = self._distorted(np.outer(np.tan(angles), [1, 0]))[:, 0]
        spreading = np.logical_and.accumulate(np.diff(radii) > 0.1 * ANGLES[1])
        return float(angles[max(spreading.sum(), 1)])

    @cached_property
    def _radii(self) -> Array:
        return (self.project(np.column_stack([np.sin(ANGLES), 0 * ANGLES, np.cos(ANGLES)]))[:, 0] - self.cx) / self.fx


@cache
def _cubic(pixels: int) -> Array:
    """The weights that take values at the knots to each pixel's middle."""
    return np.vander((np.arange(pixels) + 0.5) / pixels, len(KNOTS)) @ np.linalg.inv(np.vander(KNOTS))
