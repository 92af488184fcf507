"""The few solids that furniture, things and bodies are built from. Colours are linear RGB."""

import numpy as np
from numpy.typing import ArrayLike

from pepper_app.geometry import Array, unit
from pepper_tools.render.mesh import Mesh, join, lathe, sheet

GAMMA = 2.2


def linear(colour: str) -> Array:
    """Of "#rrggbb"."""
    return (np.array(list(bytes.fromhex(colour[1:]))) / 255) ** GAMMA


def panel(corner: ArrayLike, across: ArrayLike, up: ArrayLike, colour: ArrayLike, tile: float) -> Mesh:
    """A flat surface, cut into tiles so that the parts behind the camera can be dropped."""
    steps = [np.linspace(np.zeros(3), np.asarray(side), 2 + int(np.linalg.norm(side) / tile)) for side in (across, up)]
    return sheet(np.asarray(corner) + steps[0][:, None] + steps[1], colour)


def box(low: ArrayLike, high: ArrayLike, colour: ArrayLike, tile: float = np.inf) -> Mesh:
    sides = np.diag(np.subtract(high, low))
    return join(
        [
            panel(low + far * sides[axis], sides[axis - 1], sides[axis - 2], colour, tile)
            for axis in range(3)
            for far in (0, 1)
        ]
    )


def turned(profile: ArrayLike, colour: ArrayLike, sides: int = 20) -> Mesh:
    """A solid of revolution about z, from rows of height and radius."""
    heights, radii = np.transpose(profile)
    return sheet(lathe(heights, -radii, sides), colour)  # the seam is at the back


def limb(path: ArrayLike, radii: ArrayLike, colour: ArrayLike, sides: int = 10) -> Mesh:
    """A round tube along a path that does not run along x."""
    along = unit(np.gradient(np.asarray(path, float), axis=0))
    across = unit(np.cross(along, [1, 0, 0]))
    turn = np.linspace(0, 2 * np.pi, sides + 1)[:, None]
    rings = np.cos(turn) * across[:, None] + np.sin(turn) * np.cross(along, across)[:, None]
    return sheet(np.asarray(path)[:, None] + rings * np.reshape(radii, (-1, 1, 1)), colour)


def ball(centre: ArrayLike, radii: ArrayLike, colour: ArrayLike) -> Mesh:
    polar = np.linspace(0.02, np.pi - 0.02, 8)
    return sheet(lathe(-np.cos(polar), np.sin(polar), 12) * radii + centre, colour)
