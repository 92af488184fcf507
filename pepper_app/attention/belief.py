"""What one person is looking at: an object, the robot, its tablet, or none of them."""

import math

import numpy as np

from pepper_app.attention.observation import Gaze
from pepper_app.attention.thresholds import THRESHOLDS, Thresholds
from pepper_app.geometry import Array, level_axes, yaw_pitch
from pepper_app.kinematics import Joints
from pepper_app.site.model import Site

# Hypotheses are numbered as the site's objects, then these three.
ROBOT, TABLET, ELSEWHERE = -3, -2, -1


def hypotheses(site: Site) -> list[str]:
    """The names of all that a person may be looking at."""
    return [thing.name for thing in site.objects] + ["robot", "tablet", "elsewhere"]


def evidence(gaze: Gaze, objects: Array, joints: Joints, thresholds: Thresholds = THRESHOLDS) -> Array:
    """The probability of each hypothesis, from one frame alone.

    A target is scored by its angle from the gaze ray, because a flat ray never meets the table that it stands on.
    """
    targets = np.vstack([objects, joints.eyes, joints.tablet])
    along_ray = level_axes(gaze.ray).T
    offsets = targets - gaze.eyes
    errors = yaw_pitch(offsets @ along_ray)
    were_further = yaw_pitch((offsets - thresholds.distance_error * (gaze.eyes - joints.eyes)) @ along_ray)
    target_size = thresholds.target_radius**2 / (offsets**2).sum(1, keepdims=True)
    variance = gaze.sigma**2 + (were_further - errors) ** 2 + target_size
    tail = thresholds.error_tail
    density = (1 + (errors**2 / variance).sum(1) / tail) ** (-tail / 2 - 1) / (2 * np.pi * np.sqrt(variance.prod(1)))
    weights = np.append(density, thresholds.elsewhere_density)
    weights[ROBOT] *= 1 + thresholds.eye_contact_weight * gaze.eye_contact
    weights[TABLET] *= thresholds.tablet_weight
    return weights / weights.sum()


class Belief:
    """Averages log evidence over the last moments.

    A person's errors repeat from frame to frame, so frames are not multiplied as if they were independent: a look
    that falls between two objects stays unsure however long it lasts.
    """

    def __init__(self, objects: Array, thresholds: Thresholds) -> None:
        self._objects, self._thresholds = objects, thresholds
        self._log = np.zeros(len(objects) + 3)
        self._updated, self._closed_since = -math.inf, math.inf
        self._led_since = self._confirmed = 0.0
        self.leader: int | None = None

    @property
    def probabilities(self) -> Array:
        weights = np.exp(self._log - self._log.max())
        return weights / weights.sum()

    def update(self, t: float, gaze: Gaze, joints: Joints) -> None:
        thresholds = self._thresholds
        self._closed_since = min(self._closed_since, t) if gaze.eyes_closed else math.inf
        if 0 <= t - self._closed_since < thresholds.longest_blink:
            return
        if t - self._updated > thresholds.longest_gap:
            self.leader = None
        latest = evidence(gaze, self._objects, joints, thresholds)
        share = -math.expm1((self._updated - t) / thresholds.belief_memory)
        self._log += (np.log(latest + thresholds.least_evidence) - self._log) * share
        self._updated = t
        probabilities = self.probabilities
        best = int(probabilities.argmax())
        leader = best if best < len(self._objects) else best - len(probabilities)
        if leader != self.leader:
            self._led_since = self._confirmed = t
        self.leader = leader
        # The belief lags the eyes, so a lead only counts up to the last frame that bore it out.
        runner_up = np.sort(probabilities)[-2]
        clear = t - self._led_since >= thresholds.patience and probabilities[best] >= thresholds.clear_lead * runner_up
        if latest.argmax() == best and (probabilities[best] >= thresholds.sure or clear):
            self._confirmed = t

    def held(self, t: float, seconds: float) -> int | None:
        """The hypothesis that has led for that long and still does at `t`, or None for unsure."""
        return self.leader if self._confirmed == t and t - self._led_since >= seconds - 1e-6 else None
