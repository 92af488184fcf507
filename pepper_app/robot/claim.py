"""Lets only one program at a time drive a robot, whichever machine each runs on."""

import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count

from pepper_app.errors import UserError
from pepper_app.robot.link import Link, RobotError
from pepper_app.robot.telemetry import Telemetry

OWNER = "Owner"  # a note in ALMemory: the owner's random name, and a count that rises while it lives
BEAT, SILENT_BEATS = 0.25, 10


class RobotInUse(UserError):
    def __init__(self) -> None:
        super().__init__(
            "Another copy of pepper-app is driving this robot. Stop it first. If it is the deployed one, run "
            "`qicli call ALServiceManager.stop pepper-app.attention` on the robot."
        )


@contextmanager
def claim(link: Link, stop: threading.Event) -> Iterator[None]:
    """Raises RobotInUse if the robot has a living owner.

    A program that is cut off for seconds may lose the robot to another. Then `stop` is set, and the exit raises.
    """
    notes, name, released, lost = Telemetry(link), secrets.token_hex(8), threading.Event(), threading.Event()

    def is_ours() -> bool:
        return (notes.recall(OWNER) or [name])[0] == name

    def beat() -> None:
        for number in count(1):
            with suppress(RobotError):
                if not is_ours():
                    lost.set()
                    return stop.set()
                notes.remember(OWNER, [name, number])
            if released.wait(BEAT):
                return None
        return None

    if earlier := notes.recall(OWNER):
        for _ in range(SILENT_BEATS):
            time.sleep(BEAT)
            if notes.recall(OWNER) not in (earlier, None):
                raise RobotInUse
    notes.remember(OWNER, [name, 0])
    time.sleep(BEAT)  # of two that start together, the later writer wins
    if not is_ours():
        raise RobotInUse
    heart = threading.Thread(target=beat, name="claim", daemon=True)
    heart.start()
    try:
        yield
    finally:
        released.set()
        heart.join()
        with suppress(RobotError):
            if is_ours():
                notes.remember(OWNER, None)
    if lost.is_set():
        raise RobotInUse
