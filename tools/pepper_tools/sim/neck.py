"""The head's two motors."""

import math
from collections import deque

import numpy as np

from pepper_app.geometry import Array
from pepper_app.kinematics import within_limits

TICK = 0.02  # NAOqi's motion loop
TOP_SPEED = np.array([7.34, 9.23])
ACCELERATION = 9.0
STANDING = (0.0, -0.21)
LIMP = (0.0, 0.637)


class Neck:
    def __init__(self) -> None:
        self.target, self.stiffness = np.array(STANDING), 1.0
        self.commands_out_of_range = 0
        self._fraction, self._velocity = 0.1, np.zeros(2)
        self._ticks, self._commanded = 0, False
        self._history: deque[Array] = deque([self.target], maxlen=50)

    def command(self, target: Array, fraction: float) -> None:
        reachable = np.array(within_limits(*target))
        self.commands_out_of_range += bool(abs(reachable - target).max() > 1e-4 or not 0 < fraction <= 1)
        self.target, self._fraction = reachable, min(max(fraction, 0), 1)
        self._commanded = True

    @property
    def is_obeying(self) -> bool:
        """Whether a client's motion is running."""
        return self._commanded and self.stiffness > 0 and bool(abs(self.target - self.angles()).max() >= 0.01)

    def slump(self) -> None:
        self.stiffness = 0
        self._history.append(np.array(LIMP))

    def advance(self, t: float, wander: bool) -> None:
        """`wander` is basic awareness: it takes the head back whenever no motion is running."""
        while (self._ticks + 1) * TICK <= t + 1e-9:
            self._ticks += 1
            angles = self._history[-1]
            if wander and abs(self.target - angles).max() < 0.01:
                self.command(np.array([0.6 * math.sin(self._ticks * TICK), STANDING[1]]), 0.1)
                self._commanded = False
            gap = (self.target - angles) * (self.stiffness > 0)
            speed = np.minimum.reduce(
                [TOP_SPEED * self._fraction, np.sqrt(1.5 * ACCELERATION * abs(gap)), abs(gap) / TICK]
            )
            self._velocity += np.clip(np.sign(gap) * speed - self._velocity, -ACCELERATION * TICK, ACCELERATION * TICK)
            self._history.append(angles + self._velocity * TICK * (self.stiffness > 0))

    def angles(self, ago: float = 0) -> Array:
        return self._history[max(-1 - round(ago / TICK), -len(self._history))]
