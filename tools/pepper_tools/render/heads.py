"""A bank of bare heads that share one mesh."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np

from pepper_app.geometry import Array

EXPRESSIONS = {
    "smile": ("mouthSmileLeft", "mouthSmileRight"),
    "cheeks": ("cheekSquintLeft", "cheekSquintRight"),
    "open_mouth": ("jawOpen",),
    "frown": ("browDownLeft", "browDownRight"),
    "raised_brows": ("browInnerUp", "browOuterUpLeft", "browOuterUpRight"),
}


@dataclass(frozen=True)
class HeadBank:
    """Arrays with an axis of two eyes have the person's left first."""

    shapes: Array  # head, vertex, xyz
    sockets: Array  # head, eye, (x, y, z, radius) of the sphere that the lids lie on
    ages: Array  # 0 is a baby, 0.5 a young adult and 1 old
    femininity: Array
    template: Array  # the average head, on which regions and textures are laid out
    triangles: Array
    expressions: Array  # EXPRESSIONS, vertex, xyz
    upper_lids: Array  # eye, vertices along the lashes from the nose outwards
    lower_lids: Array
    corners: Array  # eye, (inner vertex, outer vertex)
    lips: Array  # per vertex, 0 to 1
    ears: Array
    mouth: Array

    def __len__(self) -> int:
        return len(self.shapes)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            return cls(**arrays)

    def save(self, path: Path) -> None:
        np.savez_compressed(path, **{field.name: getattr(self, field.name) for field in fields(self)})
