"""When and where the detector looks for new faces in a stream. It is the costliest network, so it rests when it can."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from pepper_app.geometry import Array
from pepper_app.vision.detector import closer_windows, padded_window, windows
from pepper_app.vision.picture import Picture
from pepper_app.vision.region import Region

SWEEP_PERIOD = 0.4  # every part of the picture is searched this often while something in it moves...
STILL_PERIOD = 2.0  # ...and this often while nothing does
COMPARED_EVERY = 0.15  # seconds between two looks for movement
PADDED_EVERY = 4  # sweeps, while nobody is in view
CELLS = (40, 30)
NOISE, FLICKER, MOVING_CELLS = 4, 0.08, 2  # a cell has changed by more than these grey levels and this share
BODY = np.array([[-1.25, -1], [2.25, 99]])  # what moves with a face, from crown to arms, in sides of its box


def _thumbnail(picture: Picture) -> Array:
    step = max(min(picture.size[0] // (4 * CELLS[0]), picture.size[1] // (4 * CELLS[1])), 1)
    samples = cv2.resize(picture.pixels[::step], (4 * CELLS[0], 4 * CELLS[1]), interpolation=cv2.INTER_NEAREST)
    return cv2.resize(cv2.extractChannel(samples, 0), CELLS, interpolation=cv2.INTER_AREA).astype(np.float32)


@dataclass(frozen=True)
class Sweep:
    """The part of a sweep that falls to one frame."""

    windows: list[Region]
    last_resort: list[Region]  # for when those find nobody


class Search:
    def __init__(self, thorough: bool) -> None:
        """A `thorough` search looks closer at a crowd, which the robot has no time for."""
        self._thorough, self._looked_closer = thorough, -math.inf
        self._sweep_started = self._compared = -math.inf
        self._sweeps = self._searched = 0
        self._swept = np.zeros(CELLS[::-1], np.float32)

    def hurry(self) -> None:
        """Starts the next sweep at once."""
        self._sweep_started = self._compared = -math.inf

    def due(self, picture: Picture, t: float, boxes: list[Array]) -> Sweep | None:
        """`boxes` are the faces that are tracked. A large picture's tiles are spread over the sweep's frames."""
        sweep, done, elapsed = windows(*picture.size), self._searched, t - self._sweep_started + 1e-6
        has_time = self._thorough and t - self._looked_closer >= STILL_PERIOD and elapsed < SWEEP_PERIOD
        if has_time and (closer := closer_windows(*picture.size, (box[2] for box in boxes))):
            self._looked_closer = t
            return Sweep(closer, [])
        if elapsed >= SWEEP_PERIOD and not 0 <= t - self._compared < COMPARED_EVERY:
            cells, self._compared = _thumbnail(picture), t
            if elapsed >= STILL_PERIOD or self._has_changed(cells, picture.size, boxes):
                nobody_near = not boxes and self._sweeps % PADDED_EVERY == 0
                self._sweep_started, self._swept, self._sweeps, self._searched = t, cells, self._sweeps + 1, 1
                return Sweep([sweep[0], *sweep[max(done, 1) :]], [padded_window(*picture.size)] * nobody_near)
        self._searched = max(done, math.ceil(len(sweep) * min(elapsed / SWEEP_PERIOD, 1)))
        return Sweep(list(sweep[done : self._searched]), []) if self._searched > done else None

    def _has_changed(self, cells: Array, size: tuple[int, int], boxes: Iterable[Array]) -> bool:
        """Since the last sweep, and apart from the people who are tracked already."""
        changed = abs(cells - self._swept) > NOISE + FLICKER * cells
        for box in boxes:
            (left, top), (right, bottom) = ((box[:2] + BODY * box[2]) * CELLS / size).clip(0).astype(int)
            changed[top : bottom + 1, left : right + 1] = False
        return bool(changed.sum() >= MOVING_CELLS)
