"""Follows the base by its odometry. A turn on the spot is allowed for, and the wheels are never driven."""

import math
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pepper_app.files import write_whole
from pepper_app.kinematics import Joints
from pepper_app.robot.camera import Camera
from pepper_app.robot.telemetry import Telemetry
from pepper_app.site.model import Site

MOVED_METRES, WORTH_NOTING = 0.08, math.radians(1)

MOVED = "Pepper has been moved, and would name the wrong products. Realign it on the staff page."
TURNED = "Pepper has turned so far that it cannot see the whole display. Turn it back by hand, gently."


class Position:
    """Odometry starts afresh with NAOqi, so a move is kept in the file `marker`, and the last turn in `turn_file`.

    With a `turn_file`, the right place is where NAOqi started, as awareness has had the robot since. Otherwise it is
    where the robot was first found.
    """

    def __init__(
        self,
        telemetry: Telemetry,
        camera: Camera,
        site: Callable[[], Site],
        marker: Path | None,
        turn_file: Path | None,
    ) -> None:
        self._telemetry, self._camera, self._site = telemetry, camera, site
        self._marker, self._turn_file = marker, turn_file
        self._turn: float | None = None
        if turn_file:
            self._turn = 0
            with suppress(OSError, ValueError):
                self._turn = float(turn_file.read_text())
        self._saved = self._turn or 0

    def check(self) -> str | None:
        site = self._site()
        if not site.objects:
            self.accept()
        here, home = self._telemetry.odometry(), self._telemetry.recall("Position")
        if home is None:
            self._telemetry.remember("Position", home := here if self._turn is None else [0, 0, -self._turn])
        self._note(math.remainder(here[2] - home[2], math.tau))
        if self._marker and self._marker.exists():
            return MOVED
        if math.dist(here[:2], home[:2]) > MOVED_METRES:
            if self._marker:
                self._marker.touch()
            return MOVED
        if abs(self._camera.base_yaw) < math.pi / 6:  # the neck's reach narrows only beyond this
            return None
        turned, places = Joints(base_yaw=self._camera.base_yaw), (site.visitor_eyes, *site.positions)
        return TURNED if any(Joints().can_see(place) and not turned.can_see(place) for place in places) else None

    def accept(self, as_it_faces: bool = True) -> None:
        """Takes the robot's present place as the right one. After a realignment, the site allows for its turn."""
        x, y, heading = self._telemetry.odometry()
        turn = 0 if as_it_faces else self._camera.base_yaw
        self._telemetry.remember("Position", [x, y, heading - turn])
        self._note(turn)
        if self._marker:
            self._marker.unlink(missing_ok=True)

    def _note(self, turn: float) -> None:
        self._turn = self._camera.base_yaw = turn
        if self._turn_file and abs(turn - self._saved) > WORTH_NOTING:
            with suppress(OSError):  # a full disk is the journal's to report
                write_whole(self._turn_file, f"{turn:.4f}".encode())
                self._saved = turn
