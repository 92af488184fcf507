"""Divides each face's frames into episodes: stretches of eye contact, or of looking at one thing.

Every frame supports each target by its probability, and a change of target has a price. The episodes are the division
with the most support (Viterbi's algorithm). So flicker cannot pay for itself, and a real change keeps its exact frame.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from pepper_app.analysis.result import Result, gaze_angles
from pepper_app.analysis.video import USUAL_FPS
from pepper_app.geometry import Array, direction
from pepper_app.vision.face import Face
from pepper_app.vision.look_end import IN_FRAME_THRESHOLD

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
    source: str
    track: int
    target: str
    begin: float
    end: float
    first_frame: int
    last_frame: int
    probability: float  # the target's, on average
    yaw: float
    pitch: float


class Episodes:
    """Takes results in order, and gives a video's episodes when it is over."""

    def __init__(self) -> None:
        self._tracks: dict[int, TrackLooks] = {}
        self._ended: list[Episode] = []
        self._latest: Result | None = None  # it waits for the next, which says how long it lasted
        self._step = 1 / USUAL_FPS

    def add(self, result: Result) -> list[Episode]:
        over = self.finish() if result.frame == 0 else []
        if result.t is None:
            return over
        self._weigh_latest(result.t)
        self._latest = result
        self._close([track for track, looks in self._tracks.items() if result.t - looks.until > LONGEST_ABSENCE])
        return over

    def finish(self) -> list[Episode]:
        """Ends the current video."""
        self._weigh_latest(None)
        self._close(list(self._tracks))
        ended, self._ended, self._latest, self._step = self._ended, [], None, 1 / USUAL_FPS
        return sorted(ended, key=lambda episode: (episode.begin, episode.track))

    def _weigh_latest(self, until: float | None) -> None:
        if (result := self._latest) is None or result.t is None:
            return
        self._step = self._step if until is None else until - result.t
        for head, where in result.looks:
            if face := head.face:
                named = dict(result.at_site[face.track].probabilities) if result.site else {"robot": face.eye_contact}
                named.pop("elsewhere", None)
                if face.track not in self._tracks:
                    self._tracks[face.track] = TrackLooks(result.source, face.track, list(named))
                moment = Moment(result.frame, result.t, result.t + self._step, where.in_frame, *gaze_angles(face))
                self._tracks[face.track].add(moment, face, np.array(list(named.values())))

    def _close(self, tracks: list[int]) -> None:
        self._ended += [episode for track in tracks for episode in self._tracks.pop(track).episodes()]


class Moment(NamedTuple):
    frame: int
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


class TrackLooks:
    """One face's frames. Targets are numbered as `names`, and then as DIRECTIONS."""

    def __init__(self, source: str, track: int, names: list[str]) -> None:
        self._source, self._track, self._names = source, track, names
        self._moments: list[Moment] = []
        self._endings: list[Ending] = []
        # For each target, the best division that ends on it: its support, and its last episode's start and sums.
        self._support = np.zeros(len(names) + len(DIRECTIONS))
        self._start, self._summed = np.zeros(len(self._support), int), np.zeros(len(self._support))

    @property
    def until(self) -> float:
        return self._moments[-1].until

    def add(self, moment: Moment, face: Face, named: Array) -> None:
        apart = (1 - DIRECTIONS @ direction(moment.yaw, moment.pitch)) / (1 - math.cos(SAME_THING))
        probabilities = np.append(named, (1 - named.sum()) / (1 + np.square(apart * apart)))
        after_a_change = self._support.max() - CHANGE
        changes = self._support < after_a_change
        self._support[changes], self._start[changes], self._summed[changes] = after_a_change, len(self._moments), 0
        self._support += probabilities * ((moment.until - moment.t) * (CLOSED_EYES if face.eyes_closed else 1))
        self._summed += probabilities
        self._moments.append(moment)
        best = int(self._support.argmax())
        start = int(self._start[best])
        self._endings.append(Ending(best, start, float(self._summed[best]) / (len(self._moments) - start)))

    def episodes(self) -> Iterator[Episode]:
        """The last comes first."""
        end = len(self._moments)
        while end:
            ending = self._endings[end - 1]
            frames, times, untils, in_frame, yaws, pitches = zip(*self._moments[ending.start : end], strict=True)
            named = ending.target < len(self._names)
            if round(untils[-1] - times[0], 3) >= SHORTEST and (named or ending.probability >= STEADY):
                unnamed = "in_frame" if fmean(in_frame) >= IN_FRAME_THRESHOLD else "out_of_frame"
                target = self._names[ending.target] if named else unnamed
                span, angles = (times[0], untils[-1], frames[0], frames[-1]), (median(yaws), median(pitches))
                yield Episode(self._source, self._track, target, *span, ending.probability, *angles)
            end = ending.start
