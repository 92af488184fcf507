"""The one owner of Pepper's arms. It sets their joints itself, because NAOqi 2.9 has no ALTracker."""

import math
from collections.abc import Callable
from contextlib import suppress

from pepper_app.geometry import Array
from pepper_app.kinematics import ARM_AT_REST, arm_joints, mirrored, pointing_arm
from pepper_app.robot.link import Link, RobotError
from pepper_app.robot.telemetry import Telemetry

SPEED = 0.2
CHECK_PERIOD = 1.0
ARRIVED = 0.2
RAISED = "RaisedArms"  # a note in ALMemory, so that the next run lowers an arm if this one is killed

Pose = tuple[float, ...]


class Arms:
    """Any thread may say where the arms should be, and never waits. One thread calls `move` again and again."""

    def __init__(self, link: Link, clock: Callable[[], float], may_act: Callable[[], bool] = lambda: True) -> None:
        self._link, self._notes, self._clock, self._may_act = link, Telemetry(link), clock, may_act
        self._wanted: dict[str, Pose] = {}  # by side, "L" or "R". An arm that is not in it hangs at rest
        self._sent: dict[str, Pose] = {}
        self._raised: set[str] = set(self._notes.recall(RAISED) or ())  # until seen to be down again
        self._checked = -math.inf
        self._arrived: dict[str, Pose] | None = None
        self.on_raised: Callable[[], object] = lambda: None  # called as soon as NAOqi has been told to point

    @property
    def is_pointing(self) -> bool:
        """Whether the arm has been seen to arrive where it was last told to point."""
        return self._arrived is self._wanted

    def point(self, position: Array) -> None:
        """Points at a place in the robot frame with the nearer arm, and lowers the other."""
        side = "L" if position[1] >= 0 else "R"
        self._wanted = {side: pointing_arm(side, position)}

    def lower(self) -> None:
        self._wanted = {}

    def close(self) -> None:
        self.lower()
        with suppress(RobotError):
            self.move()

    def move(self) -> None:
        """Collision protection cancels a move when someone comes close, so an arm that falls short is sent again."""
        wanted, t = self._wanted, self._clock()
        is_new = wanted is not self._sent and bool(wanted or self._sent)
        if not self._may_act() or (not is_new and t - self._checked < CHECK_PERIOD):
            return
        self._checked = t
        self._note_raised(self._raised | wanted.keys())
        for side in sorted(self._raised):
            joints, pose = arm_joints(side), wanted.get(side) or mirrored(side, ARM_AT_REST)
            if is_new or math.dist(self._link.call("ALMotion", "getAngles", joints, True), pose) > ARRIVED:
                self._link.call("ALMotion", "setAngles", joints, list(pose), SPEED)
                if is_new and side in wanted:
                    self.on_raised()
            elif side in wanted:
                self._arrived = wanted
            else:
                self._note_raised(self._raised - {side})
        self._sent = wanted

    def _note_raised(self, sides: set[str]) -> None:
        if sides != self._raised:
            self._notes.remember(RAISED, sorted(sides))
            self._raised = sides
