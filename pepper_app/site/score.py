"""How often a visitor's first look at each object would be read rightly, and what it would be taken for.

Many visitors look at every object. Each look is misread as real people's are, and is given to the target nearest to it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from pepper_app.geometry import Array, unit
from pepper_app.kinematics import Joints


@dataclass(frozen=True)
class Errors:
    """How the gaze model misreads people, in degrees. A look's turn is its angle from the camera."""

    sideways: float  # the mean error of a look that does not turn aside...
    growth: float  # ...to which this share of its sideways turn is added, as one adds independent errors
    pull: float  # the share of its turn up or down by which a look is read as nearer to the camera
    up_and_down: float  # the mean error that is then left
    distance: float  # the standard deviation of a person's judged distance, as a share of it


# `pytest -s tests/site/test_score_on_real_people.py` measures these again, and prints the line to put here.
MEASURED = Errors(sideways=2.0, growth=0.16, pull=0.12, up_and_down=4.5, distance=0.048)
FURTHEST_TURN = math.radians(75)  # none of those people's looks turned further, so one that does counts as missed

EYE_HEIGHTS = (1.45, 1.75)  # of standing adults
OFF_THE_MARK = 0.15
FEWEST_VISITORS, MOST_VISITORS, MOST_COMPARISONS = 128, 2048, 5_000_000
CONFUSED = 0.7  # two neighbours that are read rightly less often than this cannot be told apart
RARE = 0.05
FACE, TABLET, MISSED = -3, -2, -1  # what a look may be taken for, after the objects
MISTAKES = {
    0: "Taken for {other} in {share:.0%} of looks.",
    FACE: "Taken for eye contact in {share:.0%} of looks.",
    TABLET: "Taken for the tablet in {share:.0%} of looks.",
    MISSED: "Missed in {share:.0%} of looks, as visitors turn too far from Pepper.",
}
PEPPER = np.array([Joints().eyes, Joints().tablet])


@dataclass(frozen=True, eq=False)
class Score:
    taken_for: Array  # for each object, the share of its looks that go to each object, and to FACE, TABLET and MISSED

    @property
    def chances(self) -> Array:
        return self.taken_for.diagonal()

    @property
    def right(self) -> float | None:
        return float(self.chances.mean()) if len(self.chances) else None

    @cached_property
    def rivals(self) -> Array:
        """What each object is most often taken for: another object, FACE, TABLET or MISSED."""
        rivals = (self.taken_for - 2 * np.eye(*self.taken_for.shape)).argmax(1)
        return np.where(rivals < len(rivals), rivals, rivals - self.taken_for.shape[1])

    @cached_property
    def is_confused(self) -> Array:
        """Whether each object cannot be told from its rival. A pull favours one of two objects, so both count."""
        of_rivals = np.where(self.rivals < 0, self.chances, self.chances[self.rivals.clip(0)])
        return (self.chances < CONFUSED) & ((self.chances + of_rivals) / 2 < CONFUSED)

    def alike(self) -> list[list[int]]:
        """The sets of objects in which each cannot be told from one of the others."""
        sets = np.arange(len(self.rivals))
        for index in np.flatnonzero(self.is_confused & (self.rivals >= 0)):
            low, high = sorted((sets[index], sets[self.rivals[index]]))
            sets[sets == high] = low
        return [np.flatnonzero(sets == first).tolist() for first in np.flatnonzero(np.bincount(sets) > 1)]

    def mistakes(self, names: Sequence[str]) -> list[str]:
        """For each object, a sentence on what it is most often taken for, or nothing if that is rare."""
        shares = self.taken_for[np.arange(len(names)), self.rivals]
        return [
            MISTAKES[min(rival, 0)].format(other=names[max(rival, 0)], share=share) if share >= RARE else ""
            for rival, share in zip(self.rivals.tolist(), shares.tolist(), strict=True)
        ]

    def as_json(self, names: Sequence[str]) -> dict[str, Any]:
        chances = dict(zip(names, self.chances.round(2).tolist(), strict=True))
        return {"right": None if self.right is None else round(self.right, 2), "objects": chances}


