"""Pepper's body: where the camera is for given joint angles, how far the neck turns, and how an arm points."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from pepper_app.geometry import Array, Intrinsics, Transform, rotation, unit

Head = tuple[float, float]  # yaw and pitch

HEAD = ["HeadYaw", "HeadPitch"]
CAMERA_IN_HEAD = np.array([0.0868, 0, 0.1631])
HEAD_FROM_CAMERA = Transform(np.array([[0.0, 0, 1], [-1, 0, 0], [0, -1, 0]]), CAMERA_IN_HEAD)
EYES_IN_HEAD = np.array([0.08, 0, 0.12])  # estimated from the robot's proportions
TABLET_IN_NECK = np.array([0.122, 0, -0.107])

YAW_LIMIT, TOP_SPEED = 2.0857, 7.34
# The casing and the tablet narrow the range of pitch as yaw grows.
_YAWS = (0.5817, 1.0751, 1.5952, YAW_LIMIT)
_HIGHEST = (-0.7068, -0.6144, -0.6126, -0.6109)
_LOWEST = (0.4451, 0.3648, 0.2356, 0.2356)

# The left arm, which the right one mirrors.
_ARM = ("ShoulderPitch", "ShoulderRoll", "ElbowYaw", "ElbowRoll", "WristYaw")
_ARM_LOWEST, _ARM_HIGHEST = (-2.08, 0.009, -2.08, -1.56, -1.82), (2.08, 1.56, 2.08, -0.009, 1.82)
ARM_AT_REST = (1.56, 0.14, -1.22, -0.52, 0.0)
_SHOULDER_IN_ROBOT, _ELBOW_IN_UPPER_ARM = np.array([-0.045, 0.1497, 0.908]), np.array([0.1812, 0.015, 0.0001])
_ELBOW_TILT = -0.1571  # built in: a straight arm's forearm rises by 9°
_POINTING_DROP = 0.3  # the upper arm aims this much low, so that the elbow bends upwards as it does at rest


def within_limits(yaw: float, pitch: float) -> tuple[float, float]:
    yaw = min(max(float(yaw), -YAW_LIMIT), YAW_LIMIT)
    highest, lowest = _HIGHEST[0], _LOWEST[0]
    if abs(yaw) > _YAWS[0]:
        highest, lowest = (float(np.interp(abs(yaw), _YAWS, limit)) for limit in (_HIGHEST, _LOWEST))
    return yaw, min(max(float(pitch), highest), lowest)


def is_within(head: Head, other: Head, limits: Sequence[float] | Array) -> bool:
    return abs(head[0] - other[0]) <= limits[0] and abs(head[1] - other[1]) <= limits[1]


@lru_cache(8)  # the leg seldom moves
def _robot_from_neck(hip_roll: float, hip_pitch: float, knee_pitch: float, base_yaw: float) -> Transform:
    # NAOqi measures the leg from the torso down, so its angles change sign on the way up.
    return (
        Transform(rotation("z", base_yaw) @ rotation("y", -knee_pitch), np.array([0, 0, 0.334]))
        @ Transform(rotation("y", -hip_pitch), np.array([0, 0, 0.268]))
        @ Transform(rotation("x", -hip_roll), np.array([0, 0, 0.079]))
        @ Transform(np.eye(3), np.array([-0.038, 0, 0.139 + 0.1699]))
    )


@dataclass(frozen=True)
class Joints:
    """The angles that place the camera. Positive yaw turns left, and positive pitch looks down.

    The robot frame stays as it was when the site was measured, however the base turns.
    """

    head_yaw: float = 0
    head_pitch: float = 0
    hip_roll: float = 0
    hip_pitch: float = 0
    knee_pitch: float = 0
    base_yaw: float = 0

    @property
    def head(self) -> tuple[float, float]:
        return self.head_yaw, self.head_pitch

    @cached_property
    def robot_from_neck(self) -> Transform:
        return _robot_from_neck(self.hip_roll, self.hip_pitch, self.knee_pitch, self.base_yaw)

    @cached_property
    def robot_from_head(self) -> Transform:
        return self.robot_from_neck @ Transform(
            rotation("z", self.head_yaw) @ rotation("y", self.head_pitch), np.zeros(3)
        )

    @cached_property
    def robot_from_camera(self) -> Transform:
        return self.robot_from_head @ HEAD_FROM_CAMERA

    @cached_property
    def eyes(self) -> Array:
        return self.robot_from_head(EYES_IN_HEAD)

    @property
    def forward(self) -> Array:
        return self.robot_from_neck.rotation[:, 0]

    @property
    def tablet(self) -> Array:
        return self.robot_from_neck(TABLET_IN_NECK)

    def aim(self, point: Array) -> tuple[float, float]:
        """The head's yaw and pitch that bring a point as near the picture's centre as the neck allows."""
        x, y, z = ((point - self.robot_from_neck.translation) @ self.robot_from_neck.rotation).tolist()
        above_axis = math.asin(min(CAMERA_IN_HEAD[2] / max(math.hypot(x, y, z), 1e-6), 1))
        return within_limits(math.atan2(y, x), above_axis - math.atan2(z, math.hypot(x, y)))

    def can_see(self, point: Array) -> bool:
        """Whether some turn of the head brings a point into the picture."""
        yaw, pitch = self.aim(point)
        seen = replace(self, head_yaw=yaw, head_pitch=pitch).robot_from_camera.inverse()(point)
        return bool(seen[2] > 0.05 and (abs(Intrinsics.pepper().project(seen) - (319.5, 239.5)) < (320, 240)).all())


def arm_joints(side: str) -> list[str]:
    """The names of the joints in the arm "L" or "R"."""
    return [side + joint for joint in _ARM]


def mirrored(side: str, left: tuple[float, ...]) -> tuple[float, ...]:
    """The angles that give this side's arm the pose of the left one."""
    return left if side == "L" else (left[0], *(-angle for angle in left[1:]))


def pointing_arm(side: str, point: Array) -> tuple[float, ...]:
    """The angles that aim a forearm at a point in the robot frame. The elbow makes up what the shoulder cannot."""
    target = point * [1, 1 if side == "L" else -1, 1]
    x, y, z = unit(target - _SHOULDER_IN_ROBOT)
    aim = [math.atan2(-z, x) + _POINTING_DROP * max(x, 0), math.asin(y)]
    pitch, roll = np.clip(aim, _ARM_LOWEST[:2], _ARM_HIGHEST[:2])
    robot_from_upper_arm = rotation("y", pitch) @ rotation("z", roll)
    elbow = _SHOULDER_IN_ROBOT + robot_from_upper_arm @ _ELBOW_IN_UPPER_ARM
    x, y, z = unit(target - elbow) @ robot_from_upper_arm @ rotation("y", _ELBOW_TILT)
    angles = pitch, roll, math.atan2(-z, -y), -math.acos(min(x, 1)), 0
    return mirrored(side, tuple(np.clip(angles, _ARM_LOWEST, _ARM_HIGHEST).tolist()))
