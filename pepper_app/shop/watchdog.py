"""Runs the checks on the robot, and tells everyone when a fault appears or clears."""

import sqlite3
from collections.abc import Callable

from pepper_app.errors import UserError
from pepper_app.robot.link import RobotError
from pepper_app.shop.controls import ControlPanel
from pepper_app.shop.event_log import EventLog
from pepper_app.shop.events import FaultCleared, FaultFound

Check = Callable[[], str | None]  # it returns what staff should know, or None if all is well

FAULTS = ("naoqi", "camera", "neck", "moved", "battery", "tablet", "site", "journal")
PAUSING = ("moved", "neck")


class Watchdog:
    """`checks` are by the name of the fault that each finds. If one cannot reach the robot, the fault is "naoqi"."""

    def __init__(
        self, checks: dict[str, Check], panel: ControlPanel, events: EventLog, clock: Callable[[], float]
    ) -> None:
        self._checks, self._panel, self._events, self._clock = checks, panel, events, clock
        self.problems: dict[str, str] = {}  # by fault; replaced whole, so other threads may read it

    def run_checks(self) -> None:
        t, before = self._clock(), self.problems
        self.problems = problems = self._find_problems()
        for name in problems.keys() - before.keys():
            self._events.publish(FaultFound(t, name, problems[name]))
        for name in before.keys() - problems.keys():
            self._events.publish(FaultCleared(t, name))
        for name in PAUSING:
            self._panel.pause(name, name in problems)

    def _find_problems(self) -> dict[str, str]:
        found: dict[str, str | None] = {}
        for name, check in self._checks.items():
            try:
                found[name] = check()
            except RobotError as error:
                found[name] = self.problems.get(name)
                found["naoqi"] = f"NAOqi does not answer ({error}). If it lasts, restart Pepper."
            except (OSError, sqlite3.Error, UserError) as error:
                found[name] = f"{str(error).rstrip('.')}. Check the robot's free space, and its data folder."
        return {name: message for name, message in found.items() if message}
