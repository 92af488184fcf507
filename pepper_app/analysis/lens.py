"""A lens that distorts, from an OpenCV calibration. Pictures stay as they are: only the geometry knows of it."""

import math
import re
import zipfile
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import cv2
import numpy as np
import yaml

from pepper_app.errors import UserError
from pepper_app.geometry import Array, Intrinsics
from pepper_app.text import decode_yaml

LARGEST_MB = 2
ANGLES = np.radians(np.arange(0, 180, 0.25))  # from the optical axis
WIDEST = math.radians(88)

# As OpenCV's samples and tutorials, and ROS, name them: in lower case, and without underscores.
MATRIX = ("cameramatrix", "mtx", "k")
DISTORTION = ("distortioncoefficients", "distcoeffs", "distcoeff", "distcoefs", "dist", "d")
COUNTS = (4, 5, 8, 12, 14)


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


def read_calibration(path: Path) -> Lens:
    """Four coefficients are a fisheye's unless the file names its model, since `calibrateCamera` gives five or more."""
    if path.stat().st_size > LARGEST_MB * 1e6:
        raise UserError(f"{path} is over {LARGEST_MB} MB. Check that it is the calibration.")
    try:
        fields = {name.lower().replace("_", ""): value for name, value in _fields(path).items()}
        matrix, coefficients = (
            _numbers(next((fields[name] for name in names if name in fields), [])) for names in (MATRIX, DISTORTION)
        )
        size = [number for name in ("imagewidth", "imageheight") for number in _numbers(fields.get(name, []))]
    except (ValueError, TypeError, AttributeError, RecursionError, SyntaxError, yaml.YAMLError) as error:
        raise UserError(f"{path} is no calibration. Give OpenCV's, as YAML, XML, JSON or NPZ.") from error
    if len(matrix) != 9 or not min(matrix[0], matrix[4]) >= 20 or matrix[6:] != [0, 0, 1]:
        raise UserError(f"{path} needs camera_matrix, as three rows of three in pixels. Add it.")
    model = str(fields.get("distortionmodel", fields.get("fisheyemodel", ""))).strip().lower()
    fisheye = model in ("equidistant", "fisheye", "1", "true") if model else len(coefficients) == 4
    if len(coefficients) not in ((4,) if fisheye else COUNTS):
        raise UserError(f"{path} needs distortion_coefficients: 4 for a fisheye, or else 5, 8, 12 or 14. Check them.")
    known_size = tuple(size) if len(size) == 2 and min(size) > 0 else None
    return Lens(matrix[0], matrix[4], matrix[2], matrix[5], tuple(coefficients), fisheye, known_size)


def _fields(path: Path) -> dict[str, Any]:
    if zipfile.is_zipfile(path):
        with np.load(path) as arrays:
            return {name: arrays[name].tolist() for name in arrays}
    text = decode_yaml(path.read_bytes()).expandtabs()
    if text.lstrip().startswith("<"):
        return {node.tag: node.findtext("data") or node.text for node in ElementTree.fromstring(text)}
    return yaml.load(re.sub(r"%YAML:.*", "", text), yaml.BaseLoader)  # OpenCV's header is no YAML


def _numbers(value: Any, depth: int = 0) -> list[float]:
    if isinstance(value, dict):
        value = value.get("data")
    if isinstance(value, list) and depth < 3 and len(value) <= max(COUNTS):
        return [number for item in value for number in _numbers(item, depth + 1)]
    numbers = [float(word) for word in (value.split() if isinstance(value, str) else [value])]
    if not all(map(math.isfinite, numbers)):
        raise ValueError(value)
    return numbers
