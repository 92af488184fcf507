"""The worker that turns the head."""

from collections.abc import Callable

from pepper_app.commands import Report, Started, Turn
from pepper_app.robot.head import RobotHead
from pepper_app.robot.link import Link
from pepper_app.robot.part import Part


class Neck(Part):
    NAME = "head"

    def __init__(
        self, link: Link, clock: Callable[[], float], report: Callable[[Report], object], head: RobotHead
    ) -> None:
        super().__init__(link, clock, report)
        self._head, self._started = head, 0

    def work(self) -> None:
        if isinstance(turn := (command := self._wanted).wish, Turn):
            self._head.turn_head(*turn.head, turn.speed)
            if command.number != self._started:
                self._started = command.number
                self._report(Started(command.number, self._clock()))
