"""Divides one person's readings into looks, and averages the noise out of each."""

import math
from dataclasses import replace

from pepper_app.attention.observation import Gaze
from pepper_app.attention.thresholds import Thresholds
from pepper_app.geometry import length, unit


class Fixation:
    """The look that a person holds now. `gaze` is its mean, from `since` to `until`."""

    def __init__(self, t: float, gaze: Gaze, thresholds: Thresholds) -> None:
        self._thresholds = thresholds
        self.gaze, self.since, self.until, self._readings = gaze, t, -math.inf, 0
        self._stray: tuple[float, Gaze] | None = None
        self._closed_since = math.inf

    def has_lasted(self, t: float, seconds: float) -> bool:
        """Whether the look is that old, and a reading at `t` bears it out."""
        return self.until == t and t - self.since >= seconds - 1e-6

    def add(self, t: float, gaze: Gaze) -> None:
        self._closed_since = min(self._closed_since, t) if gaze.eyes_closed else math.inf
        if 0 <= t - self._closed_since < self._thresholds.longest_blink:
            return
        stray, self._stray = self._stray, None
        if stray and t - stray[0] > self._thresholds.longest_gap:
            stray = None
        off = length(gaze.ray - self.gaze.ray)
        if stray and length(gaze.ray - stray[1].ray) < off:
            self._start(*stray)
            off = length(gaze.ray - self.gaze.ray)
        if t - self.until > self._thresholds.longest_gap:
            self._start(t, gaze)
        elif off > max(self._thresholds.new_look, self.gaze.sigma.max()):
            self._stray = t, gaze  # the next reading tells noise from a new look
        else:
            self._average(t, gaze)

    def _start(self, t: float, gaze: Gaze) -> None:
        self.gaze, self.since, self.until, self._readings = gaze, t, t, 1

    def _average(self, t: float, gaze: Gaze) -> None:
        self._readings += 1
        share = max(1 / self._readings, -math.expm1((self.until - t) / self._thresholds.look_memory))
        self.gaze, self.until = blend(self.gaze, gaze, share), t


def blend(earlier: Gaze, later: Gaze, share: float) -> Gaze:
    """A mean in which the later gaze has that share."""
    return replace(
        later,
        eyes=earlier.eyes + share * (later.eyes - earlier.eyes),
        ray=unit(earlier.ray + share * (later.ray - earlier.ray)),
        sigma=earlier.sigma + share * (later.sigma - earlier.sigma),
        eye_contact=earlier.eye_contact + share * (later.eye_contact - earlier.eye_contact),
    )
