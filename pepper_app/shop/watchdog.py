"""Runs the checks on the robot, and tells everyone when a fault appears or clears."""

import sqlite3
from collections.abc import Callable

from pepper_app.errors import UserError, explain_storage
from pepper_app.robot.link import RobotError, explain_robot
from pepper_app.shop.controls import ControlPanel
from pepper_app.shop.event_log import EventLog
from pepper_app.shop.events import FaultCleared, FaultFound

Check = Callable[[], str | None]  # it returns what staff should know, or None if all is well

FAULTS = (
    "naoqi",
    "camera",
    "slow",
    "neck",
    "moved",
    "battery",
    "speech",
    "lights",
    "focus",
    "tablet",
    "site",
    "journal",
)
PAUSING = ("moved", "neck")


class Watchdog:
    """`checks` are by the name of the fault that each finds. If one cannot reach the robot, the fault is "naoqi"."""

    def __init__(
        self, checks: dict[str, Check], panel: ControlPanel, events: EventLog, clock: Callable[[], float]
    ) -> None:
        self._checks, self._panel, self._events, self._clock = checks, panel, events, clock
        self.problems: dict[str, str] = {}  # by fault; replaced whole, so other threads may read it

    def run_checks(self) -> None:
        """Each finding is told at once, because the next check may have to wait for a robot that hangs."""
        failure = self._panel.controls.robot_failure
        if failure:
            self._tell("naoqi", explain_robot(failure))
        for name, check in self._checks.items():
            try:
                self._tell(name, check())
            except RobotError as error:
                self._tell("naoqi", explain_robot(failure := failure or str(error)))
            except UserError as error:
                self._tell(name, str(error))
            except (OSError, sqlite3.Error) as error:
                self._tell(name, explain_storage(error))
        if not failure:
            self._tell("naoqi", None)

    def _tell(self, name: str, problem: str | None) -> None:
        was_known = name in self.problems
        self.problems = {key: text for key, text in (self.problems | {name: problem}).items() if text}
        if problem and not was_known:
            self._events.publish(FaultFound(self._clock(), name, problem))
        elif was_known and not problem:
            self._events.publish(FaultCleared(self._clock(), name))
        if name in PAUSING:
            self._panel.pause(name, bool(problem))
