"""Divides one person's readings into looks. The states, the conversation, the events and the journal all use these."""

import math
from dataclasses import dataclass, replace

from pepper_app.attention.belief import ELSEWHERE, ROBOT, TABLET, Belief
from pepper_app.attention.observation import Gaze
from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.geometry import length, unit


def apart(one: Gaze, other: Gaze) -> float:
    """How far apart two rays are. Below 1, noise explains it."""
    return length(one.ray - other.ray) / max(THRESHOLDS.same_look, one.sigma.max())


@dataclass(eq=False)
class Look:
    """A run of readings that rest on one target. It goes on through noise, blinks and Pepper's own glances."""

    since: float
    earliest: float | None  # the last reading before it
    belief: Belief  # by its latest readings
    anchor: Belief  # as it was once it had settled
    until: float
    seen_for: float = 0  # a lower bound on its length, since a glance is blind
    answered: bool = False

    @property
    def target(self) -> int:
        """A long look at Pepper or its tablet wavers towards the table behind, and is still that look."""
        return self.anchor.leader if self.anchor.leader in (ROBOT, TABLET) else self.belief.leader

    def has_lasted(self, seconds: float) -> bool:
        return self.until - self.since >= seconds - 1e-6

    def held(self, t: float, seconds: float) -> int | None:
        """Its target, if it is that old, a reading at `t` bears it out, and at least the target's kind is likely."""
        target, chances = self.target, self.belief.probabilities
        kind = chances[:ROBOT] if target >= 0 else chances[ELSEWHERE:] if target == ELSEWHERE else chances[ROBOT:-1]
        return target if self.until == t and self.has_lasted(seconds) and kind.sum() >= THRESHOLDS.sure else None

    def goes_on_as(self, belief: Belief) -> bool:
        return apart(self.anchor.gaze, belief.gaze) < (2 if belief.leader == self.anchor.leader else 1)

    def extend(self, t: float, belief: Belief) -> None:
        if not self.has_lasted(THRESHOLDS.patience):
            self.anchor = belief
        self.seen_for += t - self.until if t - self.until < THRESHOLDS.longest_gap else 0
        self.belief, self.until = belief, t


class RunningMean:
    """Averages the noise out of readings, and starts afresh when two in a row say that the eyes have moved."""

    def __init__(self, t: float, gaze: Gaze) -> None:
        self.gaze, self.since, self.until, self._readings = gaze, t, -math.inf, 0
        self._stray: tuple[float, Gaze] | None = None
        self._closed_since = math.inf

    def add(self, t: float, gaze: Gaze) -> bool:
        """Returns whether the reading was used. Lids that stay down for longer than a blink are a steep look down."""
        self._closed_since = min(self._closed_since, t) if gaze.eyes_closed else math.inf
        if 0 <= t - self._closed_since < THRESHOLDS.moment + 0.1:
            return False
        stray, self._stray = self._stray, None
        if stray and t - stray[0] < THRESHOLDS.longest_gap and apart(gaze, stray[1]) < apart(gaze, self.gaze):
            self.gaze, self.since, self.until, self._readings = stray[1], stray[0], stray[0], 1
        if t - self.until > THRESHOLDS.longest_gap:
            self.gaze, self.since, self.until, self._readings = gaze, t, t, 1
        elif apart(self.gaze, gaze) > 1:
            self._stray = t, gaze
        else:
            self._readings += 1
            share = max(1 / self._readings, -math.expm1((self.until - t) / THRESHOLDS.patience))
            self.gaze, self.until = _blend(self.gaze, gaze, share), t
        return self.until == t


def _blend(earlier: Gaze, later: Gaze, share: float) -> Gaze:
    return replace(
        later,
        eyes=earlier.eyes + share * (later.eyes - earlier.eyes),
        ray=unit(earlier.ray + share * (later.ray - earlier.ray)),
        sigma=earlier.sigma + share * (later.sigma - earlier.sigma),
        eye_contact=earlier.eye_contact + share * (later.eye_contact - earlier.eye_contact),
    )
