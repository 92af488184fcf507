"""A room's light: a soft sky all round, and one lamp that casts sharp shadows."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pepper_app.geometry import Array, axes_along, unit
from pepper_tools.render.mesh import Mesh, log_uniform
from pepper_tools.render.raster import rasterise, unshadowed

SHADOW_SPAN_MM = 260


def _even_directions(count: int) -> Array:
    height = 1 - (2 * np.arange(count) + 1) / count
    turn = np.arange(count) * np.pi * (3 - np.sqrt(5))
    return np.stack([np.sqrt(1 - height**2) * np.cos(turn), height, np.sqrt(1 - height**2) * np.sin(turn)], -1)


# Light from straight behind a head never reaches its face.
SKY = np.array([way for way in _even_directions(40) if way[2] < 0.6], np.float32)


@dataclass(frozen=True)
class Lighting:
    """Directions point at the light."""

    lobes: Array  # ceiling panels, windows and bright walls
    lobe_powers: Array
    lobe_sharpness: Array
    ambient: float
    lamp: Array
    lamp_power: float
    tint: Array

    @classmethod
    def random(cls, rng: np.random.Generator, hard: bool = False, backlit: bool = False) -> Self:
        """In camera axes, for a level camera."""
        lobes = rng.normal([0, -0.4, -0.5], [0.8, 0.55, 0.55], (4, 3))
        powers = rng.gamma(1.2, 1, 4)
        if rng.random() < 0.6:  # shops and labs are lit from the ceiling
            lobes[:2] = rng.normal([0, -1, -0.1], 0.3, (2, 3))
            powers[:2] *= log_uniform(rng, 1, 16)
        if backlit:
            lobes[0], powers[0] = rng.normal([0, -0.2, 0.8], [0.9, 0.2, 0.2]), powers.sum() * 2
        flash = rng.random() < 0.15
        lamp = rng.normal([0, -0.1, -1], 0.12) if flash else lobes[powers.argmax()] + rng.normal(0, 0.3, 3)
        lamp_power = log_uniform(rng, 0.6, 4) if hard else log_uniform(rng, 0.03, 0.6)
        ambient, tint = log_uniform(rng, 0.03, 0.4), np.exp(rng.normal(0, 0.08, 3))
        return cls(unit(lobes), powers / powers.sum(), rng.uniform(2.5, 9, 4), ambient, unit(lamp), lamp_power, tint)

    def turned(self, rotation: Array) -> "Lighting":
        return replace(self, lobes=self.lobes @ rotation.T, lamp=rotation @ self.lamp)

    def radiance(self, directions: Array, gloss: float = 1) -> Array:
        """The sky's brightness; a `gloss` above 1 draws the lobes together, as a mirror shows them."""
        sharpness = (self.lobe_sharpness * gloss).astype(np.float32)
        falloff = np.exp(np.maximum((directions @ self.lobes.T.astype(np.float32) - 1) * sharpness, -30))
        return self.ambient + falloff @ (self.lobe_powers * sharpness * 2).astype(np.float32)


def reach(light: Array, mesh: Mesh, points: Array, size: int) -> Array:
    """How much of a distant light reaches each point past the mesh, from a shadow map `size` texels wide."""
    axes = axes_along(-light, np.array([0.83, 0.11, 0.55]))
    axes[:2] *= size / SHADOW_SPAN_MM
    to_map, centre = axes.T.astype(np.float32), np.array([size / 2, size / 2, 0], np.float32)
    _, depths = rasterise(mesh.vertices @ to_map + centre, mesh.triangles, size, size, mesh.one_sided)
    return unshadowed(depths, points @ to_map + centre, 2.5)


def sky_visibility(mesh: Mesh, probes: Array) -> Array:
    """Which parts of the sky each probe sees (probe, SKY). It is fixed to the head, so it is worked out once."""
    return np.stack([reach(way, mesh, probes, 112) for way in SKY], -1)
