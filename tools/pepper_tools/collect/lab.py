"""The room of a collection, in the robot frame. The defaults are the study's; docs/datasets.md has the file."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from pepper_app.geometry import Array, Intrinsics, Transform, rotation
from pepper_app.kinematics import HEAD_FROM_CAMERA
from pepper_app.site.setting import REACH, Setting

CAMERA_X = 0.05  # the study measures from the camera, which is this far ahead of the base's centre
COLUMN_GAP, ROW_GAP, SCREEN_MARGIN = 0.335, 0.39, 0.015
COLUMNS, ROWS = 5, 3
MOST_SPOTS = 50


@dataclass(frozen=True)
class SecondCamera:
    device: int
    size: tuple[int, int]
    intrinsics: Intrinsics
    robot_from_camera: Transform


@dataclass(frozen=True)
class Lab:
    screen_centre: tuple[float, ...] = (CAMERA_X - 0.625, 0, 1.55)
    screen_size: tuple[float, ...] = (1.43, 0.81)
    # Numbered from 1, nearest first, and from the participant's left.
    spots: tuple[tuple[float, ...], ...] = tuple(
        (CAMERA_X + x, y) for x in (1.11, 2.11, 3.11) for y in (-0.42, 0, 0.42)
    )
    second_camera: SecondCamera | None = None

    def dot(self, number: int) -> tuple[Array, Array]:
        """A dot's place in the room, and as fractions of the screen. Dots count from 0, in reading order."""
        row, column = divmod(number, COLUMNS)
        steps = np.array([COLUMNS - 1, ROWS - 1])
        gaps = np.minimum([COLUMN_GAP, ROW_GAP], (np.array(self.screen_size) - 2 * SCREEN_MARGIN) / steps)
        right, down = offset = (np.array([column, row]) - steps / 2) * gaps
        return np.add(self.screen_centre, [0, right, -down]), 0.5 + offset / self.screen_size


def load_lab(path: Path) -> Lab:
    lab, keys = Lab(), Setting.read(path).fields(optional=["screen", "spots", "second_camera"])
    if "screen" in keys:
        screen = keys["screen"].fields(["centre", "size"])
        size = screen["size"].numbers("metres", width=(0.2, 5), height=(0.1, 5))
        lab = replace(lab, screen_centre=tuple(_position(screen["centre"])), screen_size=tuple(size))
    if "spots" in keys:
        spots = keys["spots"].items("a spot")
        if not 0 < len(spots) <= MOST_SPOTS:
            raise keys["spots"].mistake(f"there are {len(spots)} spots. List 1 to {MOST_SPOTS}.")
        lab = replace(lab, spots=tuple(tuple(spot.numbers("metres", x=(0.4, 5), y=REACH)) for spot in spots))
    if "second_camera" in keys:
        lab = replace(lab, second_camera=_second_camera(keys["second_camera"]))
    return lab


def _position(setting: Setting) -> list[float]:
    return setting.numbers("metres", x=REACH, y=REACH, z=(0, 3))


def _second_camera(setting: Setting) -> SecondCamera:
    lens = ["width", "height", "fx", "fy", "cx", "cy"]
    keys = setting.fields(["device", "position", *lens], ["pitch"])
    width, height, *intrinsics = (keys[name].number(20, 20_000, "pixels") for name in lens)
    down = math.radians(keys["pitch"].number(-60, 60, "degrees")) if "pitch" in keys else 0
    return SecondCamera(
        int(keys["device"].number(0, 99, "a webcam's number")),
        (int(width), int(height)),
        Intrinsics(*intrinsics),
        Transform(rotation("y", down) @ HEAD_FROM_CAMERA.rotation, np.array(_position(keys["position"]))),
    )
