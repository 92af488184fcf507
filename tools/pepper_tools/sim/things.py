"""What stands on display. A thing carries its product's picture, or else resembles its name, or else is a carton.

Each is modelled in centimetres, standing on the origin and facing along x.
"""

import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from PIL.PngImagePlugin import PngInfo

from pepper_app.geometry import Array, Intrinsics, Transform, axes_along, length, unit
from pepper_tools.render.mesh import Mesh, join, sheet
from pepper_tools.sim.paint import Painted
from pepper_tools.sim.solids import GAMMA, ball, box, limb, linear, turned

CREAM, GOLD, DARK, LEAF, STEEL = map(linear, ("#f6efe0", "#d6ad4e", "#25282e", "#4c9a45", "#c3c8ce"))
CARTONS = ("#d9634c", "#3f8f8a", "#e0a93b", "#5b78c2", "#9a62a8", "#6a9c4f")
PICTURE_CM = 14.0
LIKENESS = "Likeness"  # the key with which a picture says that it was drawn from a shape here


def _mug(colour: Array) -> list[Mesh]:
    turn = np.linspace(-1.7, 1.7, 9)
    return [
        turned([(0, 0), (0, 3.6), (0.6, 4.2), (9.6, 4.4), (10, 4.3), (10, 3.9)], colour),
        turned([(10, 3.9), (8.2, 3.8)], CREAM),
        turned([(8.2, 3.8), (8.2, 0)], linear("#4a2c1a")),
        limb(np.c_[0 * turn, 4.3 + 3 * np.cos(turn), 5.2 + 3 * np.sin(turn)], 0.65, colour),
    ]


def _fruit(colour: Array) -> list[Mesh]:
    flesh = [(0.7, 0), (0, 1.6), (0.8, 3), (2.6, 4.1), (4.8, 4.6), (6.8, 4.2), (8.1, 3), (8.4, 1.6), (7.6, 0)]
    stalk = limb([(0, 0, 7.5), (0, 0.1, 9), (0, 0.5, 10.2)], 0.22, linear("#5a3b20"), sides=5)
    return [turned(flesh, colour), stalk, ball((0, -1.7, 9.3), (0.9, 1.8, 0.35), LEAF)]


def _bottle(colour: Array) -> list[Mesh]:
    glass = [(0, 0), (0, 2.9), (0.5, 3.2), (10, 3.2), (11.5, 2.8), (13, 1.7), (14.2, 1.2), (17, 1.1)]
    cap = [(16.6, 1.3), (18.3, 1.35), (18.5, 1.2), (18.5, 0)]
    return [turned(glass, colour), turned([(3, 3.3), (8.5, 3.3)], CREAM), turned(cap, GOLD)]


def _candle(colour: Array) -> list[Mesh]:
    flame = [(11.4, 0), (12, 0.65), (12.7, 0.7), (13.7, 0.35), (14.8, 0)]
    return [
        turned([(0, 0), (0, 4), (1.1, 5.2), (0.6, 3.5)], GOLD),
        turned([(0.5, 2.8), (10.3, 2.8), (10.7, 2.5), (10.3, 0)], colour),
        turned([(10.3, 0.12), (11.7, 0.12)], DARK, sides=4),
        turned(flame, np.array([2, 0.9, 0.1]), sides=8),
    ]


def _vase(colour: Array) -> list[Mesh]:
    clay = [(0, 0), (0, 2.4), (2, 3.8), (4.5, 4.4), (7, 3.7), (9.3, 1.9), (11, 1.6), (12.5, 2.4), (11, 1.2)]
    parts = [turned(clay, colour)]
    for x, y, z, petals in ((0.5, -3, 17, "#f2c230"), (-1, 0.3, 19, "#ee7f9b"), (1, 3.2, 16.5, "#fbf6ee")):
        parts.append(limb([(0, 0, 10), (x / 3, y / 3, 14), (x, y, z)], 0.16, LEAF, sides=4))
        parts.append(ball((x, y, z), (1.4, 1.4, 1.5), linear(petals)))
    return parts


