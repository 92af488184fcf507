"""One participant's progress, and the look that is being recorded."""

import math
from dataclasses import dataclass, field

import numpy as np

from pepper_app.catalogue.spreadsheet import Row, as_text
from pepper_app.errors import UserError
from pepper_app.geometry import Array, Transform
from pepper_app.vision.picture import Picture
from pepper_tools.collect.presence import Attendance
from pepper_tools.collect.protocols import Trial
from pepper_tools.collect.store import Participant, point_cells


@dataclass(frozen=True)
class Shot:
    camera: str
    number: int
    picture: Picture
    robot_from_camera: Transform


@dataclass(frozen=True)
class Look:
    """A trial's pictures, before they are stored."""

    trial: Trial
    eyes: Array
    shots: list[Shot]

    def row(self, shot: Shot, name: str, attentive: bool) -> Row:
        trial, camera_from_robot = self.trial, shot.robot_from_camera.inverse()
        target = self.shots[0].robot_from_camera.translation if trial.target is None else trial.target
        return {
            "image": f"{name}/{shot.camera}/{trial.name}-{shot.number}.jpg",
            "camera": shot.camera,
            "subject": name,
            "trial": trial.name,
            "spot": trial.spot,
            "distance": f"{math.floor(trial.place[0] * 2 + 0.5) / 2:g}",
            "dot": "" if trial.dot is None else str(trial.dot),
            "object": as_text(trial.object),
            "attentive": str(int(attentive)),
            **point_cells("face", camera_from_robot(self.eyes)),
            **point_cells("target", camera_from_robot(target)),
            **({} if trial.plane is None else point_cells("plane", camera_from_robot.rotation @ trial.plane)),
        }


@dataclass
class Sitting:
    """The time from one participant's consent until they finish, stop or leave. Nothing is recorded outside one."""

    participant: Participant
    attendance: Attendance
    total: int
    waiting: list[Trial]
    stored: list[Trial] = field(default_factory=list)
    skipped: list[Trial] = field(default_factory=list)
    look: Look | None = None

    @property
    def missing(self) -> int:
        return len(self.waiting) + len(self.skipped)

    @property
    def trial(self) -> Trial:
        if not self.waiting:
            raise UserError("There is no look left to record. Reload the page.")
        return self.waiting[0]

    @property
    def eyes(self) -> Array:
        """Where they should be."""
        trial = self.waiting[0] if self.waiting else (self.stored or self.skipped)[-1]
        return np.array([*trial.place, self.participant.eye_height])
