"""Random rooms, in which people sit or stand among tables, shelves and things, and look at them or at each other."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from pepper_app.geometry import Array, Transform, rotation, unit
from pepper_app.kinematics import HEAD_FROM_CAMERA
from pepper_app.site.model import Site
from pepper_tools.render.mesh import Mesh, join, lathe, log_uniform, sheet
from pepper_tools.scene.annotations import HEAD_SIZE
from pepper_tools.sim import furniture
from pepper_tools.sim.scene import CAMERA, HEIGHT, WIDTH, Scene
from pepper_tools.sim.solids import panel
from pepper_tools.sim.visitor import Visitor

TARGETS = 32
WIDEST_TURN = math.radians(80)
# Heights above the centre, and radii: a cup, a ball and a bottle.
PROFILES = (
    ([-5, -5, 5, 5, -3], [0, 3.4, 4.2, 3.7, 3]),
    (-5 * np.cos(np.linspace(0, np.pi, 9)), 5 * np.sin(np.linspace(0, np.pi, 9))),
    ([-5, -5, 2, 5, 8, 8], [0, 3.2, 3.2, 1.2, 1.2, 0]),
)


@dataclass(frozen=True)
class Onlooker:
    """A rendered person and the places that they might look at, in the camera frame."""

    box: Array  # as fractions of the picture
    eyes: Array
    targets: Array  # what they look at, and then what they might have looked at


def random_room(rng: np.random.Generator) -> tuple[Array, list[Onlooker]]:
    visitors: list[Visitor] = []
    parts, things = [furniture.room(rng)], list[Array]()
    tables: list[Array] = []
    for _ in range(rng.integers(1, 4)):
        distance, seated = log_uniform(rng, 0.8, 3.2), rng.random() < 0.5
        place = np.array([distance, distance * rng.uniform(-0.42, 0.42)])
        if any(math.dist(place, other.eyes[:2]) < 0.6 for other in visitors):
            continue
        heading = math.pi + (rng.normal(0, 0.45) if rng.random() < 0.6 else rng.uniform(-math.pi, math.pi))
        eye_height = rng.uniform(1.1, 1.35) if seated else rng.uniform(1.4, 1.8)
        visitors.append(Visitor(place, eye_height, rng, heading, child=rng.random() < 0.1))
        at_a_table = seated or rng.random() < 0.5
        tables.append(_table(place, heading, rng, parts, things) if at_a_table else np.zeros((0, 3)))
    for _ in range(rng.integers(5)):
        _shelves(rng, parts, things)

    position = np.array([0, 0, rng.uniform(1, 1.6)])
    ahead, _, up = visitors[0].eyes - position
    down = rng.uniform(-0.05, 0.33) - math.atan2(up, ahead)
    robot_from_camera = Transform(
        rotation("y", down) @ rotation("x", rng.normal(0, 0.03)) @ HEAD_FROM_CAMERA.rotation, position
    )
    camera_from_robot, onlookers = robot_from_camera.inverse(), []
    for visitor, table in zip(visitors, tables, strict=True):
        others = [other.eyes for other in visitors if other is not visitor]
        targets = _targets(visitor, [table, np.reshape(things, (-1, 3)), np.reshape(others, (-1, 3))], rng)
        visitor.look_at(-1, targets[0], rng.uniform(0.5, 0.95))
        eyes = camera_from_robot(visitor.eyes)
        side = HEAD_SIZE * CAMERA.fx / eyes[2]
        box = np.array([*CAMERA.project(eyes) - side / 2, side, side]) / [WIDTH, HEIGHT, WIDTH, HEIGHT]
        if (abs(box[:2] + box[2:] / 2 - 0.5) < 0.5).all():
            onlookers.append(Onlooker(box, eyes, camera_from_robot(targets)))
    scene = Scene(Site(), rng, join(parts))
    scene.visitors = visitors
    return _worn(scene.photograph(0, robot_from_camera, np.zeros(2)), rng), onlookers


def _targets(visitor: Visitor, kinds: list[Array], rng: np.random.Generator) -> Array:
    """Places to look at: the person's own table, any thing, another person, or the walls, floor or ceiling."""
    bearings, slopes = visitor.heading + rng.normal(0, 0.6, TARGETS), rng.normal(-0.1, 0.3, TARGETS)
    rays = np.c_[np.cos(bearings), np.sin(bearings), slopes]
    bounds = np.where(rays > 0, [furniture.HALF_ROOM] * 2 + [furniture.CEILING], [-furniture.HALF_ROOM] * 2 + [0])
    walls = visitor.eyes + rays * ((bounds - visitor.eyes) / rays).min(1, keepdims=True)
    ahead = [math.cos(visitor.heading), math.sin(visitor.heading)]
    kinds = [kind[unit((kind - visitor.eyes)[:, :2]) @ ahead > math.cos(WIDEST_TURN)] for kind in [*kinds, walls]]
    chances = np.array([5, 3, 2, 1.5]) * [len(kind) > 0 for kind in kinds]
    return np.array([rng.choice(kinds[kind]) for kind in rng.choice(4, TARGETS, p=chances / chances.sum())])