def _jar(colour: Array) -> list[Mesh]:
    return [
        turned([(0, 0), (0, 3.7), (0.7, 4.2), (7.6, 4.2), (8.8, 3.5)], colour),
        turned([(2.2, 4.3), (6.2, 4.3)], CREAM),
        turned([(8.6, 3.5), (8.6, 3.9), (10.1, 3.9), (10.3, 3.7), (10.3, 0)], GOLD),
    ]


def _tin(colour: Array) -> list[Mesh]:
    lid = [(10, 4.15), (11.8, 4.15), (12, 3.9), (12, 0)]
    return [turned([(0, 0), (0, 4), (10, 4)], colour), turned([(3, 4.08), (7, 4.08)], CREAM), turned(lid, STEEL)]


def _bag(colour: Array) -> list[Mesh]:
    heights, depths = np.array([0, 0, 10, 13, 15]), np.array([0, 3, 3, 0.4, 0.3])
    outline = np.array([(1, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)]).repeat(2, 0)[1:-1]
    paper = np.stack(np.broadcast_arrays(depths[:, None] * outline[:, 0], 4.5 * outline[:, 1], heights[:, None]), -1)
    return [
        sheet(paper, colour),
        box((-3.1, -3, 3), (3.1, 3, 8.5), CREAM),
        box((-0.6, -4.7, 13.6), (0.6, 4.7, 14.4), GOLD),
    ]


def _plant(colour: Array) -> list[Mesh]:
    leaves = [ball((2.6 * np.cos(at), 2.6 * np.sin(at), 10 + at / 2), (2.6, 2.6, 3), LEAF) for at in range(0, 10, 2)]
    return [turned([(0, 0), (0, 3), (7, 4.3), (7, 0)], colour), *leaves]


def _book(colour: Array) -> list[Mesh]:
    covers = [box((x, -5.5, 0), (x + 0.3, 5.5, 15), colour) for x in (-1.5, 1.2)]
    return [*covers, box((-1.2, -5.2, 0), (1.2, 5.4, 14.7), CREAM), box((-1.6, -3.5, 9), (1.6, 3.5, 12), GOLD)]


def _screen(width: float, height: float, colour: Array) -> list[Mesh]:
    """On a stand. Both sides glow, so that it is known from anywhere."""
    half, stand = width / 2, box((-2.5, -width / 4, 0), (2.5, width / 4, 1), STEEL)
    glass = box((-0.6, 0.6 - half, 1.6), (0.6, half - 0.6, height + 0.4), colour)
    return [stand, box((-0.5, -half, 1), (0.5, half, height + 1), DARK), glass]


def _watch(colour: Array) -> list[Mesh]:
    turn = np.linspace(0, 2 * np.pi, 15)
    strap = sheet(np.stack(np.broadcast_arrays(3 * np.cos(turn), [[-1], [1]], 4.5 + 3.5 * np.sin(turn)), -1), colour)
    dial = [ball((3, 0, 4.5), (0.6, 2.3, 2.3), STEEL), ball((3.4, 0, 4.5), (0.4, 1.9, 1.9), CREAM)]
    return [box((-3, -3, 0), (3, 3, 1), DARK), strap, *dial]


def _machine(colour: Array) -> list[Mesh]:
    parts = [((-6, -5, 0), (6, 5, 1.5)), ((-6, -5, 1.5), (-1, 5, 12)), ((-6, -5, 12), (5, 5, 17))]
    cup = ball((2.5, 0, 4), (2.4, 2.4, 2.6), CREAM)
    return [*(box(*part, colour) for part in parts), box((1, -1.5, 9.5), (4, 1.5, 12), STEEL), cup]


def _carton(colour: Array, depth: float = 2.5) -> list[Mesh]:
    return [
        box((-depth, -4.5, 0), (depth, 4.5, 13), colour),
        box((-depth - 0.1, -3.3, 5), (depth + 0.1, 3.3, 10), CREAM),
    ]


