"""Square parts of a picture, as MediaPipe's networks take them."""

import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from pepper_app.geometry import Array

INPUT_PX = 192
FACE_SIZE = 0.15  # metres across the detector's box
MARGIN = 1.5  # the mesh sees this much more than the face


@dataclass(frozen=True)
class Region:
    centre: Array
    side: float
    roll: float = 0

    @classmethod
    def around_face(cls, centre: Array, size: float, eye_line: Array) -> Self:
        return cls(centre, MARGIN * size, math.atan2(eye_line[1], eye_line[0]))

    def _picture_from_input(self, pixels: int) -> Array:
        cos, sin = math.cos(self.roll), math.sin(self.roll)
        linear = np.array([[cos, -sin], [sin, cos]]) * (self.side / pixels)
        return np.column_stack([linear, self.centre - linear.sum(1) * (pixels - 1) / 2])

    def tensor(self, image: Array, lowest: float, outside: int) -> Array:
        """RGB from `lowest` to 1, channels first. `outside` is the OpenCV border for what the picture lacks."""
        pixels = INPUT_PX * (2 if self.side > 2 * INPUT_PX else 1)  # averaged down below, against aliasing
        warp, flags = self._picture_from_input(pixels), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        square = cv2.warpAffine(image, warp, (pixels, pixels), flags=flags, borderMode=outside)
        square = cv2.resize(square, (INPUT_PX, INPUT_PX), interpolation=cv2.INTER_AREA)
        planes = np.array(cv2.split(square)[::-1], np.float32)
        planes *= (1 - lowest) / 255
        planes += lowest
        return planes[None]

    def to_picture(self, points: Array) -> Array:
        """From a network's coordinates, which put 0 at the input's edge."""
        warp = self._picture_from_input(INPUT_PX)
        return (points - 0.5) @ warp[:, :2].T + warp[:, 2]
