"""Puts the robot to rest outside opening hours or on a low battery, and wakes it again."""

from collections.abc import Callable
from datetime import datetime

from pepper_app.robot.life import Life
from pepper_app.robot.performer import Performer
from pepper_app.robot.telemetry import Telemetry
from pepper_app.shop.controls import ControlPanel


class Posture:
    """Staff have the last word: if they wake Pepper it stays awake, and it wakes only from a rest that it began.

    Autonomous Life also wakes the robot, whenever its state changes. That is undone.
    """

    def __init__(
        self, performer: Performer, telemetry: Telemetry, life: Life, panel: ControlPanel, now: Callable[[], datetime]
    ) -> None:
        self._performer, self._telemetry, self._panel, self._now = performer, telemetry, panel, now
        self._life = life

    def adjust(self, battery_is_low: bool) -> None:
        controls = self._panel.controls
        should_rest, awake = battery_is_low or controls.site.is_closed(self._now()), not controls.resting
        was_awake = self._telemetry.recall("Resting")  # before the present rest; None if there is none
        if should_rest and was_awake is None:
            self._telemetry.remember("Resting", awake)
            if awake:
                self._performer.set_awake(False)
        elif not should_rest and was_awake is not None:
            if was_awake and not awake:
                self._performer.set_awake(True)
            self._telemetry.remember("Resting", None)
        elif should_rest and awake and self._life.woke_the_robot:
            self._performer.set_awake(False)
