"""The worker that raises ALMemory events for other programs on the robot."""

from collections import deque
from collections.abc import Callable

from pepper_app.commands import Command, Message, Report
from pepper_app.robot.link import Link
from pepper_app.robot.part import Part

MOST_WAITING = 20


class Messages(Part):
    NAME = "memory"

    def __init__(self, link: Link, clock: Callable[[], float], report: Callable[[Report], object]) -> None:
        super().__init__(link, clock, report)
        self._waiting: deque[Message] = deque(maxlen=MOST_WAITING)

    def take(self, command: Command) -> None:
        if isinstance(command.wish, Message):
            self._waiting.append(command.wish)
            self.woken.set()

    def work(self) -> None:
        while self._waiting:
            message = self._waiting.popleft()
            self._link.call("ALMemory", "raiseEvent", message.key, message.value)
