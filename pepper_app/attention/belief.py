"""What a look is at, and how this person's looks are misread. The two are inferred together.

Part of the network's error is the person's own, and repeats in all their looks: in yaw, in pitch and in their distance.
Each value that it may have is a cell of a grid. A look is weighed over all the cells, and it then favours the cells
in which it meets a target. Eye contact, earlier looks and corrections all teach in this one way.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pepper_app.attention.observation import Gaze
from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.geometry import Array, direction, length, level_axes, unit, yaw_pitch
from pepper_app.kinematics import Joints
from pepper_app.site.model import Site

# Hypotheses are numbered as the site's objects, then these three.
ROBOT, TABLET, ELSEWHERE = -3, -2, -1

LOOKS_REMEMBERED = 12
# The grid's axes, in units of each error's usual size. Yaw and pitch have the same steps.
_DISTANCES, _ANGLES = np.linspace(-2, 2, 5), np.linspace(-4, 4, 17)


def hypotheses(site: Site) -> list[str]:
    """The names of all that a person may be looking at."""
    return [thing.name for thing in site.objects] + ["robot", "tablet", "elsewhere"]


def _student(x: Array) -> Array:
    """Student's density with 11 degrees of freedom. Both parts of the error have it, and their sum has `error_tail`."""
    root = 1 / (1 + x * x / 11)
    cube = root * root * root
    return 0.39 * cube * cube


def _likeness(ray: Array, other: Array) -> float:
    return 0.5 ** ((length(ray - other) / THRESHOLDS.same_look) ** 4)


@dataclass(frozen=True)
class Belief:
    """One look, weighed against every hypothesis."""

    gaze: Gaze
    densities: Array  # of the look's yaw and of its pitch, by that axis, distance, angle and target
    cells: Array  # how likely each value of the personal error is, by distance, yaw and pitch
    usual_error: Array  # the yaw and pitch of one unit on the grid
    weights: Array  # of the hypotheses, before the ray is considered
    said: Array  # the logarithms of further weights, from the visitor's answers

    @cached_property
    def probabilities(self) -> Array:
        yaws, pitches = self.densities
        weights = np.append((self.cells @ pitches * yaws).sum((0, 1)), 1) * self.weights * np.exp(self.said)
        return weights / weights.sum()

    @cached_property
    def leader(self) -> int:
        best, count = int(self.probabilities.argmax()), len(self.probabilities)
        return best if best < count + ROBOT else best - count

    @cached_property
    def ranking(self) -> list[int]:
        """The objects, the likeliest first."""
        return np.argsort(-self.probabilities[:ROBOT]).tolist()

    @property
    def shares(self) -> Array:
        """Each object's share of the objects' probability."""
        return self.probabilities[:ROBOT] / self.probabilities[:ROBOT].sum()

    @cached_property
    def corrected(self) -> Gaze:
        """The gaze, with what the person's other looks show of their error taken off."""
        error = self.usual_error * (self.cells.sum((0, 2)) @ _ANGLES, self.cells.sum((0, 1)) @ _ANGLES)
        return replace(self.gaze, ray=direction(*error) @ level_axes(self.gaze.ray))

    def favouring(self, targets: list[int], odds: float) -> "Belief":
        """The same look, after an answer which makes those targets that many times as likely."""
        said = self.said.copy()
        said[targets] += np.log(odds)
        return replace(self, said=said - said.max())

    def fit(self) -> Array:
        """The logarithm of how well each cell explains this look."""
        (yaws, pitches), weights = self.densities, self.weights * np.exp(self.said)
        return np.log((yaws * weights[:ELSEWHERE]) @ pitches.swapaxes(1, 2) + weights[ELSEWHERE])


@dataclass(frozen=True, eq=False)
class Lesson:
    ray: Array
    fit: Array
    said: Array | float  # the logarithms of the weights that carry over to a look the same way
    answered: bool
    point: tuple[float, ...] | None = None  # where the look is known to have been


