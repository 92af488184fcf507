"""MediaPipe's full-range face detector."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from pepper_app.geometry import Array, Intrinsics, unit
from pepper_app.vision.crop import View
from pepper_app.vision.engine import Network
from pepper_app.vision.manifest import FACE_NETWORKS
from pepper_app.vision.region import FACE_SIZE, INPUT_PX, Region

LOWEST_SCORE = 0.3
CELL_PX, COARSEST_PX = 8, 32  # of the network's input
LARGEST_TILE_PX = 1000
MOST_TILE_LEVELS = 2
CROWD, FACES_ACROSS_A_TILE, SMALLEST_TILE_PX = 4, 6, 250


@dataclass(frozen=True)
class Detection:
    score: float
    centre: Array
    size: float
    eyes: Array  # the picture's left one first

    @property
    def region(self) -> Region:
        return Region.around_face(self.centre, self.size, self.eyes[1] - self.eyes[0])

    def view(self, camera: Intrinsics) -> View:
        """A first guess at the crop. The box gives the distance, because a turned head's eyes are closer together."""
        left, right = camera.rays(self.eyes)
        return View.of(unit(left + right) * (camera.fx * FACE_SIZE / self.size), right - left + (1e-9, 0, 0))


@lru_cache(8)
def windows(width: int, height: int) -> tuple[Region, ...]:
    """The whole picture, then overlapping tiles if it is so large that small faces would vanish."""
    side = float(max(width, height))
    found = [_window(np.array([width - 1, height - 1]) / 2, side, width, height)]
    for _ in range(MOST_TILE_LEVELS):
        if side <= LARGEST_TILE_PX:
            break
        side /= 2.5
        found += _tiles(side, width, height)
    return tuple(found)


def closer_windows(width: int, height: int, sizes: Iterable[float]) -> list[Region]:
    """The detector misses some of many small faces, as in a video call. `sizes` are the boxes that were found."""
    sides = [max(size * FACES_ACROSS_A_TILE, SMALLEST_TILE_PX) for size in sizes]
    small = sorted(side for side in sides if side < 0.75 * windows(width, height)[-1].side)
    return _tiles(small[len(small) // 2], width, height) if len(small) >= CROWD else []


def _tiles(side: float, width: int, height: int) -> list[Region]:
    xs, ys = (_tile_centres(extent, side) for extent in (width, height))
    return [_window(np.array([x, y]), side, width, height) for y in ys for x in xs]


def _window(centre: Array, side: float, width: int, height: int) -> Region:
    """The network's time goes with its input's area, so what lies beyond the picture is mostly left off."""
    across, down = (
        math.ceil(min(extent / side, 1) * INPUT_PX / COARSEST_PX) * COARSEST_PX for extent in (width, height)
    )
    return Region(centre, side, input_size=(across, down))


def padded_window(width: int, height: int) -> Region:
    """The detector misses a face that fills its input."""
    whole = windows(width, height)[0]
    return replace(whole, side=2 * whole.side)


def _tile_centres(extent: int, side: float) -> Array:
    if extent <= side:
        return np.array([extent / 2])
    return np.linspace(side / 2, extent - side / 2, math.ceil((extent - side) / (0.76 * side)) + 1)


class Detector:
    def __init__(self) -> None:
        self._network = Network(FACE_NETWORKS / f"detector{Network.SUFFIX}")

    def __call__(self, image: Array, window: Region) -> list[Detection]:
        """The surest first."""
        offsets, logits = self._network(window.tensor(image, -1, cv2.BORDER_CONSTANT))
        # Each cell of the output holds a 2x2 block of anchors.
        cells = logits.shape[2:]
        offsets, logits = offsets.reshape(2, 2, -1, *cells), logits.reshape(2, 2, *cells)
        down, right, row, column = found = np.nonzero(logits > math.log(LOWEST_SCORE / (1 - LOWEST_SCORE)))
        if not len(row):
            return []
        scores = 1 / (1 + np.exp(-logits[found]))
        anchors = (np.column_stack([2 * column + right, 2 * row + down]) + 0.5) * (CELL_PX / 2)
        pairs = offsets[down, right, :8, row, column].reshape(-1, 4, 2)  # the centre, the size and two eyes
        points = window.to_picture(pairs[:, [0, 2, 3]] + anchors[:, None])
        sizes = pairs[:, 1].max(1) * (window.side / INPUT_PX)

        # Neighbouring cells see the same face; their weighted mean is steadier than the best of them.
        detections, left = [], np.ones(len(scores), bool)
        for best in np.argsort(-scores):
            if left[best] and sizes[best] > 0:
                same = left & (abs(points[:, 0] - points[best, 0]).max(1) < sizes[best] / 2)
                shares = scores * same / scores.dot(same)
                mean = shares.dot(points.reshape(-1, 6)).reshape(3, 2)
                detections.append(Detection(float(scores[best]), mean[0], float(shares.dot(sizes)), mean[1:]))
                left &= ~same
        return detections
