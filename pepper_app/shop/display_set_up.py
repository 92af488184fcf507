"""While staff place products, joint attention pauses and the head holds still where they aim it."""

import math
from collections.abc import Callable

from pepper_app.shop.controls import ControlPanel

LONGEST_HOLD = 180.0  # looking down at the display heats the neck


class DisplaySetUp:
    def __init__(self, panel: ControlPanel, clock: Callable[[], float]) -> None:
        self._panel, self._clock, self._until = panel, clock, -math.inf

    def aim(self, head: tuple[float, float] | None) -> None:
        """Holds the head at this yaw and pitch. None ends the set-up."""
        self._until = self._clock() + LONGEST_HOLD
        self._panel.change(held_head=head)
        self._panel.pause("set-up", head is not None)

    def end_if_due(self) -> None:
        if self._clock() > self._until or "neck" in self._panel.controls.pauses:
            self.aim(None)
