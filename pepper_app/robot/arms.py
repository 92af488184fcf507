"""The worker for Pepper's arms. It sets their joints itself, because NAOqi 2.9 has no ALTracker."""

import math
from collections.abc import Callable

import numpy as np

from pepper_app.commands import Command, Finished, Reach, Report, Started
from pepper_app.geometry import rotation
from pepper_app.kinematics import ARM_AT_REST, arm_joints, mirrored, pointing_arm
from pepper_app.robot.head import RobotHead
from pepper_app.robot.link import Link
from pepper_app.robot.part import Part
from pepper_app.robot.telemetry import Telemetry

SPEED, RESEND_AFTER, ARRIVED = 0.2, 1.0, 0.2
RAISED = "RaisedArms"  # a note in ALMemory, so that the next run lowers an arm if this one is killed


class Arms(Part):
    """It points with the nearer arm, and lowers the other."""

    NAME, PERIOD = "arm", 0.2

    def __init__(
        self, link: Link, clock: Callable[[], float], report: Callable[[Report], object], head: RobotHead
    ) -> None:
        super().__init__(link, clock, report)
        self._head, self._notes = head, Telemetry(link)
        self._raised: set[str] = set(self._notes.recall(RAISED) or ())  # by side, until seen to be down again
        self._sent: Command | None = None
        self._sent_at, self._has_arrived = -math.inf, False

    def work(self) -> None:
        """Collision protection cancels a move when someone comes close, so an arm that falls short is sent again."""
        command, t, poses = self._wanted, self._clock(), {}
        if not self._head.may_act:
            return
        if isinstance(command.wish, Reach):
            place = np.array(command.wish.place) @ rotation("z", self._head.camera.base_yaw)
            side = "L" if place[1] >= 0 else "R"
            poses[side] = pointing_arm(side, place)
        is_new = command is not self._sent
        is_due = is_new or t - self._sent_at >= RESEND_AFTER
        self._note_raised(self._raised | poses.keys())
        for side in sorted(self._raised):
            joints, pose = arm_joints(side), poses.get(side) or mirrored(side, ARM_AT_REST)
            if is_new or math.dist(self._link.call("ALMotion", "getAngles", joints, True), pose) > ARRIVED:
                if is_due:
                    self._link.call("ALMotion", "setAngles", joints, list(pose), SPEED)
                    self._sent_at = t
            elif side not in poses:
                self._note_raised(self._raised - {side})
            elif not self._has_arrived:
                self._has_arrived = True
                self._report(Finished(command.number))
        if is_new:
            self._sent, self._has_arrived = command, False
            if poses:
                self._report(Started(command.number, self._clock()))

    def _note_raised(self, sides: set[str]) -> None:
        if sides != self._raised:
            self._notes.remember(RAISED, sorted(sides))
            self._raised = sides
