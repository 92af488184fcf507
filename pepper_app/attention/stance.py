"""Whether a face is walking, standing, or so still that it is a picture."""

import math

import numpy as np

from pepper_app.attention.observation import Gaze
from pepper_app.attention.thresholds import Thresholds
from pepper_app.geometry import Array, length, unit
from pepper_app.kinematics import Joints

CAMERA = Joints().robot_from_camera.translation
HEAD_AT_REST, SETTLING, SMOOTHING = 0.004, 0.6, 0.25  # radians; and seconds


def across_and_along(eyes: Array, other: Array) -> tuple[float, float]:
    """How far apart two places are: across the picture in metres, and in distance as a share, which is less certain."""
    near, far = sorted((length(eyes - CAMERA), length(other - CAMERA)))
    return length(unit(eyes - CAMERA) - unit(other - CAMERA)) * near, 1 - near / far


class Stance:
    def __init__(self, t: float, eyes: Array, thresholds: Thresholds) -> None:
        self._thresholds = thresholds
        self.eyes = self._spot = self._frozen_at = eyes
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
        return self.stood_for >= self._thresholds.standing_for

    @property
    def is_walking(self) -> bool:
        return self._velocity is not None and not self.is_standing

    @property
    def seems_alive(self) -> bool:
        return self.has_moved or self._frozen_for < self._thresholds.doubted_after

    @property
    def is_scenery(self) -> bool:
        return self._frozen_for >= self._thresholds.scenery_after

    def update(self, t: float, gaze: Gaze, joints: Joints) -> None:
        across, along = across_and_along(gaze.eyes, self._spot)
        if across > self._thresholds.standing_within or along > self._thresholds.distance_jitter:
            self._velocity = (gaze.eyes - self._spot) / max(t - self.stopped, 0.05)
            self._spot, self.stopped = gaze.eyes, t
        self._watch_for_life(t, gaze, joints)
        self.eyes, self.seen = gaze.eyes, t

    def note_life(self) -> None:
        self._frozen_for, self._frozen_at, self.has_moved = 0, self.eyes, True

    def gap_to(self, t: float, eyes: Array, has_left: bool) -> float:
        """How far a newly found face is from where this one may be by now. Below 1, they may be the same person."""
        thresholds, unseen = self._thresholds, min(t - self.seen, self._thresholds.longest_walk)
        path, stride = [self.eyes], 0.0
        if self.is_walking and self._velocity is not None:
            path = [self.eyes + self._velocity * seconds for seconds in np.linspace(0, unseen, 8)]
            stride = thresholds.walking_speed / 4 * unseen
        elif not self.is_scenery and (has_left or not self.is_standing):
            stride = thresholds.walking_speed * min(unseen, 1.5)
        reach = thresholds.same_place + stride
        gaps = (across_and_along(eyes, place) for place in path)
        nearer = thresholds.distance_jitter + thresholds.same_place / 4 + stride / 10  # rows of a crowd stay apart
        gap = min(math.hypot(across / reach, along / nearer) for across, along in gaps)
        return max(gap, abs(eyes[2] - self.eyes[2]) / thresholds.same_height)

    def _watch_for_life(self, t: float, gaze: Gaze, joints: Joints) -> None:
        """People sway. That is too slight to measure until Pepper's own head has come to rest."""
        thresholds, bearing, elapsed = self._thresholds, unit(gaze.eyes - CAMERA), t - self.seen
        if math.dist(joints.head, self._head) > HEAD_AT_REST or elapsed > thresholds.longest_gap:
            self._head, self._head_stopped, self._bearing = joints.head, t, bearing
        self._bearing = self._bearing + (bearing - self._bearing) * -math.expm1(-elapsed / SMOOTHING)
        if t - self._head_stopped < SETTLING:
            self._sway = self._bearing, self._bearing
        else:
            self._sway = np.minimum(self._sway[0], self._bearing), np.maximum(self._sway[1], self._bearing)
            self._frozen_for += elapsed
        sway = length(self._sway[1] - self._sway[0]) * length(gaze.eyes - CAMERA)
        moved = across_and_along(gaze.eyes, self._frozen_at)[0] > thresholds.scenery_moves
        if moved or (sway > thresholds.least_sway and not self.is_scenery):
            self.note_life()
            self._frozen_at, self._sway = gaze.eyes, (self._bearing, self._bearing)
