"""What one person is looking at: an object, the robot, its tablet, or none of them."""

import math

import numpy as np

from pepper_app.attention.observation import Gaze
from pepper_app.geometry import Array, level_axes, unit, yaw_pitch
from pepper_app.kinematics import Joints
from pepper_app.site.model import Site

# Hypotheses are numbered as the site's objects, then these three.
ROBOT, TABLET, ELSEWHERE = -3, -2, -1

STRETCH = 0.08  # an unsure network hedges towards the camera: it reads rendered looks this much too small
TARGET_RADIUS = 0.04
DISTANCE_ERROR = 0.05  # people's eyes are not all equally far apart
TAIL = 6  # degrees of freedom: the network's errors have heavier tails than a normal distribution
ELSEWHERE_DENSITY = 0.25  # per steradian; it takes over about 3.5 sigma from the nearest target
TABLET_WEIGHT = 0.4  # against an object's 1
MEMORY = 0.15  # seconds
SURE = 0.5
# After leading for this long, a hypothesis need only be clear of the next one.
PATIENCE, CLEAR_LEAD = 0.6, 1.15
LONGEST_GAP = 0.7
LONGEST_BLINK = 0.5  # lids that stay down for longer are a steep look down


def hypotheses(site: Site) -> list[str]:
    return [thing.name for thing in site.objects] + ["robot", "tablet", "elsewhere"]


def evidence(gaze: Gaze, objects: Array, joints: Joints) -> Array:
    """One frame's probability of each hypothesis, by angle: a flat ray never meets a table, but it has an angle."""
    targets = np.vstack([objects, joints.eyes, joints.tablet])
    along_ray = level_axes(gaze.ray - STRETCH * unit(joints.eyes - gaze.eyes)).T
    offsets = targets - gaze.eyes
    errors = yaw_pitch(offsets @ along_ray)
    were_further = yaw_pitch((offsets - DISTANCE_ERROR * (gaze.eyes - joints.eyes)) @ along_ray)
    variance = gaze.sigma**2 + (were_further - errors) ** 2 + TARGET_RADIUS**2 / (offsets**2).sum(1, keepdims=True)
    density = (1 + (errors**2 / variance).sum(1) / TAIL) ** (-TAIL / 2 - 1) / (2 * np.pi * np.sqrt(variance.prod(1)))
    weights = np.append(density, ELSEWHERE_DENSITY)
    weights[ROBOT] *= 1 + 4 * gaze.eye_contact
    weights[TABLET] *= TABLET_WEIGHT
    return weights / weights.sum()


class Belief:
    """Averages log evidence over the last moments.

    A person's errors repeat from frame to frame, so frames are not multiplied as if they were independent: a look
    that falls between two objects stays unsure however long it lasts.
    """

    def __init__(self, objects: Array) -> None:
        self._objects = objects
        self._log = np.zeros(len(objects) + 3)
        self._updated, self._closed_since = -math.inf, math.inf
        self._led_since = self._confirmed = 0.0
        self.leader: int | None = None

    @property
    def probabilities(self) -> Array:
        weights = np.exp(self._log - self._log.max())
        return weights / weights.sum()

    def update(self, t: float, gaze: Gaze, joints: Joints) -> None:
        self._closed_since = min(self._closed_since, t) if gaze.eyes_closed else math.inf
        if 0 <= t - self._closed_since < LONGEST_BLINK:
            return
        if t - self._updated > LONGEST_GAP:
            self.leader = None
        latest = evidence(gaze, self._objects, joints)
        self._log += (np.log(latest + 0.01) - self._log) * -math.expm1((self._updated - t) / MEMORY)
        self._updated = t
        probabilities = self.probabilities
        best = int(probabilities.argmax())
        leader = best if best < len(self._objects) else best - len(probabilities)
        if leader != self.leader:
            self._led_since = self._confirmed = t
        self.leader = leader
        # The belief lags the eyes, so a lead only counts up to the last frame that bore it out.
        clear = t - self._led_since >= PATIENCE and probabilities[best] >= CLEAR_LEAD * np.sort(probabilities)[-2]
        if latest.argmax() == best and (probabilities[best] >= SURE or clear):
            self._confirmed = t

    def held(self, t: float, seconds: float) -> int | None:
        """The hypothesis that has led for that long and still does at `t`, or None for unsure."""
        return self.leader if self._confirmed == t and t - self._led_since >= seconds - 1e-6 else None