def score(positions: Array, mark: Sequence[float]) -> Score:
    """For standing adults near the visitors' `mark`. The same display always gets the same score."""
    return _score(np.asarray(positions, float).tobytes(), tuple(mark[:2]))


@lru_cache(8)  # the pages ask again and again
def _score(packed: bytes, mark: tuple[float, ...]) -> Score:
    positions = np.frombuffer(packed).reshape(-1, 3)
    count = min(max(MOST_COMPARISONS // (len(positions) + 2) ** 2, FEWEST_VISITORS), MOST_VISITORS)
    return Score(misreadings(positions, visitors(mark, count), PEPPER[0], PEPPER))


def visitors(mark: Sequence[float], count: int) -> Array:
    """The places of their eyes."""
    height, radius, bearing = _evenly(count)[:3]
    radius, bearing = OFF_THE_MARK * np.sqrt(radius), math.tau * bearing
    height = np.interp(height, (0, 1), EYE_HEIGHTS)
    return np.column_stack([mark[0] + radius * np.cos(bearing), mark[1] + radius * np.sin(bearing), height])


def misreadings(positions: Array, eyes: Array, camera: Array, others: Array, errors: Errors = MEASURED) -> Array:
    """For each position, the share of looks that go to each position, to each of the `others`, and to nothing."""
    draws = _evenly(len(eyes))[3:, :, None]
    draws = np.log(draws / (1 - draws))  # logistic: real errors have heavier tails than a normal distribution
    looks = Looks(positions, eyes, camera, errors)
    rays = looks.rays + sum(
        axis * np.tan((pull + scale * draw).clip(-1, 1))[..., None]
        for axis, pull, scale, draw in zip(looks.axes, looks.pulls, looks.scales, draws, strict=False)
    )
    judged = eyes + (eyes - camera) * draws[2] * errors.distance * math.sqrt(3) / math.pi
    targets = _towards(np.vstack([positions, others]), judged).swapaxes(1, 2).astype(np.float32)
    count, outcomes = len(positions), targets.shape[2] + 1
    chosen = np.empty((len(eyes), count), int)
    for some in np.array_split(np.arange(len(eyes)), 1 + chosen.size * outcomes // 250_000):  # to stay in the cache
        chosen[some] = (rays[some].astype(np.float32) @ targets[some]).argmax(2)
    chosen[~looks.is_readable] = outcomes - 1
    tally = np.bincount((chosen + outcomes * np.arange(count)).ravel(), minlength=count * outcomes)
    return tally.reshape(count, outcomes) / len(eyes)


class Looks:
    """Each visitor's look at each position, and its error along each of two `axes`: sideways, and upwards."""

    def __init__(self, positions: Array, eyes: Array, camera: Array, errors: Errors = MEASURED) -> None:
        self.rays = _towards(positions, eyes)
        x, y, z = np.moveaxis(self.rays, 2, 0)
        level = np.hypot(x, y) + 1e-9
        self.axes = np.stack([-y / level, x / level, 0 * z], 2), np.stack([-z * x / level, -z * y / level, level], 2)
        to_camera = _towards(camera[None], eyes).swapaxes(1, 2)
        ahead, aside, above = ((axis @ to_camera)[..., 0] for axis in (self.rays, *self.axes))
        sideways, upwards = self.turns = np.array([np.arctan2(aside, ahead), np.arcsin(above.clip(-1, 1))])
        self.is_readable = ahead > math.cos(FURTHEST_TURN)
        self.pulls = np.array([0 * sideways, errors.pull * upwards])
        mean_errors = np.broadcast_arrays(
            np.hypot(math.radians(errors.sideways), errors.growth * sideways), math.radians(errors.up_and_down)
        )
        self.scales = np.divide(mean_errors, math.log(4))  # of a logistic distribution


def _towards(targets: Array, eyes: Array) -> Array:
    return unit(targets - eyes[:, None] + 1e-9)


def _evenly(count: int) -> Array:
    """Six rows of numbers between 0 and 1, which together cover their range more evenly than random ones would."""
    return (0.5 + np.sqrt([2, 3, 5, 7, 11, 13])[:, None] * np.arange(count)) % 1
