"""Looks after the robot, once a second. Each check returns what staff should know, or None."""

import math
import sqlite3
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from pepper_app.errors import UserError
from pepper_app.robot.camera import Frame
from pepper_app.robot.health import exposure_problem
from pepper_app.robot.link import RobotError
from pepper_app.robot.performer import Performer
from pepper_app.robot.telemetry import Telemetry
from pepper_app.runtime.loop import Application, Publish
from pepper_app.shop.journal import Journal
from pepper_app.site.editor import Editor

FAULTS = ("naoqi", "camera", "neck", "moved", "battery", "tablet", "site", "journal")
PAUSING = {"moved", "neck"}
LOW_BATTERY, ENOUGH_BATTERY = 10, 25
MOVED_METRES, MOVED_RADIANS = 0.08, math.radians(5)
NO_PICTURE_FOR = 3.0
TABLET_SILENT_FOR, TABLET_MISSING_FOR = 4.0, 20.0
EARLIEST_YEAR = 2025  # a clock that says less has lost the time


class Watchdog:
    def __init__(
        self,
        application: Application,
        performer: Performer,
        telemetry: Telemetry,
        editor: Editor,
        journal: Journal,
        publish: Publish,
        now: Callable[[], datetime],
    ) -> None:
        self._application, self._performer, self._telemetry = application, performer, telemetry
        self._editor, self._journal, self._publish, self._now = editor, journal, publish, now
        self._moved: Path = journal.path.with_name("moved")  # a file, because odometry starts afresh at boot
        self.problems: dict[str, str] = {}
        self.picture: Frame | None = None
        self.tablet_url: str | None = None
        self.tablet_heard = self._tablet_shown = self._t = 0.0
        self._flat = False

    def check(self, t: float) -> None:
        self._t = t
        checks = {
            "camera": self._camera,
            "neck": self._neck,
            "moved": self._position,
            "battery": self._battery,
            "posture": self._posture,
            "tablet": self._tablet,
            "site": self._editor.reload,
            "journal": self._store,
        }
        found, failure = {}, None
        for name, check in checks.items():
            try:
                found[name] = check()
            except RobotError as error:
                found[name], failure = (
                    self.problems.get(name),
                    f"NAOqi does not answer ({error}). If it lasts, restart Pepper.",
                )
            except (OSError, sqlite3.Error, UserError) as error:
                found[name] = f"{str(error).rstrip('.')}. Check the robot's free space, and its data folder."
        problems = {name: message for name, message in (found | {"naoqi": failure}).items() if message}
        for name in problems.keys() - self.problems.keys():
            self._journal.add_fault(self._now(), problems[name])
            self._publish({"t": round(t, 2), "event": "fault", "fault": name, "cause": problems[name]})
        for name in self.problems.keys() - problems.keys():
            self._publish({"t": round(t, 2), "event": "recovered", "fault": name})
        self.problems = problems
        for name in PAUSING:
            self._application.pause(name, name in problems)

    def accept_position(self) -> None:
        self._telemetry.remember("Position", self._telemetry.odometry())
        self._moved.unlink(missing_ok=True)

    def _camera(self) -> str | None:
        if self._t - (self.picture.t if self.picture else 0) > NO_PICTURE_FOR:
            return "The camera sends no new pictures. Pepper keeps trying; if it lasts, restart it."
        return exposure_problem(self.picture.brightness()) if self.picture else None

    def _neck(self) -> str | None:
        return "The neck is hot. Pepper holds it level until it has cooled." if self._telemetry.neck_is_hot() else None

    def _position(self) -> str | None:
        here, home = self._telemetry.odometry(), self._telemetry.recall("Position")
        away = False
        if not self._application.site.objects:
            self.accept_position()
        elif home is None:
            self._telemetry.remember("Position", here)
        else:
            turn = math.remainder(here[2] - home[2], math.tau)
            away = math.dist(here[:2], home[:2]) > MOVED_METRES or abs(turn) > MOVED_RADIANS
        if away and not self._moved.exists():
            self._moved.touch()
        if self._moved.exists():
            return "Pepper has been moved, and would name the wrong products. Realign it on the staff page."
        return None

    def _battery(self) -> str | None:
        least = ENOUGH_BATTERY if self._flat else LOW_BATTERY
        self._flat = self._telemetry.battery_percent() < least and not self._telemetry.is_charging()
        return "The battery is low, so Pepper rests. Plug it in." if self._flat else None

    def _posture(self) -> None:
        """Rests once when it should, and wakes only from a rest of its own, so that staff have the last word."""
        due, resting = self._flat or self._is_closed(), self._telemetry.recall("Resting")
        awake = self._application.robot_may_act
        if due and resting is None:
            self._telemetry.remember("Resting", awake)
            if awake:
                self._performer.set_awake(False)
        elif not due and resting is not None:
            if resting and not awake:
                self._performer.set_awake(True)
            self._telemetry.remember("Resting", None)
        elif awake:
            self._performer.lower_stuck_arms()

    def _is_closed(self) -> bool:
        hours, now = self._application.site.hours, self._now()
        if hours is None or now.year < EARLIEST_YEAR:
            return False
        opens, closes = hours
        return (60 * now.hour + now.minute - opens) % 1440 >= ((closes - opens) % 1440 or 1440)

    def _tablet(self) -> str | None:
        """A call that succeeds does not prove that anything shows, so the page itself checks in."""
        if self.tablet_url is None:
            return None
        if self._t - max(self.tablet_heard, self._tablet_shown) > TABLET_SILENT_FOR:
            self._tablet_shown = self._t + TABLET_SILENT_FOR  # it takes a while to load
            self._performer.show_page(self.tablet_url)
        if self._t - self.tablet_heard > TABLET_MISSING_FOR:
            return "The tablet does not show the page. On NAOqi 2.9, open it in the tablet's browser."
        return None

    def _store(self) -> None:
        self._journal.flush()
