"""Divides a person's frames into episodes: stretches of eye contact, or of looking at one thing.

Every frame supports each target by its probability, and a change of target has a price. The episodes are the division
with the most support (Viterbi's algorithm). So flicker cannot pay for itself, and a real change keeps its exact frame.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from pepper_app.analysis.targets import gaze_angles
from pepper_app.geometry import direction
from pepper_app.vision.face import Face
from pepper_app.vision.look_end import IN_FRAME_THRESHOLD, LookEnd

SHORTEST = 0.3  # seconds
CHANGE = SHORTEST / 2  # a glance away and back pays it twice
LONGEST_ABSENCE = 0.5
CLOSED_EYES = 0.5  # such a frame's weight: a blink changes nothing, but lids that stay down are a steep look down
# What has no name is known by its direction. Looks within about this angle of one are at the same thing.
SAME_THING = math.radians(15)
STEADY = 0.5  # a direction with less probability than this is a wandering gaze
_STEPS = np.radians(np.arange(-96, 97, 6))
DIRECTIONS = np.array([direction(yaw, pitch) for yaw in _STEPS for pitch in _STEPS if abs(pitch) < 1.4])


@dataclass(frozen=True)
class Episode:
    person: str
    target: str
    begin: float
    end: float
    onset_seen: bool = True  # False if they were looking there already when their face was found
    probability: float = 1  # the target's, on average
    yaw: float = 0
    pitch: float = 0
    track: int = 0
    first_frame: int = 0
    last_frame: int = 0

    @property
    def is_named(self) -> bool:
        return self.target not in ("in_frame", "out_of_frame")


class Moment(NamedTuple):
    frame: int
    track: int
    t: float
    until: float
    in_frame: float
    yaw: float
    pitch: float


class Ending(NamedTuple):
    """The last episode of the best division up to some moment."""

    target: int
    start: int
    probability: float


class Stretch:
    """One person's frames, for as long as their face is found. Targets are numbered as DIRECTIONS, and then by name."""

    def __init__(self, person: str) -> None:
        self._person = person
        self._names: dict[str, None] = {}
        self._moments: list[Moment] = []
        self._endings: list[Ending] = []
        # For each target, the best division that ends on it: its support, and its last episode's start and sum.
        self._support, self._start, self._summed = np.zeros((3, len(DIRECTIONS)))

    @property
    def span(self) -> tuple[float, float]:
        return self._moments[0].t, self._moments[-1].until

    def add(self, frame: int, t: float, until: float, face: Face, where: LookEnd, chances: dict[str, float]) -> None:
        self._names |= dict.fromkeys(chances)
        if new := len(DIRECTIONS) + len(self._names) - len(self._support):
            self._support = np.append(self._support, [-math.inf if self._moments else 0] * new)
            self._start, self._summed = (np.append(sums, [0] * new) for sums in (self._start, self._summed))
        moment = Moment(frame, face.track, t, until, where.in_frame, *gaze_angles(face))
        named = [chances.get(name, 0) for name in self._names]
        apart = (1 - DIRECTIONS @ direction(moment.yaw, moment.pitch)) / (1 - math.cos(SAME_THING))
        probabilities = np.append((1 - sum(named)) / (1 + np.square(apart * apart)), named)
        after_a_change = self._support.max() - CHANGE
        changes = self._support < after_a_change
        self._support[changes], self._start[changes], self._summed[changes] = after_a_change, len(self._moments), 0
        self._support += probabilities * ((until - t) * (CLOSED_EYES if face.eyes_closed else 1))
        self._summed += probabilities
        self._moments.append(moment)
        best = int(self._support.argmax())
        start = int(self._start[best])
        self._endings.append(Ending(best, start, float(self._summed[best]) / (len(self._moments) - start)))

    def episodes(self) -> Iterator[Episode]:
        """The last comes first."""
        end, names = len(self._moments), list(self._names)
        while end:
            number, start, probability = self._endings[end - 1]
            frames, tracks, times, untils, in_frame, yaws, pitches = zip(*self._moments[start:end], strict=True)
            named = number >= len(DIRECTIONS)
            if round(untils[-1] - times[0], 3) >= SHORTEST and (named or probability >= STEADY):
                unnamed = "in_frame" if fmean(in_frame) >= IN_FRAME_THRESHOLD else "out_of_frame"
                target = names[number - len(DIRECTIONS)] if named else unnamed
                timing, angles = (times[0], untils[-1], start > 0), (median(yaws), median(pitches))
                yield Episode(self._person, target, *timing, probability, *angles, tracks[0], frames[0], frames[-1])
            end = start
