"""Finds what is wrong with where things stand, and says places in words."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from pepper_app.geometry import Array, angle_between
from pepper_app.kinematics import Joints

LEAST_SEPARATION = np.radians(10)
VISITOR_RANGE = (0.4, 3.0)  # metres; with a step to spare before Pepper stops choosing someone as its partner
FLOOR = 0.15  # a lower centre belongs to something that stands on the floor


def in_words(position: Iterable[float]) -> str:
    """As staff would measure it from Pepper: "55 cm ahead, 30 cm left, 80 cm high"."""
    x, y, *height = (round(100 * value) for value in position)
    parts = [f"{abs(x)} cm {'behind' if x < 0 else 'ahead'}"]
    parts += [f"{abs(y)} cm {'right' if y < 0 else 'left'}"] if y else []
    return ", ".join(parts + [f"{z} cm high" for z in height])


def layout_warnings(names: list[str], positions: Array, eyes: Array) -> list[str]:
    """`eyes` are the visitor's."""
    return [*_visitor(eyes), *_out_of_sight(names, positions, eyes), *_too_close(names, positions, eyes)]


def _visitor(eyes: Array) -> Iterator[str]:
    nearest, furthest = VISITOR_RANGE
    if eyes[0] <= 0 or not nearest <= math.hypot(*eyes[:2]) <= furthest:
        yield (
            f"Visitors stand {in_words(eyes[:2])}, out of the range in which Pepper can follow their gaze. "
            f"Have them stand {100 * nearest:.0f} to {100 * furthest:.0f} cm in front of it."
        )


def _out_of_sight(names: list[str], positions: Array, eyes: Array) -> Iterator[str]:
    for name, position in zip(names, positions, strict=True):
        behind = eyes[0] > 0 and (position - eyes)[:2] @ eyes[:2] > 0
        if where := " ".join(["on the floor"] * bool(position[2] < FLOOR) + ["behind the visitors"] * bool(behind)):
            yield f"{name} is {where} ({in_words(position)}). Check its height and place."


def _too_close(names: list[str], positions: Array, eyes: Array) -> Iterator[str]:
    """Each object that, as the visitor sees it, is too near its neighbour to tell them apart."""
    rays = np.vstack([positions, Joints().eyes, Joints().tablet]) - eyes
    angles = angle_between(rays[: len(names), None], rays)
    np.fill_diagonal(angles, np.inf)
    names = [*names, "Pepper's face", "Pepper's tablet"]
    for a, b in sorted({(min(pair), max(pair)) for pair in enumerate(angles.argmin(1).tolist())}):
        if angles[a, b] < LEAST_SEPARATION:
            yield (
                f"{names[a]} and {names[b]} are {np.degrees(angles[a, b]):.0f}° apart for a visitor, too close to tell "
                f"apart. Space them {np.degrees(LEAST_SEPARATION):.0f}° or more, sideways if you can."
            )
