from dataclasses import dataclass
from functools import cached_property

import cv2

from pepper_app.geometry import Array, Intrinsics


@dataclass(frozen=True)
class Picture:
    pixels: Array  # BGR, or the robot's two-channel YUV422. Tracking needs no colour, so most frames are not converted
    camera: Intrinsics

    @cached_property
    def image(self) -> Array:
        """BGR."""
        return cv2.cvtColor(self.pixels, cv2.COLOR_YUV2BGR_YUY2) if self.pixels.shape[2] == 2 else self.pixels

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]

    def shows(self, point: Array) -> bool:
        if point[2] < 0.02:
            return False
        x, y = self.camera.project(point)
        return 0 <= x < self.size[0] and 0 <= y < self.size[1]
