"""Finds room on a plan for each label, so that none covers another. Lengths are in the drawing's own units."""

import math
import unicodedata
from dataclasses import dataclass
from itertools import product

import numpy as np

Point = tuple[float, float]

GAPS = (9, 20, 34, 52, 76, 104, 136)  # between a place and its label
DIRECTIONS = [(math.sin(step * math.tau / 16), math.cos(step * math.tau / 16)) for step in range(16)]
CLEARANCE = 3


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float

    @classmethod
    def around(cls, centre: Point, width: float, height: float) -> "Box":
        return cls(centre[0] - width / 2, centre[1] - height / 2, width, height)

    def touches(self, other: "Box") -> bool:
        return (
            -self.width - CLEARANCE < self.x - other.x < other.width + CLEARANCE
            and -self.height - CLEARANCE < self.y - other.y < other.height + CLEARANCE
        )

    def holds(self, other: "Box") -> bool:
        return 0 <= other.x - self.x <= self.width - other.width and 0 <= other.y - self.y <= self.height - other.height

    def nearest(self, point: Point) -> Point:
        return min(max(point[0], self.x), self.x + self.width), min(max(point[1], self.y), self.y + self.height)


def text_width(text: str, size: float) -> float:
    """Enough for Arial, Helvetica or Roboto."""

    def ems(letter: str) -> float:
        if unicodedata.east_asian_width(letter) in "WF" or letter in "WM@%mwŒœÆæ":
            return 1.0
        return 0.3 if letter in " .,'iljt" else 0.75 if letter.isupper() or letter in "&" else 0.58

    return size * sum(map(ems, text))


def place_labels(places: list[Point], sizes: list[Point], frame: Box, taken: list[Box]) -> list[Box] | None:
    """A box of each size, as near its place as there is room and away from the middle. None if they do not all fit."""
    middle = sum(x for x, _ in places) / len(places), sum(y for _, y in places) / len(places)
    dots, lines, boxes = [Box.around(place, 6, 6) for place in places], list[Box](), dict[int, Box]()
    for index in sorted(range(len(places)), key=lambda index: math.dist(places[index], middle)):
        (x, y), (width, height) = places[index], sizes[index]
        outward = sorted(DIRECTIONS, key=lambda way: _awkwardness(way, (x - middle[0], y - middle[1])))
        for gap, (right, down) in product(GAPS, outward):
            reach = max(abs(right), abs(down))  # so that the box's edge, and not its centre, is at the gap
            centre = x + right * gap + right / reach * width / 2, y + down * gap + down / reach * height / 2
            box = Box.around(centre, width, height)
            line = _along((x, y), box.nearest((x, y)))
            if (
                frame.holds(box)
                and not any(map(box.touches, [*taken, *dots, *lines, *boxes.values()]))
                and not any(step.touches(other) for step in line for other in boxes.values())
            ):
                boxes[index] = box
                lines += line
                break
        else:
            return None
    return [boxes[index] for index in range(len(places))]


def _awkwardness(way: Point, outward: Point) -> float:
    """A label reads best straight beside, above or below its place, on the side that faces away from the others."""
    slanted = abs(way[0] * way[1]) > 0.01
    return 2.1 * slanted + 0.01 * way[1] - (way[0] * outward[0] + way[1] * outward[1]) / (math.hypot(*outward) + 1e-6)


def _along(start: Point, end: Point) -> list[Box]:
    steps = round(math.dist(start, end) / 6)
    return [Box(x, y, 0, 0) for x, y in np.linspace(start, end, steps + 1)[1:-1].tolist()]
