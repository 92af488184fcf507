"""The colour of a face: shading by region on the vertices, and finer marks in a texture laid on from the front."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from pepper_app.geometry import Array
from pepper_tools.render.eyes import LidRegions
from pepper_tools.render.heads import HeadBank
from pepper_tools.render.mesh import bump, log_uniform, smoothstep

TEXELS_PER_MM = 1.4
TEXTURE_SIZE = 308
TEXTURE_ORIGIN_MM = np.array([-110, -95])
LIGHTEST, DARKEST = np.array([0.7, 0.49, 0.4]), np.array([0.1, 0.052, 0.033])

_Y, _X = np.mgrid[:TEXTURE_SIZE, :TEXTURE_SIZE].astype(np.float32) / TEXELS_PER_MM
_X, _Y = abs(_X + float(TEXTURE_ORIGIN_MM[0])), _Y + float(TEXTURE_ORIGIN_MM[1])


@dataclass(frozen=True)
class WornSkin:
    """A photographed face, which a rendered head wears in place of painted skin."""

    texture: Array  # grey factors on the skin's colour
    lid_heights: Array  # in millimetres from the iris, up to the upper lid and down to the lower


def texels(points: Array) -> Array:
    return (points[..., :2] - TEXTURE_ORIGIN_MM) * TEXELS_PER_MM


def skin_colour(darkness: float, rng: np.random.Generator) -> Array:
    return LIGHTEST ** (1 - darkness) * DARKEST**darkness * np.exp(rng.normal(0, 0.05, 3))


def lid_shades(lids: LidRegions, make_up: bool, rng: np.random.Generator) -> Array:
    """Each vertex's factor on the skin's colour, along the lids."""
    margin, upper, lower = lids.margin_mm, lids.upper, ~lids.upper
    lashed = smoothstep(-1, -0.5, lids.across)
    liner = rng.uniform([0.8, 1.6, 0.1], [0.97, 3.4, 0.75]) if make_up else rng.uniform([0.5, 1.2, 0], [0.92, 2.4, 0.4])
    shade = 1 - liner[0] * bump(margin, liner[1]) * upper * lashed
    shade *= 1 - liner[2] * bump(margin, 1.5) * lower * lashed
    shade *= 1 + rng.uniform(-0.15, 0.35) * bump(margin - rng.uniform(1, 5), 2) * lower
    shade *= 1 - rng.uniform(0, 0.4) * lids.rim
    shade *= 1 + rng.uniform(-0.25, 0.35) * bump(margin - 4, 3) * upper * bump(lids.across, 0.7)
    return shade[:, None]


def face_shades(bank: HeadBank, lids: LidRegions, make_up: bool, rng: np.random.Generator) -> Array:
    """The same, for the sockets and the lips. Photographed skin has its own."""
    margin, upper = lids.margin_mm, lids.upper
    shade = 1 - rng.uniform(-0.1, 0.4) * bump(margin, rng.uniform(7, 18))
    shades = shade[:, None] * (1 - bank.lips[:, None] * rng.uniform([0.05, 0.3, 0.3], [0.3, 0.7, 0.6]))
    shades *= 1 - bank.mouth[:, None] * [0.7, 0.9, 0.9]
    if make_up and rng.random() < 0.6:
        shadow = np.clip(rng.normal(rng.uniform(0.1, 0.65), 0.07, 3), 0, 0.9)
        shades *= 1 - (bump(margin, rng.uniform(5, 11)) * upper)[:, None] * shadow
    return shades


def texture(hair_over_skin: Array, age: float, beard: bool, rng: np.random.Generator) -> Array:
    """Factors on the skin's colour: blotches, wrinkles, eyebrows and stubble."""
    lightness = sum(_noise(rng, cells) * rng.uniform(0, 0.08) for cells in (6, 16, 50, 140))
    lightness -= _patch(28, 13, 13, 5) * rng.uniform(-0.05, 0.4) + _patch(16, -2, 6, 10) * rng.uniform(0, 0.55)
    lightness -= _patch(29, 2, 20, 17) * rng.uniform(0, 0.75) * (rng.random() < 0.6)
    lightness -= _strokes(_wrinkles(rng), rng.uniform(0.7, 1.7)) * rng.uniform(0, 0.7) * age
    flush = _patch(45, 35, 20, 18) * rng.uniform(0, 0.2) + _patch(0, 35, 12, 14) * rng.uniform(0, 0.15)
    skin = cv2.exp(cv2.merge([lightness, lightness - flush, lightness - flush]))
    hair = _strokes(_eyebrows(rng), rng.uniform(0.6, 2.4)) * rng.uniform(0.5, 1)
    if beard:
        hair = np.maximum(hair, np.clip(_jaw() * rng.uniform(0.2, 1) * (1 + 0.3 * _noise(rng, 140)), 0, 1))
    colour = np.minimum(hair_over_skin * rng.uniform(0.3, 1.1), 0.75).astype(np.float32)
    return skin + (colour - skin) * hair[..., None]


@cache
def _patch(x: float, y: float, width: float, height: float) -> Array:
    return bump(_X - x, width) * bump(_Y - y, height)


@cache
def _jaw() -> Array:
    return smoothstep(0, 14, _Y - 56 + 0.006 * _X**2).astype(np.float32)


def _noise(rng: np.random.Generator, cells: int) -> Array:
    return cv2.resize(rng.standard_normal((cells, cells), np.float32), _X.shape, interpolation=cv2.INTER_CUBIC)


def _strokes(lines: Array, blur: float) -> Array:
    """Draws lines (line, point, xy) on both halves of the face."""
    canvas = np.zeros(_X.shape, np.uint8)
    sixteenths = (texels(np.concatenate([lines, lines * [-1, 1]])) * 16).astype(np.int32)
    cv2.polylines(canvas, list(sixteenths), False, 255, 1, cv2.LINE_AA, 4)
    return cv2.GaussianBlur(canvas, (0, 0), blur) / np.float32(255)


def _wrinkles(rng: np.random.Generator) -> Array:
    u = np.linspace(-1, 1, 9)
    bags = [
        (32 + u * rng.uniform(9, 16), rng.uniform(10, 21) - rng.uniform(2, 6) * u**2) for _ in range(rng.integers(3))
    ]
    crows_feet = [(54 + 5 * u, 2 + slope * (8 + 5 * u)) for slope in rng.uniform(-0.5, 0.8, rng.integers(4))]
    brow = [((u + 1) * rng.uniform(12, 25), rng.normal(y, 0.6, 9)) for y in rng.uniform(-60, -32, rng.integers(4))]
    cheek = (28 + 8 * u - 2 * u**2, 55 + 16 * u)
    return np.array([*bags, *crows_feet, *brow, cheek]).transpose(0, 2, 1)


def _eyebrows(rng: np.random.Generator) -> Array:
    count = int(log_uniform(rng, 90, 520))
    share = rng.beta(1.1, 1.3, count)
    x = np.interp(share, [0, 1], [rng.uniform(5, 16), rng.uniform(50, 61)])
    y = rng.normal(-14.7, 2.4) - rng.uniform(1, 6.5) * np.sin(np.pi * share**1.4) + rng.normal(0.5, 2.4) * share
    y += rng.normal(0, rng.uniform(0.9, 3.3), count) * (1 - 0.65 * share**2)
    lie = rng.normal(0.5 * share - 0.15 - 1.2 * (1 - share) ** 3, 0.25)
    middle, half = np.c_[x, y], 2.2 * np.c_[np.cos(lie), np.sin(lie)]
    return np.stack([middle - half, middle + half], 1)
