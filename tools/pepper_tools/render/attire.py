"""What people wear on their heads: hair, hats, masks and glasses, each fitted to the skin under it."""

from dataclasses import dataclass

import numpy as np

from pepper_app.geometry import Array, unit
from pepper_tools.render.mesh import GLOSSY, Mesh, join, log_uniform, sheet, smoothstep, tube


@dataclass(frozen=True)
class Skull:
    """An ellipsoid just outside the scalp."""

    centre: Array
    radii: Array

    @classmethod
    def around(cls, skin: Array) -> "Skull":
        scalp = skin[skin[:, 1] < -22]
        low, high = scalp.min(0), scalp.max(0)
        return cls(
            np.array([0, -22, (low[2] + high[2]) / 2]), np.array([high[0], -22 - low[1], (high[2] - low[2]) / 2])
        )

    def at(self, bearing: Array, descent: Array, lift: Array | float) -> Array:
        """Bearing 0 is the forehead. Descent runs from the crown (0) to the brow (1), then hangs straight down."""
        polar = np.minimum(descent, 1) * np.pi / 2
        girth = np.sin(polar) ** 0.7
        height = np.maximum(descent - 1, 0) * 1.6 - np.cos(polar) ** 0.9
        outward = np.stack(np.broadcast_arrays(girth * np.sin(bearing), height, -girth * np.cos(bearing)), -1)
        return self.centre + outward * (self.radii + np.expand_dims(lift, -1))


def hair_colour(age: float, rng: np.random.Generator) -> Array:
    if rng.random() < age**4 * 0.7:
        return np.full(3, rng.uniform(0.12, 0.6))
    brightness = log_uniform(rng, 0.008, 0.05) if rng.random() < 0.7 else log_uniform(rng, 0.05, 0.45)
    return brightness * rng.uniform([1, 0.55, 0.3], [1, 0.8, 0.55])


def hair(skull: Skull, colour: Array, long: bool, fringe: bool, rng: np.random.Generator) -> Mesh:
    hairline, parting = rng.uniform(0.55, 0.82), rng.normal(0, 0.08)
    if fringe and rng.random() < 0.45:  # swept across the forehead
        hairline, parting = rng.uniform(0.72, 0.95), rng.normal(0, 0.2)
    length = rng.uniform(1.2, 2.2) if long else rng.uniform(0.95, 1.15)
    face_edge, volume, wave = rng.uniform(0.75, 1.3), rng.uniform(3, 18), log_uniform(rng, 0.005, 0.07)
    steps = np.linspace(0.02, 1, 7)

    def end(bearing: Array) -> Array:
        return (
            hairline
            + parting * bearing.clip(-1, 1)
            + (length - hairline) * smoothstep(-0.2, 0.2, abs(bearing) - face_edge)
        )

    def locks(bearing: Array, ends: Array, width: float, lift: float, sweep: float) -> Mesh:
        count = len(bearing)
        path = bearing[:, None] + sweep * steps**2 + rng.normal(0, wave, (count, len(steps))).cumsum(1)
        edges = path[..., None] + np.outer(1.1 - steps**3, [-width, width])
        heights = lift * rng.uniform(0.7, 1.3, (count, 1, 1)) * (1.3 - 0.6 * steps[:, None]) + 2
        shades = np.exp(rng.normal(0, 0.35, (count, 1, 1, 1)))
        return sheet(skull.at(edges, np.outer(ends, steps)[..., None], heights), colour * shades, GLOSSY)

    around = np.linspace(-np.pi, np.pi, 33)
    scattered = rng.uniform(-2.2, 2.2, 70)
    parts = [
        sheet(skull.at(around, np.outer(steps, end(around)), volume * 0.5 + 2), colour * 0.8, GLOSSY),
        locks(scattered, end(scattered) * rng.uniform(0.9, 1.08, 70), 0.04, volume, 0),
    ]
    if fringe:
        count = int(log_uniform(rng, 12, 90))
        bearing = rng.normal(rng.uniform(-0.6, 0.6), rng.uniform(0.2, 0.6), count)
        ends = rng.normal(rng.uniform(0.85, 1.08), 0.05, count) + 0.15 * bearing**2
        parts.append(locks(bearing, ends, rng.uniform(0.008, 0.035), 6, rng.normal(0, 0.25)))
    return join(parts)


def hat(skull: Skull, rng: np.random.Generator) -> Mesh:
    bearing = np.linspace(-np.pi, np.pi, 25)
    crown = skull.at(bearing, np.linspace(0.02, rng.uniform(0.72, 0.92), 6)[:, None], 14)
    peak = crown[-1] + np.outer(np.maximum(np.cos(bearing), 0), [0, rng.uniform(-10, 6), -rng.uniform(0, 60)])
    return sheet(np.concatenate([crown, peak[None]]), log_uniform(rng, 0.02, 0.7) * np.exp(rng.normal(0, 0.3, 3)))


