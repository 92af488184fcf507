"""Notices when the robot has been rolled away from the place that the site was measured from."""

import math
from pathlib import Path

from pepper_app.robot.telemetry import Telemetry
from pepper_app.shop.controls import ControlPanel

MOVED_METRES, MOVED_RADIANS = 0.08, math.radians(5)


class Position:
    """Odometry starts afresh at boot, so a move is remembered by creating the file `marker`, if one is given."""

    def __init__(self, telemetry: Telemetry, panel: ControlPanel, marker: Path | None) -> None:
        self._telemetry, self._panel, self._marker = telemetry, panel, marker

    def check(self) -> str | None:
        here, home = self._telemetry.odometry(), self._telemetry.recall("Position")
        moved = False
        if not self._panel.controls.site.objects:
            self.accept()
        elif home is None:
            self._telemetry.remember("Position", here)
        else:
            turn = math.remainder(here[2] - home[2], math.tau)
            moved = math.dist(here[:2], home[:2]) > MOVED_METRES or abs(turn) > MOVED_RADIANS
        if self._marker and self._marker.exists():
            moved = True
        elif self._marker and moved:
            self._marker.touch()
        return (
            "Pepper has been moved, and would name the wrong products. Realign it on the staff page." if moved else None
        )

    def accept(self) -> None:
        """Takes the robot's present place as the right one."""
        self._telemetry.remember("Position", self._telemetry.odometry())
        if self._marker:
            self._marker.unlink(missing_ok=True)
