"""One person's own error, learned while they make eye contact, when their true gaze is known."""

import math
from dataclasses import replace

import numpy as np

from pepper_app.attention.observation import Gaze
from pepper_app.attention.thresholds import Thresholds
from pepper_app.geometry import Array, direction, level_axes, yaw_pitch


class PersonalOffset:
    def __init__(self, thresholds: Thresholds) -> None:
        self._thresholds = thresholds
        self._weighted, self._seconds = np.zeros(2), 0.0

    def learn(self, gaze: Gaze, robot_eyes: Array, seconds: float) -> None:
        seconds = min(seconds, self._thresholds.offset_longest_frame)
        kept = math.exp(-seconds / self._thresholds.offset_memory)
        self._weighted = kept * self._weighted + seconds * yaw_pitch(level_axes(robot_eyes - gaze.eyes) @ gaze.ray)
        self._seconds = kept * self._seconds + seconds

    def corrected(self, gaze: Gaze, robot_eyes: Array) -> Gaze:
        gain, largest = self._thresholds.offset_gain, self._thresholds.offset_largest
        offset = (gain * self._weighted / (self._seconds + self._thresholds.offset_doubt)).clip(-largest, largest)
        axes = level_axes(robot_eyes - gaze.eyes)
        return replace(gaze, ray=direction(*yaw_pitch(axes @ gaze.ray) - offset) @ axes)
