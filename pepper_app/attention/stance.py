"""Whether a face is walking, standing, or so still that it is a picture."""

import math

import numpy as np

from pepper_app.attention.observation import Gaze
from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.geometry import Array, length, unit
from pepper_app.kinematics import Joints

CAMERA = Joints().robot_from_camera.translation


def across_and_along(eyes: Array, other: Array) -> tuple[float, float]:
    """How far apart two places are: across the picture in metres, and in distance as a share, which is less certain."""
    near, far = sorted((length(eyes - CAMERA), length(other - CAMERA)))
    return length(unit(eyes - CAMERA) - unit(other - CAMERA)) * near, 1 - near / far


def is_same_place(eyes: Array, other: Array) -> bool:
    across, along = across_and_along(eyes, other)
    return across <= THRESHOLDS.same_place and along <= THRESHOLDS.distance_jitter


class Stance:
    def __init__(self, t: float, eyes: Array) -> None:
        self.eyes = self._spot = eyes
        self.seen = self.stopped = t  # they have been on this spot since `stopped`
        self._velocity: Array | None = None  # on the way to this spot
        self.has_moved = False
        self._frozen_for, self._head, self._head_stopped = 0.0, (math.inf, math.inf), t
        self._bearing = unit(eyes - CAMERA)
        self._sway = self._bearing, self._bearing  # its least and its most

    @property
    def stood_for(self) -> float:
        return self.seen - self.stopped

    @property
    def is_standing(self) -> bool:
        return self.stood_for > THRESHOLDS.moment + 1e-6

    @property
    def is_walking(self) -> bool:
        return self._velocity is not None and not self.is_standing

    @property
    def seems_alive(self) -> bool:
        """It has moved, or has not been watched for long enough to doubt it."""
        return self.has_moved or self._frozen_for < THRESHOLDS.lingering

    @property
    def is_scenery(self) -> bool:
        return self._frozen_for >= (THRESHOLDS.forget_unseen if self.has_moved else THRESHOLDS.interesting_for)

    def update(self, t: float, gaze: Gaze, joints: Joints) -> None:
        if not is_same_place(gaze.eyes, self._spot):
            self._velocity = (gaze.eyes - self._spot) / max(t - self.stopped, 0.05)
            if across_and_along(gaze.eyes, self._spot)[0] > THRESHOLDS.same_place:
                self.note_life()
            self._spot, self.stopped = gaze.eyes, t
        self._watch_for_sway(t, gaze, joints)
        self.eyes, self.seen = gaze.eyes, t

    def note_life(self) -> None:
        self._frozen_for, self.has_moved, self._sway = 0, True, (self._bearing, self._bearing)

    def gap_to(self, t: float, eyes: Array, has_left: bool) -> float:
        """How far a newly found face is from where this one may be by now. Below 1, they may be the same person."""
        unseen = min(t - self.seen, THRESHOLDS.longest_gap)
        path, stride = [self.eyes], 0.0
        if self.is_walking and self._velocity is not None:
            path = [self.eyes + self._velocity * seconds for seconds in np.linspace(0, t - self.seen, 8)]
            stride = THRESHOLDS.walking_speed / 4 * unseen
        elif not self.is_scenery and (has_left or not self.is_standing):
            stride = THRESHOLDS.walking_speed * min(unseen, 1.5)
        nearer = THRESHOLDS.distance_jitter + THRESHOLDS.reach / 4 + stride / 10  # rows of a crowd stay apart
        gaps = (across_and_along(eyes, place) for place in path)
        gap = min(math.hypot(across / (THRESHOLDS.reach + stride), along / nearer) for across, along in gaps)
        return max(gap, abs(eyes[2] - self.eyes[2]) / THRESHOLDS.same_height)

    def _watch_for_sway(self, t: float, gaze: Gaze, joints: Joints) -> None:
        """People sway. That is too slight to measure until Pepper's own head has come to rest."""
        bearing, elapsed = unit(gaze.eyes - CAMERA), t - self.seen
        if math.dist(joints.head, self._head) > THRESHOLDS.least_sway / 2 or elapsed > THRESHOLDS.longest_gap:
            self._head, self._head_stopped, self._bearing = joints.head, t, bearing
        self._bearing = self._bearing + (bearing - self._bearing) * -math.expm1(-elapsed / THRESHOLDS.stop)
        if t - self._head_stopped < THRESHOLDS.patience:
            self._sway = self._bearing, self._bearing
        else:
            self._sway = np.minimum(self._sway[0], self._bearing), np.maximum(self._sway[1], self._bearing)
            self._frozen_for += elapsed
        sway = length(self._sway[1] - self._sway[0]) * length(gaze.eyes - CAMERA)
        if sway > THRESHOLDS.least_sway and not self.is_scenery:
            self.note_life()
