"""Takes one participant after another through a protocol."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from pepper_app.errors import UserError
from pepper_app.geometry import Array, Transform, length, unit
from pepper_app.kinematics import Joints
from pepper_app.robot.camera import Frame
from pepper_app.robot.head import RobotHead
from pepper_app.robot.performer import Performer
from pepper_app.shop.snapshot import picture_of
from pepper_app.site.model import Site
from pepper_app.site.spreadsheet import Row, as_text
from pepper_app.vision.finder import FaceFinder
from pepper_app.vision.picture import Picture
from pepper_tools.collect.lab import SecondCamera
from pepper_tools.collect.protocols import Trial
from pepper_tools.collect.store import Participant, Store

FRAMES = 10
SETTLE, PATIENCE, POLL = 0.8, 12.0, 0.04  # seconds
HEAD_SPEED = 0.15
FURTHEST_FROM_MARK = 0.3
PRAISE, WARNING = ("Good.", "Well done.", "Great."), "That was the other way. Please keep your eyes on the dot."


@dataclass(frozen=True)
class Equipment:
    pepper: RobotHead
    voice: Performer
    finder: FaceFinder
    clock: Callable[[], float]
    sleep: Callable[[float], None]
    second: tuple[SecondCamera, Callable[[], Array]] | None = None  # and its newest picture


@dataclass(frozen=True)
class Shot:
    camera: str
    number: int
    picture: Picture
    robot_from_camera: Transform


class Session:
    def __init__(
        self, store: Store, site: Site, plan: Callable[[np.random.Generator], list[Trial]], equipment: Equipment
    ) -> None:
        self.store, self._site, self._plan, self._kit = store, site, plan, equipment
        self.participant: Participant | None = None
        self.waiting: list[Trial] = []
        self.total = 0
        self._shots: list[Shot] = []

    def begin(self, participant: Participant) -> None:
        trials, done = (
            self._plan(np.random.default_rng(list(participant.name.encode()))),
            self.store.done(participant.name),
        )
        self.participant, self.total, self._shots = participant, len(trials), []
        self.waiting = [trial for trial in trials if trial.name not in done]

    def end(self) -> None:
        self.participant, self.waiting, self._shots = None, [], []

    def face_the_spot(self) -> None:
        """As in the study, the head is pitched for the spot's distance and does not turn sideways."""
        _, pitch = Joints().aim(self._eyes() * [1, 0, 1] - [0, 0, 0.08])
        self._kit.pepper.reclaim()
        if not self._kit.pepper.may_act:
            raise UserError("Pepper is resting. Wake it with a double press of its chest button.")
        self._kit.pepper.turn_head(0, pitch, HEAD_SPEED)

    def photograph_look(self) -> None:
        """Photographs the look that is being asked for. Nothing is stored until `store_look`."""
        trial, kit = self._trial(), self._kit
        self.face_the_spot()
        if trial.dot is None:
            self._say(f"Please look at {f'the {trial.object}' if trial.object else 'the camera in my forehead'}.")
        kit.sleep(SETTLE)
        self._shots, shots, deadline = [], [], kit.clock() + PATIENCE
        for number in range(FRAMES):
            frame = self._steady_frame(deadline)
            shots.append(Shot("pepper", number, picture_of(frame, self._site), frame.joints.robot_from_camera))
            if kit.second:
                second, newest = kit.second
                shots.append(Shot("second", number, Picture(newest(), second.intrinsics), second.robot_from_camera))
        self._shots = shots

    def store_look(self, key: str | None) -> None:
        """Stores the photographed look. `key` is the answer to the trial's arrow, if it has one."""
        trial = self._trial()
        if not self._shots:
            raise UserError("That look has not been recorded yet. Press the space bar.")
        attentive, eyes = key == trial.arrow, self._eyes()
        if trial.dot is None:
            eyes = self._as_seen(eyes)
        row = partial(self._row, trial, eyes, attentive)
        self.store.add([(row(shot), shot.picture.image, shot.picture.camera) for shot in self._shots])
        self._shots, self.waiting = [], self.waiting[1:]
        if trial.arrow:
            self._say(PRAISE[len(self.waiting) % len(PRAISE)] if attentive else WARNING)

    def _trial(self) -> Trial:
        if not self.waiting:
            raise UserError("Nobody has a look left to record. Reload the page.")
        return self.waiting[0]

    def _eyes(self) -> Array:
        place = self._trial().place
        assert self.participant
        return np.array([*place, self.participant.eye_height])

    def _as_seen(self, expected: Array) -> Array:
        """Moves the eyes to where the pictures show them, keeping only the mark's range.

        People lean over a table, and 5 cm there is 5° of gaze.
        """
        shot = self._shots[0]
        camera = shot.robot_from_camera
        seen = [
            camera(unit(reading.centred.eyes) * length(expected - camera.translation))
            for reading in self._kit.finder.readings(shot.picture)
        ]
        nearest = min(seen, key=lambda eyes: length(eyes - expected), default=expected)
        return nearest if length(nearest - expected) < FURTHEST_FROM_MARK else expected

    def _row(self, trial: Trial, eyes: Array, attentive: bool, shot: Shot) -> Row:
        assert self.participant
        name, camera_from_robot = self.participant.name, shot.robot_from_camera.inverse()
        target = self._shots[0].robot_from_camera.translation if trial.target is None else trial.target
        points = {"face": camera_from_robot(eyes), "target": camera_from_robot(target)}
        if trial.plane is not None:
            points["plane"] = camera_from_robot.rotation @ trial.plane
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
            **{
                f"{key}_{axis}": f"{x:.4f}"
                for key, point in points.items()
                for axis, x in zip("xyz", point, strict=True)
            },
        }

    def _steady_frame(self, deadline: float) -> Frame:
        while self._kit.clock() < deadline:
            frame = self._kit.pepper.camera.read()
            self._kit.sleep(POLL)
            if frame.yuv is not None and frame.steady:
                return frame
        raise UserError("Pepper's camera sends no steady pictures. Check it with `pepper-app doctor`, and use a cable.")

    def _say(self, text: str) -> None:
        self._kit.voice.say(text, "English").result()
