"""Triangle meshes, and the few shapes that everything but skin is built from."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from numpy.typing import ArrayLike

from pepper_app.geometry import Array, Transform, unit

SKIN, MATTE, GLOSSY, LEFT_EYE, RIGHT_EYE = range(5)


@dataclass(frozen=True)
class Mesh:
    vertices: Array
    triangles: Array
    colours: Array  # per vertex
    materials: Array  # per vertex

    @cached_property
    def one_sided(self) -> int:
        """How many of the first triangles are skin, whose back never shows."""
        return int((self.materials[self.triangles[:, 0]] == SKIN).sum())

    def moved(self, transform: Transform) -> "Mesh":
        return replace(self, vertices=transform(self.vertices).astype(np.float32))


def join(meshes: list[Mesh]) -> Mesh:
    starts = np.cumsum([0] + [len(mesh.vertices) for mesh in meshes], dtype=np.int32)
    return Mesh(
        np.concatenate([mesh.vertices for mesh in meshes]),
        np.concatenate([mesh.triangles + start for mesh, start in zip(meshes, starts, strict=False)]),
        np.concatenate([mesh.colours for mesh in meshes]),
        np.concatenate([mesh.materials for mesh in meshes]),
    )


@cache
def _grid_triangles(sheets: int, rows: int, columns: int) -> Array:
    corner = np.arange(sheets * rows * columns, dtype=np.int32).reshape(sheets, rows, columns)[:, :-1, :-1]
    return (corner.reshape(-1, 1) + np.array([0, columns, 1, 1, columns, columns + 1], np.int32)).reshape(-1, 3)


def sheet(points: Array, colour: ArrayLike, material: int = MATTE) -> Mesh:
    """A surface through a grid of points (row, column, xyz), or through each of several grids."""
    *sheets, rows, columns, _ = points.shape
    vertices = points.reshape(-1, 3).astype(np.float32)
    colours = np.broadcast_to(colour, points.shape).reshape(-1, 3).astype(np.float32)
    triangles = _grid_triangles(sheets[0] if sheets else 1, rows, columns)
    return Mesh(vertices, triangles, colours, np.full(len(vertices), material, np.uint8))


def tube(path: Array, radius: ArrayLike, colour: ArrayLike, material: int = MATTE) -> Mesh:
    along = unit(np.gradient(path, axis=0))
    across = unit(np.cross(along, np.eye(3)[abs(along).max(0).argmin()]))
    turn = np.linspace(0, 2 * np.pi, 5)[:, None] + np.pi / 4
    rings = np.cos(turn) * across[:, None] + np.sin(turn) * np.cross(along, across)[:, None]
    return sheet(path[:, None] + rings * np.reshape(radius, (-1, 1, 1)), colour, material)


def lathe(heights: ArrayLike, radii: ArrayLike, sides: int = 16) -> Array:
    """The grid of a surface of revolution about z."""
    turn = np.linspace(0, 2 * np.pi, sides + 1)
    radius, height = np.asarray(radii)[:, None], np.asarray(heights)[:, None]
    return np.stack(np.broadcast_arrays(radius * np.cos(turn), radius * np.sin(turn), height), -1)


def smoothstep(start: ArrayLike, end: ArrayLike, value: Array) -> Array:
    ramp = np.clip((value - start) / np.subtract(end, start), 0, 1)
    return ramp * ramp * (3 - 2 * ramp)


def bump(offset: Array, width: float) -> Array:
    return np.exp(-np.square(offset / width))


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return low * (high / low) ** rng.random()