def _table(place: Array, heading: float, rng: np.random.Generator, parts: list[Mesh], things: list[Array]) -> Array:
    """Returns places to look at on it: its things, and bare spots where papers or hands would be."""
    ahead, aside, _ = rotation("z", heading).T
    depth, width, height = rng.uniform([0.5, 0.7, 0.68], [1.1, 1.8, 0.95])
    corner = np.array([*place, height]) + ahead * rng.uniform(0.12, 0.35) - aside * width * rng.uniform(0.3, 0.7)
    parts.append(panel(corner, ahead * depth, aside * width, _colour(rng, 0.05, 0.8), 0.08))
    places = corner + rng.uniform(0.05, 0.95, (20, 2)) @ [ahead * depth, aside * width]
    for base in places[: rng.integers(12)]:
        _thing(base, rng, parts, things)
    return places


def _shelves(rng: np.random.Generator, parts: list[Mesh], things: list[Array]) -> None:
    bearing, distance = rng.uniform(-1.4, 1.4), rng.uniform(1.2, 4)
    outward, along, up = rotation("z", bearing + rng.normal(0, 0.3)).T
    if abs(bearing) < 0.6:
        distance = rng.uniform(3.5, 4)  # behind the people
    corner, span, colour = (
        rotation("z", bearing)[:, 0] * distance,
        along * rng.uniform(0.5, 1.2),
        _colour(rng, 0.05, 0.7),
    )
    parts.append(panel(corner + 0.3 * outward, span, up * 1.9, colour * 0.6, 0.3))
    for height in np.arange(rng.uniform(0.4, 0.9), 1.8, rng.uniform(0.3, 0.6)):
        parts.append(panel(corner + up * height, span, 0.3 * outward, colour, 0.3))
        for share in rng.random(rng.integers(5)):
            _thing(corner + up * height + share * span + 0.1 * outward, rng, parts, things)


def _thing(base: Array, rng: np.random.Generator, parts: list[Mesh], things: list[Array]) -> None:
    """An object that is round or square, and now and then as flat as a sheet of paper."""
    heights, radii = PROFILES[rng.integers(len(PROFILES))]
    size = log_uniform(rng, 0.006, 0.02) * np.array([1, rng.uniform(0.6, 1.5), 0.05 if rng.random() < 0.3 else 1])
    shape = lathe(np.add(heights, 5), radii, int(rng.choice([4, 12]))) * size @ rotation("z", rng.uniform(0, 3))
    parts.append(sheet(base + shape + [0, 0, 0.003], _colour(rng, 0.02, 0.9)))
    things.append(base + np.array([0, 0, 5 * size[2]]))


def _colour(rng: np.random.Generator, darkest: float, lightest: float) -> Array:
    return (log_uniform(rng, darkest, lightest) * np.exp(rng.normal(0, rng.uniform(0, 0.6), 3))).clip(0, 1)


def _worn(image: Array, rng: np.random.Generator) -> Array:
    """Makes a surface uneven, because real ones are never evenly lit or evenly coloured."""
    blotches = (rng.normal(0, rng.uniform(0, 0.1), (cells, cells)).astype(np.float32) for cells in (4, 14, 60))
    shade = np.exp(sum(cv2.resize(layer, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC) for layer in blotches))
    return cv2.convertScaleAbs(image * shade[..., None])
