"""Cameras, directions and rays. Frames and signs are tabulated in docs/geometry.md."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

Array = np.ndarray

EYE_SPAN = 0.088  # between an adult's outer eye corners
UP = np.array([0.0, 0, 1])  # in the robot frame


def unit(vectors: Array) -> Array:
    return vectors / np.sqrt((vectors * vectors).sum(-1, keepdims=True))


def length(vector: Array) -> float:
    return math.sqrt(vector @ vector)


def angle_between(a: Array, b: Array) -> Array:
    return np.arccos(np.clip((unit(a) * unit(b)).sum(-1), -1, 1))


def rotation(axis: str, angle: float) -> Array:
    """A right-handed turn about "x", "y" or "z"."""
    c, s = math.cos(angle), math.sin(angle)
    if axis == "x":
        return np.array([[1, 0, 0], [0, c, -s], [0, s, c]])
    if axis == "y":
        return np.array([[c, 0, s], [0, 1, 0], [-s, 0, c]])
    return np.array([[c, -s, 0], [s, c, 0], [0, 0, 1]])


def direction(yaw: float, pitch: float) -> Array:
    """The unit vector of a look, in camera axes. Zero is at the camera; yaw is to the picture's left, pitch up."""
    return np.array([-math.cos(pitch) * math.sin(yaw), -math.sin(pitch), -math.cos(pitch) * math.cos(yaw)])


def yaw_pitch(vectors: Array) -> Array:
    """The inverse of `direction`, for one vector or many."""
    x, y, z = -vectors.T
    return np.array([np.arctan2(x, z), np.arctan2(y, np.hypot(x, z))]).T


def axes_along(forward: Array, right: Array) -> Array:
    """Camera-like axes, as rows: z along `forward`, and x as near to `right` as it can be."""
    z = _unit_floats(*forward.tolist())  # it runs many times a frame, and numpy is slow at three numbers
    y = _unit_floats(*_cross(z, right.tolist()))
    return np.array([_cross(y, z), y, z])


def _unit_floats(x: float, y: float, z: float) -> list[float]:
    size = math.hypot(x, y, z) or math.nan
    return [x / size, y / size, z / size]


def _cross(a: list[float], b: list[float]) -> list[float]:
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]


def level_axes(look: Array) -> Array:
    """The axes of a level camera that a look in the robot frame points straight at."""
    return axes_along(-look, np.array([-look[1], look[0], 0]) + 1e-9)


def ray_meets_plane(origin: Array, ray: Array, on_plane: Array, normal: Array) -> Array | None:
    """Where a ray meets the plane through the point `on_plane`; None if it runs along the plane or away from it."""
    gap, approach = (on_plane - origin) @ normal, ray @ normal
    return origin + ray * gap / approach if gap * approach > 0 else None


def point_at_height(origin: Array, ray: Array, height: float) -> Array | None:
    """Where a ray in the robot frame comes down onto a level surface; None if it is flat or points away."""
    return ray_meets_plane(origin, ray, height * UP, UP) if ray[2] < -1e-3 else None


@dataclass(frozen=True)
class Transform:
    """A rigid motion, named `a_from_b` where it is used."""

    rotation: Array
    translation: Array

    def __call__(self, points: Array) -> Array:
        return points @ self.rotation.T + self.translation

    def __matmul__(self, other: "Transform") -> "Transform":
        return Transform(self.rotation @ other.rotation, self(other.translation))

    def inverse(self) -> "Transform":
        return Transform(self.rotation.T, -self.translation @ self.rotation)


IDENTITY = Transform(np.eye(3), np.zeros(3))


@dataclass(frozen=True)
class Intrinsics:
    """A pinhole camera, in pixels. Pixel centres are at whole numbers."""

    fx: float
    fy: float
    cx: float
    cy: float

    @classmethod
    def pepper(cls, width: int = 640, height: int = 480) -> Self:
        """Pepper's top camera, scaled to the longer side of a picture."""
        focal = 598 * max(width, height) / 640
        return cls(focal, focal, (width - 1) / 2, (height - 1) / 2)

    @property
    def matrix(self) -> Array:
        return np.array([[self.fx, 0, self.cx], [0, self.fy, self.cy], [0, 0, 1]])

    @cached_property
    def inverse_matrix(self) -> Array:
        return np.linalg.inv(self.matrix)

    def project(self, points: Array) -> Array:
        return points[..., :2] / points[..., 2:] * (self.fx, self.fy) + (self.cx, self.cy)

    def rays(self, pixels: Array) -> Array:
        on_plane = (pixels - (self.cx, self.cy)) / (self.fx, self.fy)
        return unit(np.concatenate([on_plane, np.ones_like(on_plane[..., :1])], -1))

    def window(self, left: float, top: float, zoom: float) -> "Intrinsics":
        """The camera of a cut-out that starts at that pixel and is enlarged by `zoom`."""
        cx, cy = (self.cx - left + 0.5) * zoom - 0.5, (self.cy - top + 0.5) * zoom - 0.5
        return Intrinsics(self.fx * zoom, self.fy * zoom, cx, cy)