# The first row with a word of the name is used. The words are in the languages that the behaviours ship in.
SHAPES: tuple[tuple[str, Callable[[Array], list[Mesh]], str], ...] = (
    ("machine grinder maker kettle moulin maschine máquina", _machine, "#b8433a"),
    ("mug cup jug tasse becher taza", _mug, "#2f7fc1"),
    ("jam marmalade confiture marmelade mermelada", _jar, "#b5263d"),
    ("honey miel honig", _jar, "#e39b1b"),
    ("jar nut pot bocal glas tarro", _jar, "#d9772b"),
    ("oil huile öl olivenöl aceite", _bottle, "#8a8f23"),
    ("wine vin wein vino", _bottle, "#5c1830"),
    ("bottle water juice beer bouteille jus flasche saft botella zumo", _bottle, "#2f8f5b"),
    ("candle bougie kerze vela", _candle, "#f7ecd2"),
    ("vase flower fleur blume jarrón florero", _vase, "#7b5fc0"),
    ("plant plante pflanze planta", _plant, "#c2704a"),
    ("chocolate chocolat schokolade", partial(_carton, depth=0.8), "#5b3424"),
    ("coffee espresso café kaffee", _bag, "#6b4226"),
    ("tea thé tee té matcha", _tin, "#3f8f5f"),
    ("cocoa cacao kakao tin can", _tin, "#7a4630"),
    ("apple tomato pomme apfel manzana", _fruit, "#d2322d"),
    ("orange peach naranja", _fruit, "#f08a1c"),
    ("book livre buch libro", _book, "#27548a"),
    ("watch montre uhr reloj", _watch, "#6b4226"),
    ("phone smartphone téléphone handy teléfono", partial(_screen, 7.5, 15), "#58a6e8"),
    ("tablet laptop tablette tableta", partial(_screen, 20, 14), "#58a6e8"),
    ("tv television screen monitor télévision fernseher", partial(_screen, 48, 28), "#58a6e8"),
    ("poster picture affiche plakat cartel", partial(_screen, 28, 38), "#e9a23b"),
)


@lru_cache(256)
def named(name: str) -> Mesh:
    words = {form for word in re.findall(r"\w+", name.casefold()) for form in (word, word.removesuffix("s"))}
    known = ((shape, colour) for names, shape, colour in SHAPES if words & set(names.split()))
    shape, colour = next(known, (_carton, CARTONS[zlib.crc32(name.encode()) % len(CARTONS)]))
    return _in_metres(shape(linear(colour)))


def pictured(path: Path, cells: int) -> Mesh | None:
    """A carton with the picture on its front and back, `cells` vertices across.

    None if the picture does not decode, or is only a likeness of the thing's shape.
    """
    with suppress(OSError, Image.DecompressionBombError), Image.open(path) as file:
        if LIKENESS in file.info:
            return None
        file.thumbnail((cells, cells))
        picture = ImageOps.exif_transpose(file).convert("RGBA")
        colours = (np.asarray(Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)) / 255) ** GAMMA
        width, height = np.multiply(picture.size, PICTURE_CM / max(picture.size))
        y, z = np.meshgrid(np.linspace(-width / 2, width / 2, picture.width), np.linspace(height, 0, picture.height))
        faces = np.array([np.stack([np.full_like(y, 2.1 * side), y * side, z], -1) for side in (1, -1)])
        carton = box((-2, -width / 2, 0), (2, width / 2, height), colours[..., :3].mean((0, 1)))
        return _in_metres([carton, sheet(faces, colours[..., :3])])
    return None


def save_likeness(name: str, path: Path, side: int = 400) -> None:
    """Saves a PNG of a thing's shape on white, as a catalogue would show it."""
    mesh, fine = named(name), 2 * side
    low, high = mesh.vertices.min(0), mesh.vertices.max(0)
    towards = unit(np.array([-1, 0, -0.35]))
    axes, lens = axes_along(towards, np.array([0, 1, 0])), (low + high) / 2 - 3 * length(high - low) * towards
    image, depths = np.full((fine, fine, 3), 255, np.uint8), np.full((fine, fine), 99, np.float32)
    camera = Intrinsics(3 * fine, 3 * fine, fine / 2, fine / 2)
    Painted(mesh, (0.75, -0.4, 0.53), ambient=0.4).draw(image, depths, camera, Transform(axes, -axes @ lens))
    note = PngInfo()
    note.add_text(LIKENESS, name)
    Image.fromarray(image[..., ::-1]).reduce(2).save(path, pnginfo=note, compress_level=1)


def _in_metres(parts: list[Mesh]) -> Mesh:
    mesh = join(parts)
    return replace(mesh, vertices=mesh.vertices / 100)
