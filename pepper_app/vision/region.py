"""Square parts of a picture, as MediaPipe's networks take them."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from pepper_app.geometry import Array

INPUT_PX = 192
FACE_SIZE = 0.15  # metres across the detector's box
DIM, MOST_GAIN, HIGHLIGHT_SAMPLES = 90, 5, 8
MARGIN = 1.5  # the mesh sees this much more than the face


@dataclass(frozen=True)
class Region:
    centre: Array
    side: float
    roll: float = 0
    input_size: tuple[int, int] = (INPUT_PX, INPUT_PX)  # less where the picture does not fill the square

    @classmethod
    def around_face(cls, centre: Array, size: float, eye_line: Array) -> Self:
        return cls(centre, MARGIN * size, math.atan2(eye_line[1], eye_line[0]))

    @cached_property
    def _picture_from_input(self) -> Array:
        cos, sin = (turn(self.roll) * self.side / INPUT_PX for turn in (math.cos, math.sin))
        (x, y), across, down = self.centre.tolist(), (self.input_size[0] - 1) / 2, (self.input_size[1] - 1) / 2
        return np.array([[cos, -sin, x - cos * across + sin * down], [sin, cos, y - sin * across - cos * down]])

    def tensor(self, image: Array, lowest: float, outside: int) -> Array:
        """RGB from `lowest` to 1, channels first. `outside` is the OpenCV border for what the picture lacks."""
        warp, side = self._picture_from_input.copy(), self.side
        if side > 2 * INPUT_PX:
            reach = side / 2 * (abs(math.cos(self.roll)) + abs(math.sin(self.roll))) + 2
            (left, top), (right, bottom) = np.clip([self.centre - reach, self.centre + reach], 0, None).astype(int)
            if (part := image[top:bottom, left:right]).size:
                image = part
                warp[:, 2] -= left, top
        while side > 2 * INPUT_PX and min(image.shape[:2]) > 1:  # against aliasing
            even = image[: image.shape[0] // 2 * 2, : image.shape[1] // 2 * 2]
            image, warp, side = (
                cv2.resize(even, None, None, 0.5, 0.5, cv2.INTER_AREA),
                (warp - (0, 0, 0.5)) / 2,
                side / 2,
            )
        pixels = cv2.warpAffine(image, warp, self.input_size, None, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, outside)
        planes = np.array(cv2.split(pixels)[::-1], np.float32)
        # MediaPipe's networks miss dim faces, so a picture whose highlights are dark is brightened.
        highlight = np.sort(pixels[::8, ::8, 1], None)[-HIGHLIGHT_SAMPLES]
        if highlight < DIM:
            np.minimum(planes * (DIM / max(highlight, DIM / MOST_GAIN)), 255, out=planes)
        planes *= (1 - lowest) / 255
        planes += lowest
        return planes[None]

    def to_picture(self, points: Array) -> Array:
        """From a network's coordinates, which put 0 at the input's edge."""
        warp = self._picture_from_input
        return (points - 0.5) @ warp[:, :2].T + warp[:, 2]
