"""Nods and shakes of the head: three quick swings to and fro. A look down and up again has only two."""

import math
from collections import deque
from typing import Literal

from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.geometry import Array

Gesture = Literal["nod", "shake"]
SWINGS, ADDRESSED_WITHIN = 3, math.radians(30)


class Gestures:
    """Give it each reading of the way that one head points, in the robot frame."""

    def __init__(self) -> None:
        self._readings: deque[tuple[float, float, float]] = deque()

    def add(self, t: float, facing: Array, eyes: Array) -> Gesture | None:
        x, y, z = facing.tolist()
        yaw = math.remainder(math.atan2(y, x) - math.atan2(-eyes[1], -eyes[0]), math.tau)  # from facing Pepper
        self._readings.append((t, yaw, math.atan2(z, math.hypot(x, y))))
        while t - self._readings[0][0] > SWINGS * THRESHOLDS.moment:
            self._readings.popleft()
        _, yaws, pitches = zip(*self._readings, strict=True)
        sideways, upright = max(yaws) - min(yaws), max(pitches) - min(pitches)
        if abs(max(yaws) + min(yaws)) / 2 > ADDRESSED_WITHIN:  # an answer is given to Pepper's face
            return None
        if (
            max(sideways, upright) < 2 * min(sideways, upright)
            or _swings(yaws if sideways > upright else pitches) < SWINGS
        ):
            return None
        self._readings.clear()
        return "shake" if sideways > upright else "nod"


def _swings(angles: tuple[float, ...]) -> int:
    """How often the angle has moved back from its extreme, by enough to be meant and by half of its whole range."""
    least, count, way = max(THRESHOLDS.swing, (max(angles) - min(angles)) / 2), 0, 0
    low = high = angles[0]
    for angle in angles:
        low, high = min(low, angle), max(high, angle)
        if (way <= 0 and angle - low > least) or (way >= 0 and high - angle > least):
            count, way, low, high = count + 1, 1 if angle == high else -1, angle, angle
    return count
