"""What the worker of every part of the robot has in common."""

import threading
from collections.abc import Callable
from typing import ClassVar

from pepper_app.commands import Command, Report
from pepper_app.robot.link import Link


class Part:
    """The core calls `take`, which never waits. The part's own thread calls `work`, when `woken` and every `PERIOD`."""

    NAME: ClassVar[str]
    PERIOD: ClassVar[float] = 0.1

    def __init__(self, link: Link, clock: Callable[[], float], report: Callable[[Report], object]) -> None:
        self._link, self._clock, self._report = link, clock, report
        self._wanted = Command(self.NAME, 0, None)
        self.woken = threading.Event()
        self.failure: str | None = None  # for staff, while the part does not work

    def take(self, command: Command) -> None:
        self._wanted = command
        self.woken.set()

    def work(self) -> None:
        """Brings the part nearer to the latest command. It may raise RobotError, and is then called again."""
        raise NotImplementedError

    def close(self) -> None:
        """Leaves the part at rest."""
        self.take(Command(self.NAME, 0, None))
        self.work()