class PersonalError:
    """What one person's looks have shown of their error. A new one knows nothing, which suits a single picture."""

    def __init__(self) -> None:
        self._lessons: list[Lesson] = []
        angles = np.log(_student(_ANGLES))
        self._prior = -(_DISTANCES[:, None, None] ** 2) / 2 + angles[:, None] + angles
        self.known_looks = 0

    def weigh(self, gaze: Gaze, objects: Array, joints: Joints) -> Belief:
        """A target is scored by its angle from the ray, because a flat ray never meets the table that it stands on."""
        weights = np.ones(len(objects) + 3)
        weights[ROBOT] += THRESHOLDS.eye_contact_weight * gaze.eye_contact
        in_front = max(unit(gaze.eyes - joints.tablet) @ joints.forward, 0.1)  # nobody reads a screen from its side
        weights[TABLET], weights[ELSEWHERE] = THRESHOLDS.tablet_weight * in_front, THRESHOLDS.elsewhere_density
        cells = self._prior.copy()
        for lesson in self._lessons:
            # A look the same way repeats the same error, so it is no second witness. What was said of it counts.
            likeness = _likeness(lesson.ray, gaze.ray)
            cells += lesson.fit * (1 if lesson.answered else 1 - likeness)
            weights *= np.exp(likeness * lesson.said)
        cells = np.exp(cells - cells.max())
        usual_error = gaze.sigma * np.sqrt(THRESHOLDS.personal_share)
        densities = self._densities(gaze, np.vstack([objects, joints.eyes, joints.tablet]), joints, usual_error)
        return Belief(gaze, densities, cells / cells.sum(), usual_error, weights, np.zeros(len(weights)))

    def learn(self, belief: Belief, presented: int | None = None) -> None:
        """From a look, with any answers that were given about it, and the object that Pepper took it for."""
        said = np.maximum(belief.said, -np.log(THRESHOLDS.looks_again) * 2)
        if presented is not None:
            said[presented] += np.log(THRESHOLDS.looks_again)
        self._add(Lesson(belief.gaze.ray, belief.fit(), said, answered=bool(belief.said.any())))

    def learn_at(self, point: Array, gaze: Gaze, joints: Joints) -> None:
        """From a look that is known to be at that point, which need not be an object."""
        belief = PersonalError().weigh(gaze, point[None], joints).favouring([0], 1 / THRESHOLDS.slip)
        self._add(Lesson(gaze.ray, belief.fit(), 0, answered=True, point=tuple(point)))
        self.known_looks += 1

    def forget_answers(self) -> None:
        """For when the objects change. What the answers showed of the error still holds."""
        self._lessons = [replace(lesson, said=0) for lesson in self._lessons]

    def _add(self, new: Lesson) -> None:
        # Two known points each teach something, even if the looks at them were read alike.
        others = [lesson for lesson in self._lessons if lesson.point in (None, new.point)]
        alike = [lesson for lesson in others if _likeness(lesson.ray, new.ray) > 0.5]
        if new.answered or not any(lesson.answered for lesson in alike):
            lessons = [lesson for lesson in self._lessons if lesson not in alike] + [new]
            self._lessons = sorted(lessons, key=lambda lesson: lesson.answered)[-LOOKS_REMEMBERED:]

    def _densities(self, gaze: Gaze, targets: Array, joints: Joints, usual_error: Array) -> Array:
        along_ray, offsets = level_axes(gaze.ray).T, targets - gaze.eyes
        errors = yaw_pitch(offsets @ along_ray).T
        were_further = yaw_pitch((offsets - THRESHOLDS.distance_error * (gaze.eyes - joints.eyes)) @ along_ray).T
        personal = np.repeat(usual_error[:, None], len(targets), 1)
        personal[:, -2:] *= THRESHOLDS.eye_contact_carries
        scales = np.sqrt(gaze.sigma[:, None] ** 2 - personal**2 + THRESHOLDS.target_radius**2 / (offsets**2).sum(1))
        by_distance = errors[:, None] + _DISTANCES[:, None] * (were_further - errors)[:, None]
        left_over = by_distance[:, :, None] - (_ANGLES[:, None] * personal[:, None])[:, None]
        return _student(left_over / scales[:, None, None]) / scales[:, None, None]
