"""A table or shelves: where they stand beside Pepper, and the places that they offer to products."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pepper_app.errors import UserError
from pepper_app.geometry import Array
from pepper_app.kinematics import Joints
from pepper_app.site.editor import CENTRE_ABOVE_BASE

SIDES = {"both": (-1, 1), "left": (-1,), "right": (1,)}  # as visitors see them, and the sign of y there
MOST_SHELVES = 10


@dataclass(frozen=True)
class Table:
    """It stands between Pepper and the visitors. `room` is the width of the square that each product needs."""

    width: float
    depth: float
    height: float
    room: float

    LEAST_GAP, VISITOR_GAP = 0.4, 0.3  # from Pepper's middle, and from a visitor's eyes

    @classmethod
    def in_centimetres(cls, width: float, depth: float, height: float, room: float) -> "Table":
        table = cls(
            _metres(width, 20, 400, "Give the table's width in centimetres, from {lowest} to {highest}."),
            _metres(depth, 20, 150, "Give the table's depth in centimetres, from {lowest} to {highest}."),
            _metres(height, 30, 150, "Give the table's height in centimetres, from {lowest} to {highest}."),
            _room(room),
        )
        if table.room > min(table.width, table.depth):
            raise UserError("One product is larger than the table. Check the sizes.")
        return table

    @cached_property
    def gap(self) -> float:
        """Pepper stands as near as it can while its neck still reaches down to the nearest products."""
        gap, row = self.LEAST_GAP, _along(self.width, self.room, 0.1) - self.width / 2
        while not all(_is_in_reach(gap + self.room / 2, y, self.height) for y in (0, *row[row > 0])):
            gap = round(gap + 0.05, 2)
        return gap

    @property
    def mark(self) -> tuple[float, float]:
        return round(self.gap + self.depth + self.VISITOR_GAP, 2), 0

    def places(self, step: float) -> Array:
        """The centres of products that stand at least `step` apart."""
        xs, ys = self.gap + _along(self.depth, self.room, step), _along(self.width, self.room, step) - self.width / 2
        return np.array([(x, y, self.height + CENTRE_ABOVE_BASE) for x in xs for y in ys]).round(3)


@dataclass(frozen=True)
class Shelves:
    """A unit on one side of Pepper or on each, so that visitors can reach the tablet. Products stand at the front."""

    width: float
    heights: tuple[float, ...]
    sides: tuple[int, ...]
    room: float

    FRONT, GAP = 0.25, 0.5  # ahead of Pepper's middle, and aside from it, which leaves its arms free
    mark = 0.9, 0

    @classmethod
    def in_centimetres(cls, width: float, heights: list[float], side: str, room: float) -> "Shelves":
        if not 0 < len(heights) <= MOST_SHELVES:
            raise UserError(f"Give the height of each shelf, for up to {MOST_SHELVES} shelves.")
        if side not in SIDES:
            raise UserError("Give the shelves' side as left, right or both.")
        mistake = "Give each shelf's height in centimetres, from {lowest} to {highest}."
        shelves = cls(
            _metres(width, 20, 300, "Give the shelves' width in centimetres, from {lowest} to {highest}."),
            tuple(sorted({_metres(height, 10, 220, mistake) for height in heights})),
            SIDES[side],
            _room(room),
        )
        if shelves.room > shelves.width:
            raise UserError("One product is wider than a shelf. Check the sizes.")
        return shelves

    def places(self, step: float) -> Array:
        """The centres of products that stand at least `step` apart, wherever the neck reaches."""
        x, ys = self.FRONT - self.room / 2, self.GAP + _along(self.width, self.room, step)
        reached = [(y, height) for height in self.heights for y in ys if _is_in_reach(x, y, height)]
        centres = [(x, side * y, height + CENTRE_ABOVE_BASE) for side in self.sides for y, height in reached]
        return np.reshape(centres, (-1, 3)).round(3)

    @property
    def out_of_reach(self) -> list[float]:
        """The heights of the shelves on which Pepper can see nothing. It sees their far ends best."""
        x, y = self.FRONT - self.room / 2, self.GAP + self.width - self.room / 2
        return [height for height in self.heights if not _is_in_reach(x, y, height)]


Furniture = Table | Shelves


def _along(length: float, room: float, step: float) -> Array:
    """Whole centimetres from one end, with a product at each end if two fit."""
    gaps = math.floor((length - room) / step + 1e-6)
    return np.linspace(room / 2, length - room / 2, gaps + 1).round(2) if gaps else np.round([length / 2], 2)


def _is_in_reach(x: float, y: float, surface: float) -> bool:
    """Staff tap a product's base, and Pepper looks at its centre."""
    return all(Joints().can_see(np.array([x, y, z])) for z in (surface, surface + CENTRE_ABOVE_BASE))


def _room(centimetres: float) -> float:
    """An even number of centimetres, so that a product's middle is at a whole one."""
    room = _metres(centimetres, 2, 100, "Give a product's width in centimetres, from {lowest} to {highest}.")
    return math.ceil(round(100 * room) / 2) / 50


def _metres(centimetres: float, lowest: int, highest: int, mistake: str) -> float:
    if not lowest <= centimetres <= highest:
        raise UserError(mistake.format(lowest=lowest, highest=highest))
    return round(centimetres) / 100
