"""A simulated person, who walks, looks, sways and blinks."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from pepper_app.geometry import Array, Transform, direction, length, rotation, yaw_pitch
from pepper_app.kinematics import HEAD_FROM_CAMERA
from pepper_tools.render.eyes import LidRegions
from pepper_tools.render.gaze_range import strain, turned
from pepper_tools.render.heads import HeadBank
from pepper_tools.render.mesh import log_uniform, smoothstep
from pepper_tools.render.person import Look, Person, Traits

HEADS = Path(__file__).with_name("heads.npz")
HEADS_SEED = 1_000_003  # past the highest --seed, so that no training set has these heads
SACCADE, HEAD_TURN, BLINK = 0.06, 0.4, 0.2
WALKING_SPEED = 0.9
EYES_FROM_NECK = np.array([0, -0.07, -0.08])
MOST_STRAIN = 0.9
CHILDREN_BELOW = 1.35


@cache
def simulator_heads() -> tuple[HeadBank, LidRegions]:
    bank = HeadBank.load(HEADS)
    return bank, LidRegions.of(bank)


@dataclass(frozen=True)
class Pose:
    robot_from_body: Transform  # at the resting eyes, with the head frame's axes
    robot_from_head: Transform
    look: Look


class Script:
    """A vector that moves to each goal in turn. It keeps only the last few, which is all that a camera's lag needs."""

    def __init__(self, value: Array, ease: Callable[[float], float]) -> None:
        self._ease, self._moves = ease, [(-math.inf, 1.0, value, value)]

    def move(self, t: float, goal: Array, seconds: float) -> None:
        self._moves = [*self._moves[-7:], (t, max(seconds, 1e-6), self.at(t), goal)]

    def at(self, t: float) -> Array:
        start, seconds, origin, goal = next((move for move in self._moves[::-1] if move[0] <= t), self._moves[0])
        return origin + (goal - origin) * self._ease(min(max((t - start) / seconds, 0), 1))


class Visitor:
    def __init__(
        self,
        place: Array,
        eye_height: float,
        rng: np.random.Generator,
        heading: float = math.pi,
        child: bool | None = None,
    ) -> None:
        """`heading` is the way the body faces, in the robot frame: pi is towards the robot. Age follows from height."""
        bank, lids = simulator_heads()
        traits = Traits.random(bank, rng)
        while traits.child != (eye_height < CHILDREN_BELOW if child is None else child):
            traits = Traits.random(bank, rng)
        self.person = Person(bank, lids, traits, rng)
        self.clothes = log_uniform(rng, 0.04, 0.4) * np.exp(rng.normal(0, 0.5, 3))
        self._axes = rotation("z", heading + math.pi) @ HEAD_FROM_CAMERA.rotation
        self.heading, self.blinks = heading, True
        self.frozen_at: float | None = None  # a poster shows them as they were then
        self._phases, self._blink_period = rng.uniform(0, 100, 7), rng.uniform(2.5, 6)
        self._gesture = -math.inf, np.zeros(2), 1.0  # its start, its yaw and pitch, and the seconds of one cycle
        self._tilt, self.smile = rng.normal(0, 0.05), rng.uniform(0, 0.5) * (not traits.mask)
        eyes = np.array([*place, eye_height])
        self._place = Script(eyes, lambda share: share)
        self._target = Script(eyes - 3 * self._axes[:, 2], lambda share: share)
        self._head = Script(np.zeros(2), lambda share: float(smoothstep(0, 1, np.array(share))))

    @property
    def eyes(self) -> Array:
        """Where the eyes will be at rest, once any walk is over."""
        return self._place.at(math.inf)

    def is_walking(self, t: float) -> bool:
        return not np.allclose(self._place.at(t), self.eyes)

    def walk_to(self, t: float, place: Array) -> float:
        """Returns the time of arrival."""
        here = self._place.at(t)
        there = np.array([*place, here[2]])
        seconds = length(there - here) / WALKING_SPEED
        self._place.move(t, there, seconds)
        return t + seconds

    def look_at(self, t: float, point: Array, head_share: float = 0.55) -> float:
        """The head takes that share of the turn, or more if the eyes cannot do the rest. Returns when the eyes land."""
        wanted = yaw_pitch((point - self.eyes) @ self._axes)
        while head_share < 1 and strain(*yaw_pitch(direction(*wanted) @ turned(*wanted * head_share))) > MOST_STRAIN:
            head_share += 0.02
        self._target.move(t, point, SACCADE)
        self._head.move(t, wanted * head_share, HEAD_TURN)
        return t + SACCADE

    def gesture(self, t: float, swing: Array, period: float) -> float:
        """The head swings to and fro twice, while the eyes stay on their target. Returns when that is over."""
        self._gesture = t, swing, period
        return t + 2 * period

    def pose(self, t: float) -> Pose:
        t = t if self.frozen_at is None else self.frozen_at
        sway = np.sin(self._phases[:6] + t * np.array([0.9, 1.3, 1.7, 0.7, 1.1, 0.5]))
        body = Transform(self._axes, self._place.at(t) + sway[:3] * [0.008, 0.008, 0.002])
        began, swing, period = self._gesture
        gesture = swing * math.sin(math.tau * min(max((t - began) / period, 0), 2))
        turn = turned(*self._head.at(t) + gesture + 0.015 * sway[3:5]) @ rotation("z", self._tilt + 0.01 * sway[5])
        head = body @ Transform(turn, turn @ EYES_FROM_NECK - EYES_FROM_NECK)
        into_blink = (t + self._phases[6]) % self._blink_period / BLINK
        closed = min(1.4 * math.sin(math.pi * into_blink), 1) if self.blinks and into_blink < 1 else 0
        return Pose(
            body, head, Look(head.inverse()(self._target.at(t)) * 1000, closed, expression={"smile": self.smile})
        )
