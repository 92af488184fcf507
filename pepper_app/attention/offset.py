"""One person's own error, learned while they make eye contact, when their true gaze is known."""

import math
from dataclasses import replace

import numpy as np

from pepper_app.attention.observation import Gaze
from pepper_app.geometry import Array, direction, level_axes, yaw_pitch

LARGEST = math.radians(9)
GAIN = 1.4  # the network draws near misses towards the camera, so eye contact shows only part of an error
MEMORY = 5.0  # seconds of eye contact
DOUBT = 0.1  # seconds of it that are taken to have shown no error
LONGEST_FRAME = 0.35


class PersonalOffset:
    def __init__(self) -> None:
        self._weighted, self._seconds = np.zeros(2), 0.0

    def learn(self, gaze: Gaze, robot_eyes: Array, seconds: float) -> None:
        seconds = min(seconds, LONGEST_FRAME)
        kept = math.exp(-seconds / MEMORY)
        self._weighted = kept * self._weighted + seconds * yaw_pitch(level_axes(robot_eyes - gaze.eyes) @ gaze.ray)
        self._seconds = kept * self._seconds + seconds

    def corrected(self, gaze: Gaze, robot_eyes: Array) -> Gaze:
        offset = (GAIN * self._weighted / (self._seconds + DOUBT)).clip(-LARGEST, LARGEST)
        axes = level_axes(robot_eyes - gaze.eyes)
        return replace(gaze, ray=direction(*yaw_pitch(axes @ gaze.ray) - offset) @ axes)
