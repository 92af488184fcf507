"""Keeps the robot in the place that the site was measured from, or notices that it has left it."""

import math
from collections.abc import Callable
from pathlib import Path

from pepper_app.robot.life import Life
from pepper_app.robot.performer import Performer
from pepper_app.robot.telemetry import Telemetry
from pepper_app.shop.controls import ControlPanel

MOVED_METRES, MOVED_RADIANS = 0.08, math.radians(5)
WORTH_TURNING_BACK = math.radians(2)
TURN_ENDS_WITHIN, RETRY_AFTER = 3.0, 3.0  # a turn goes on for a moment after awareness is paused
AT_BOOT = [0.0, 0.0, 0.0]

MOVED = "Pepper has been moved, and would name the wrong products. Realign it on the staff page."
TURNED = "Pepper has turned away from its place, and cannot turn back. Clear the floor around it."


class Position:
    """Basic awareness turns the base whenever it runs, and Pepper turns back from that. Any other move is staff's.

    Odometry starts afresh with NAOqi, so a move is remembered by creating the file `marker`, if one is given. With
    `since_boot`, the right place is where NAOqi started, because awareness has had the robot since.
    """

    def __init__(
        self,
        telemetry: Telemetry,
        performer: Performer,
        life: Life,
        panel: ControlPanel,
        clock: Callable[[], float],
        marker: Path | None,
        since_boot: bool,
    ) -> None:
        self._telemetry, self._performer, self._life, self._panel = telemetry, performer, life, panel
        self._clock, self._marker, self._since_boot = clock, marker, since_boot
        self._awareness_runs, self._excused_until, self._tried = 0, -math.inf, -math.inf
        self._is_turning_back = False

    def check(self) -> str | None:
        if not self._panel.controls.site.objects:
            self.accept()
        if self._marker and self._marker.exists():
            return MOVED
        distance, turn = self._offset()
        if self._awareness_runs != self._life.awareness_runs:
            self._awareness_runs, self._excused_until = self._life.awareness_runs, self._clock() + TURN_ENDS_WITHIN
        is_excused = (self._is_turning_back or self._clock() < self._excused_until) and distance <= MOVED_METRES
        # An open flap stops the wheels.
        if is_excused and abs(turn) > WORTH_TURNING_BACK and not self._telemetry.flap_is_open():
            return self._turn_back(turn)
        self._is_turning_back = False
        if distance <= MOVED_METRES and abs(turn) <= MOVED_RADIANS:
            return None
        if self._marker:
            self._marker.touch()
        return MOVED

    def accept(self) -> None:
        """Takes the robot's present place as the right one."""
        self._telemetry.remember("Position", self._telemetry.odometry())
        if self._marker:
            self._marker.unlink(missing_ok=True)

    def _offset(self) -> tuple[float, float]:
        """How far the robot is from its place, and how far it has turned."""
        here, home = self._telemetry.odometry(), self._telemetry.recall("Position")
        if home is None:
            self._telemetry.remember("Position", home := AT_BOOT if self._since_boot else here)
        self._since_boot = True  # only a restart of NAOqi can lose the note now
        return math.dist(here[:2], home[:2]), math.remainder(here[2] - home[2], math.tau)

    def _turn_back(self, turn: float) -> str | None:
        self._is_turning_back = True
        if self._panel.controls.resting:
            return None
        if self._clock() - self._tried >= RETRY_AFTER:
            self._panel.pause("moved", True)  # the watchdog ends the pause
            self._performer.turn_base(-turn)
            self._tried, turn = self._clock(), self._offset()[1]
        self._is_turning_back = abs(turn) > MOVED_RADIANS
        return TURNED if self._is_turning_back else None