def mask(skin: Array, skull: Skull, rng: np.random.Generator) -> Mesh:
    """Cloth drawn tight over the nose and chin: pleated, or a stiff cone."""
    stiff = rng.random() < 0.45
    bearing = np.linspace(-1.4, 1.4, 21)
    top = rng.uniform(7, 27) + rng.uniform(-3, 20) * smoothstep(0, rng.uniform(0.2, 0.8), abs(bearing))
    top += rng.uniform(-12, 10) * smoothstep(0.6, 1.4, abs(bearing)) + rng.normal(0, 2) * bearing
    rows = np.r_[0, 0.06, 0.07, np.linspace(0.14, 1, 11)][:, None]
    y = top + (125 - 16 * bearing**2 - top) * rows
    axis = np.stack([0 * y, y, 0 * y + 55], -1).reshape(-1, 3)
    outward = np.tile(np.c_[np.sin(bearing), 0 * bearing, -np.cos(bearing)], (len(rows), 1))

    # The cloth lies on the convex hull of what it covers, found here from the planes that touch it.
    covered = skin[(skin[:, 1] > top.min() - 4) & (skin[:, 1] < 122) & (skin[:, 2] < 62)]
    beak = [0, rng.uniform(50, 70), skin[:, 2].min() - (rng.uniform(5, 22) if stiff else 2)]
    normals = unit(outward + np.outer(np.repeat(np.linspace(-1.6, 1.6, len(rows)), len(bearing)), [0, 1, 0]))
    offsets = (np.vstack([covered, beak]) @ normals.T).max(0)
    radius = ((offsets - axis @ normals.T) / np.maximum(outward @ normals.T, 1e-3)).min(1).reshape(y.shape)
    pleats = 0 if stiff else rng.uniform(0, 3) * (np.arange(len(rows))[:, None] % 2) * (rows > 0.2)
    radius = radius.clip(20, 140) + 4 + pleats + rng.normal(0, rng.uniform(0.2, 1), y.shape)
    cloth = (axis + outward * radius.reshape(-1, 1)).reshape(*y.shape, 3)

    dyes = [[0.3, 0.55, 0.8], np.full(3, rng.uniform(0.6, 0.9)), np.full(3, 0.04), rng.uniform(0.03, 0.7, 3)]
    colours = dyes[rng.choice(4, p=[0.33, 0.33, 0.14, 0.2])] * np.exp(
        rng.normal(0, rng.uniform(0, 0.12), (*y.shape, 1))
    )
    if rng.random() < 0.5:
        colours[:2] = 0.8
    colours = colours * log_uniform(rng, 1, 2.5)  # bleached cloth outshines skin
    if stiff and rng.random() < 0.4:
        colours[3, 7:14] *= 0.3
    ears = [[side * (skull.radii[0] + 4), -2, 85] for side in (-1, 1)]
    straps = [tube(np.linspace(corner, ear, 3), 1.4, 0.7) for corner, ear in zip(cloth[0, [0, -1]], ears, strict=True)]
    return join([sheet(cloth, colours), *straps])


@dataclass(frozen=True)
class Glasses:
    frame: Mesh
    lenses: Mesh
    lens_centres: Array
    magnification: float
    transmission: float
    reflectance: float


def glasses(skin: Array, skull: Skull, rng: np.random.Generator) -> Glasses:
    half_width, half_height = rng.uniform(23, 28), rng.uniform(13, 23)
    centre_x, centre_y = half_width + rng.uniform(7, 10), rng.normal(5, 4.5) + 0.4 * (half_height - 17)
    bridge = skin[(abs(skin[:, 1] - centre_y + 6) < 8) & (abs(skin[:, 0]) < 9), 2].min()
    front = min(bridge - rng.uniform(0, 4), -15) - 0.4 * max(centre_y - 4, 0)
    turn = np.linspace(0, 2 * np.pi, 25)
    circle = np.c_[np.cos(turn), np.sin(turn)]
    outline = np.sign(circle) * abs(circle) ** rng.uniform(0.5, 1) * [half_width, half_height]
    outline[:, 1] *= np.where(outline[:, 1] < 0, rng.uniform(0.7, 1), 1)
    tilt, wrap, bulge = rng.uniform(0, 0.2), rng.uniform(0.0008, 0.003), rng.uniform(0.002, 0.006)
    flat = outline * np.array([1, 0.66, 0.33, 0.01])[:, None, None]
    x, y = flat[..., 0] + centre_x, flat[..., 1] + centre_y
    left = np.stack([x, y, front + wrap * x**2 + tilt * flat[..., 1] + bulge * ((flat**2).sum(-1) - 400)], -1)

    thickness = log_uniform(rng, 0.5, 1.3) if rng.random() < 0.4 else rng.uniform(1.4, 3.4)
    rim = np.where(outline[:, 1] > 0, rng.uniform(0.2, 1) if rng.random() < 0.3 else 1, 1) * thickness
    dye = log_uniform(rng, 0.03, 0.6) * rng.uniform([1, 0.3, 0.2], 1)
    colour = np.full(3, log_uniform(rng, 0.008, 0.05)) if rng.random() < 0.55 else dye
    hinge, nose, temple = left[0, 22], left[0, 13], skull.radii[0] + 3
    arm = np.array([hinge, hinge + np.array([7, 0, 4]), [temple, hinge[1], 50], [temple, -4, 100]])
    half_bridge = np.array([nose, (nose + np.array([0, -2, -2])) * [0, 1, 1]])
    mirrors = np.array([[1, 1, 1], [-1, 1, 1]])
    pieces = ((left[0], rim), (arm, thickness), (half_bridge, thickness))
    return Glasses(
        frame=join([tube(path * mirror, radius, colour, GLOSSY) for path, radius in pieces for mirror in mirrors]),
        lenses=sheet(np.stack([left, left[:, ::-1] * mirrors[1]]), 1),
        lens_centres=left[-1, 0] * mirrors,
        magnification=float(np.clip(rng.normal(0.96, 0.055), 0.8, 1.12)),
        transmission=rng.uniform(0.7, 1),
        reflectance=log_uniform(rng, 0.002, 0.04),
    )
