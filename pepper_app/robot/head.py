"""Pepper's head and eyes: borrowed on entry, and given back on exit as they were found."""

import logging
import math
from contextlib import ExitStack
from typing import Any, Self

from pepper_app.kinematics import within_limits
from pepper_app.robot.camera import Camera
from pepper_app.robot.link import Link, MissingService, RobotError, call_if_present

log = logging.getLogger(__name__)

HEAD = ["HeadYaw", "HeadPitch"]
# These move the head or write to the eyes. Turning Autonomous Life off altogether would make the robot go limp.
ABILITIES = ("AutonomousBlinking", "BackgroundMovement", "ListeningMovement", "SpeakingMovement")
WAKE_TIMEOUT, RETURN_TIMEOUT = 30.0, 5.0
RETURN_SPEED = 0.15
LEAST_MOVE = 0.005


class RobotHead:
    """A context in which the application has the robot's head, eyes and camera.

    A robot that is resting on entry is woken only if `wake` is set. One that is put to rest later is left resting.
    """

    def __init__(self, link: Link, camera: Camera, wake: bool = True) -> None:
        self._link, self.camera, self._wake = link, camera, wake
        self.may_act = False
        self._head: tuple[float, float] | None = None
        self._colour: int | None = None
        self._life_state: str | None = None

    def __enter__(self) -> Self:
        with ExitStack() as undo:
            self._borrow(undo)
            self._undo = undo.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._undo.close()

    def _borrow(self, undo: ExitStack) -> None:
        """Takes over the robot, and adds to `undo` the call that reverses each step."""
        call = self._link.call

        def afterwards(*request: Any, **timeout: float) -> None:
            undo.callback(self._try, call, *request, **timeout)

        undo.callback(self._try, self.camera.close)
        self._try(self.camera.open)  # it keeps trying, and staff are told
        if call_if_present(self._link, "ALBasicAwareness", "isAwarenessPaused") is False:
            afterwards("ALBasicAwareness", "resumeAwareness")
        for ability in ABILITIES:
            if call_if_present(self._link, "ALAutonomousLife", "getAutonomousAbilityEnabled", ability):
                afterwards("ALAutonomousLife", "setAutonomousAbilityEnabled", ability, True)
        self.reclaim()
        if self.may_act:
            angles, stiffness = call("ALMotion", "getAngles", HEAD, True), call("ALMotion", "getStiffnesses", HEAD)
            undo.callback(self._try, self._return_head, list(within_limits(*angles)), min(stiffness))
            call("ALMotion", "setStiffnesses", "Head", 1.0)
        elif self._wake and self._life_state != "safeguard":
            log.info("Waking Pepper, which takes about 15 s")
            afterwards("ALMotion", "rest", timeout=WAKE_TIMEOUT)
            call("ALMotion", "wakeUp", timeout=WAKE_TIMEOUT)
            self.reclaim()
        afterwards("ALLeds", "reset", "FaceLeds")

    def _return_head(self, angles: list[float], stiffness: float) -> None:
        if self.may_act:
            try:
                self._link.call(
                    "ALMotion", "angleInterpolationWithSpeed", HEAD, angles, RETURN_SPEED, timeout=RETURN_TIMEOUT
                )
            finally:
                self._link.call("ALMotion", "setStiffnesses", "Head", stiffness)

    @staticmethod
    def _try(action: Any, *arguments: Any, **options: Any) -> None:
        try:
            action(*arguments, **options)
        except MissingService:
            pass
        except RobotError as error:
            log.warning("%s", error)

    def reclaim(self) -> None:
        """Takes the head and eyes back.

        Call it every second, as NAOqi retakes them when Autonomous Life changes state.
        """
        state = call_if_present(self._link, "ALAutonomousLife", "getState")
        awareness_has_the_head = call_if_present(self._link, "ALBasicAwareness", "isAwarenessPaused") is False
        if state != self._life_state or awareness_has_the_head:
            call_if_present(self._link, "ALBasicAwareness", "pauseAwareness")
            for ability in ABILITIES:
                call_if_present(self._link, "ALAutonomousLife", "setAutonomousAbilityEnabled", ability, False)
            self._life_state, self._colour = state, None
        self.may_act = state != "safeguard" and self._link.call("ALMotion", "robotIsWakeUp")
        self._head = None  # so that it is sent again, before idle posture pulls the head away

    def turn_head(self, yaw: float, pitch: float, speed: float) -> None:
        head = within_limits(yaw, pitch)
        if self.may_act and (self._head is None or math.dist(head, self._head) > LEAST_MOVE):
            self._link.call("ALMotion", "setAngles", HEAD, list(head), speed)
            self._head = head

    def light_eyes(self, colour: int) -> None:
        if colour != self._colour:
            self._link.call("ALLeds", "fadeRGB", "FaceLeds", colour, 0.0)
            self._colour = colour
