"""Lets only one program at a time drive a robot, whichever machine each runs on."""

import math
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any

from pepper_app.errors import UserError
from pepper_app.robot.link import TIMEOUT, Link, RobotError
from pepper_app.robot.telemetry import Telemetry

OWNER = "Owner"  # a note in ALMemory: the owner's random name, and a count that rises while it lives
BEAT, SILENT_BEATS = 0.25, 10


class RobotInUse(UserError):
    def __init__(self) -> None:
        super().__init__(
            "Another copy of pepper-app is driving this robot. Stop it first. If it is the deployed one, run "
            "`qicli call ALServiceManager.stop pepper-app.attention` on the robot."
        )


class ClaimedLink(Link):
    """It passes a call on only while the robot is ours, so a program that has lost it cannot even hand it back."""

    def __init__(self, link: Link) -> None:
        self._link, self._notes, self._name, self._beats = link, Telemetry(link), secrets.token_hex(8), count()
        self._confirmed, self.is_lost = -math.inf, False

    def call(self, service: str, method: str, *arguments: Any, timeout: float = TIMEOUT) -> Any:
        if time.monotonic() - self._confirmed > BEAT * SILENT_BEATS / 2:  # long enough for another to be moving in
            self.beat()
        if self.is_lost:
            raise RobotError("another copy of pepper-app has taken this robot")
        return self._link.call(service, method, *arguments, timeout=timeout)

    def beat(self, whoever_has_it: bool = False) -> None:
        asked = time.monotonic()
        self.is_lost |= not whoever_has_it and (self._notes.recall(OWNER) or [self._name])[0] != self._name
        if not self.is_lost:
            self._notes.remember(OWNER, [self._name, next(self._beats)])
            self._confirmed = asked


@contextmanager
def claim(link: Link, stop: threading.Event) -> Iterator[Link]:
    """Gives the link to drive the robot through. Raises RobotInUse if the robot has a living owner.

    A program that is cut off for seconds may lose the robot to another. Then `stop` is set, and the exit raises.
    """
    notes, ours, released = Telemetry(link), ClaimedLink(link), threading.Event()

    def keep_beating() -> None:
        while not (ours.is_lost or released.wait(BEAT)):
            with suppress(RobotError):
                ours.beat()
        if ours.is_lost:
            stop.set()

    if earlier := notes.recall(OWNER):
        for _ in range(SILENT_BEATS):
            time.sleep(BEAT)
            if notes.recall(OWNER) not in (earlier, None):
                raise RobotInUse
    ours.beat(whoever_has_it=True)
    time.sleep(BEAT)  # of two that start together, the later writer wins
    ours.beat()
    if not ours.is_lost:
        heart = threading.Thread(target=keep_beating, name="claim", daemon=True)
        heart.start()
        try:
            yield ours
        finally:
            released.set()
            heart.join()
            with suppress(RobotError):
                Telemetry(ours).remember(OWNER, None)
    if ours.is_lost:
        raise RobotInUse
