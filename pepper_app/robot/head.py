"""Pepper's head and eyes: borrowed on entry, and given back on exit as they were first found."""

import logging
import math
from contextlib import ExitStack
from typing import Any, Self

from pepper_app.kinematics import HEAD, within_limits
from pepper_app.robot.camera import Camera
from pepper_app.robot.life import Call, Life
from pepper_app.robot.link import Link, MissingService, RobotError
from pepper_app.robot.telemetry import Telemetry

log = logging.getLogger(__name__)

WAKE_TIMEOUT, RETURN_TIMEOUT = 30.0, 5.0
RETURN_SPEED = 0.15
LEAST_MOVE = 0.005
TIMEOUTS = {"rest": {"timeout": WAKE_TIMEOUT}, "angleInterpolationWithSpeed": {"timeout": RETURN_TIMEOUT}}
# Notes in ALMemory. deploy.sh sets the second while it replaces the application, to leave awareness no gap.
HAND_BACK, RESTARTING = "HandBack", "Restarting"


class RobotHead:
    """A context in which the application has the robot's head, eyes and camera.

    A robot that is resting on entry is woken only if `wake` is set. One that is put to rest later is left resting.
    The calls that hand the robot back are noted in ALMemory, so that the next run makes them if this one is killed.
    """

    def __init__(self, link: Link, camera: Camera, wake: bool = True, hold_focus: bool = False) -> None:
        self._link, self.camera, self._wake = link, camera, wake
        self.life, self._notes = Life(link, camera.clock, hold_focus), Telemetry(link)
        self.may_act = False
        self._head: tuple[float, ...] | None = None
        self._hand_back: list[Call] = []

    def __enter__(self) -> Self:
        self._hand_back = self._notes.recall(HAND_BACK) or [*self._head_as_it_is(), *self.life.settings()]
        with ExitStack() as undo:
            undo.push(self)
            self._notes.remember(HAND_BACK, self._hand_back)
            self.reclaim()
            self._try(self.camera.open)  # it keeps trying, and staff are told
            if self.may_act:
                self._link.call("ALMotion", "setStiffnesses", "Head", 1.0)
            elif self._wake and self.life.state != "safeguard":
                log.info("Waking Pepper, which takes about 15 s")
                self._add_to_hand_back(["ALMotion", "rest"])
                self._link.call("ALMotion", "wakeUp", timeout=WAKE_TIMEOUT)
                self.reclaim()
            undo.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._try(self.camera.close)
        self._try(self._link.call, "ALLeds", "reset", "FaceLeds")
        self._try(self._give_back)

    def _head_as_it_is(self) -> list[Call]:
        if not self._link.call("ALMotion", "robotIsWakeUp"):
            return []
        angles = within_limits(*self._link.call("ALMotion", "getAngles", HEAD, True))
        return [
            ["ALMotion", "angleInterpolationWithSpeed", HEAD, list(angles), RETURN_SPEED],
            ["ALMotion", "setStiffnesses", "Head", min(self._link.call("ALMotion", "getStiffnesses", HEAD))],
        ]

    def _add_to_hand_back(self, call: Call) -> None:
        if call not in self._hand_back:
            self._hand_back.insert(0, call)
            self._notes.remember(HAND_BACK, self._hand_back)

    def _give_back(self) -> None:
        if self._notes.recall(RESTARTING):
            return
        self.life.release_focus()
        # The body comes first, before awareness can take the head.
        for service, method, *arguments in sorted(self._hand_back, key=lambda call: call[0] != "ALMotion"):
            if self.may_act or service != "ALMotion":
                self._try(self._link.call, service, method, *arguments, **TIMEOUTS.get(method, {}))
        self._notes.remember(HAND_BACK, None)

    @staticmethod
    def _try(action: Any, *arguments: Any, **options: Any) -> None:
        try:
            action(*arguments, **options)
        except MissingService:
            pass
        except RobotError as error:
            log.warning("%s", error)

    def reclaim(self) -> bool:
        """Takes the head back, and returns whether NAOqi has reset the lights.

        Call it every second or sooner, as NAOqi retakes them whenever Autonomous Life changes its state or activity.
        """
        try:
            was_reset = self.life.subdue()
        finally:
            self.may_act = self.life.awake and self.life.state != "safeguard"
            self._head = None  # so that it is sent again, before idle posture pulls the head away
        if was_reset:
            self._notes.remember(HAND_BACK, self._hand_back)  # a restart of NAOqi forgets it
        return was_reset

    def turn_head(self, yaw: float, pitch: float, speed: float) -> None:
        head, sent = (*within_limits(yaw, pitch), speed), self._head
        if self.may_act and (sent is None or math.dist(head, sent) > LEAST_MOVE):
            self._link.call("ALMotion", "setAngles", HEAD, list(head[:2]), speed)
            self._head = head
