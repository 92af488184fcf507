"""Runs one check, and tells the core when its finding changes. Each has a thread, so one that hangs delays no other."""

import sqlite3
from collections.abc import Callable

from pepper_app.errors import UserError, explain_storage
from pepper_app.interaction.inputs import Checked
from pepper_app.robot.link import RobotError, explain_robot

Check = Callable[[], str | None]  # it returns what staff should know, or None if all is well

FAULTS = (
    "naoqi",
    "camera",
    "slow",
    "neck",
    "moved",
    "battery",
    "speech",
    "ears",
    "lights",
    "focus",
    "tablet",
    "site",
    "journal",
    "recording",
)


class Watch:
    def __init__(self, name: str, check: Check, post: Callable[[Checked], object]) -> None:
        self._name, self._check, self._post, self._told = name, check, post, Checked(name)

    def __call__(self) -> None:
        try:
            finding = Checked(self._name, self._check())
        except RobotError as error:
            finding = Checked(self._name, unreachable=explain_robot(error))
        except UserError as error:
            finding = Checked(self._name, str(error))
        except (OSError, sqlite3.Error) as error:
            finding = Checked(self._name, explain_storage(error))
        if finding != self._told:
            self._told = finding
            self._post(finding)
