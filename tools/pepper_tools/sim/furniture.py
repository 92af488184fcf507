"""The room, the display and people's bodies, as plain shapes in the robot frame."""

import numpy as np
from numpy.typing import ArrayLike

from pepper_app.geometry import Array, Transform
from pepper_app.site.model import Site
from pepper_tools.render.mesh import Mesh, join, lathe, sheet, tube

HALF_ROOM, CEILING = 4.5, 2.9
BASE_BELOW_CENTRE = 0.05
COLOURS = np.array([[7, 1, 0.8], [1.5, 5, 0.8], [0.6, 2.5, 7], [8, 5.5, 0.8], [4, 1.2, 6], [0.6, 5, 5]]) / 10
# Heights above the centre, and radii: a cup, a ball and a bottle.
PROFILES = (
    ([-5, -5, 5, 5, -3], [0, 3.4, 4.2, 3.7, 3]),
    (-5 * np.cos(np.linspace(0, np.pi, 9)), 5 * np.sin(np.linspace(0, np.pi, 9))),
    ([-5, -5, 2, 5, 8, 8], [0, 3.2, 3.2, 1.2, 1.2, 0]),
)


def panel(corner: ArrayLike, across: ArrayLike, up: ArrayLike, colour: ArrayLike, tile: float) -> Mesh:
    """A flat surface, cut into tiles so that the parts behind the camera can be dropped."""
    steps = [np.linspace(np.zeros(3), np.asarray(side), 2 + int(np.linalg.norm(side) / tile)) for side in (across, up)]
    return sheet(np.asarray(corner) + steps[0][:, None] + steps[1], colour)


def room(site: Site, rng: np.random.Generator) -> Mesh:
    span, paint = 2 * HALF_ROOM, rng.uniform(0.35, 0.6) * np.exp(rng.normal(0, 0.08, 3))
    parts = [
        panel([-HALF_ROOM, -HALF_ROOM, height], [span, 0, 0], [0, span, 0], colour, 0.7)
        for height, colour in ((0, [0.16, 0.15, 0.14]), (CEILING, 0.75))
    ]
    for inward, along in (
        ([-1, 0, 0], [0, 1, 0]),
        ([1, 0, 0], [0, 1, 0]),
        ([0, -1, 0], [1, 0, 0]),
        ([0, 1, 0], [1, 0, 0]),
    ):
        normal, side = np.array(inward), np.array(along)
        corner = -HALF_ROOM * (normal + side)
        parts.append(panel(corner, span * side, [0, 0, CEILING], paint, 0.7))
        for offset in np.arange(0.4, span - 1.2, 1.4):  # pictures
            place = corner + 0.06 * normal + offset * side + [0, 0, rng.uniform(1.1, 1.7)]
            colour = COLOURS[rng.integers(len(COLOURS))] * 0.4 + 0.1
            parts.append(panel(place, rng.uniform(0.5, 1) * side, [0, 0, rng.uniform(0.5, 0.9)], colour, 0.7))
    return join(parts + display(site))


def display(site: Site) -> list[Mesh]:
    wood, parts = [0.45, 0.28, 0.14], []
    bases = site.positions - [0, 0, BASE_BELOW_CENTRE]
    on_table = abs(bases[:, 2] - (site.table_height or -1)) < 0.1
    if on_table.any():
        low, high = bases[on_table].min(0) - [0.15, 0.2, 0], bases[on_table].max(0) + np.array([0.15, 0.2, 0])
        parts.append(panel(low, [high[0] - low[0], 0, 0], [0, high[1] - low[1], 0], wood, 0.1))
        parts += [
            tube(np.array([[x, y, 0], [x, y, low[2] - 0.01]]), 0.025, wood)
            for x in (low[0] + 0.05, high[0] - 0.05)
            for y in (low[1] + 0.05, high[1] - 0.05)
        ]
    parts += [panel(base - [0.12, 0.1, 0], [0.24, 0, 0], [0, 0.2, 0], wood, 0.1) for base in bases[~on_table]]
    for index, position in enumerate(site.positions):
        parts.append(sheet(lathe(*PROFILES[index % len(PROFILES)]) / 100 + position, COLOURS[index % len(COLOURS)]))
    return parts


def body(robot_from_body: Transform, clothes: Array) -> Mesh:
    """A person's body from the collar to the floor, in proportion to the height of their eyes."""
    eye_height = robot_from_body.translation[2]
    below_eyes = np.array([0.135, 0.17, 0.2, 0.25, 0.45, 0.5 * eye_height, 0.51 * eye_height, eye_height])
    half_widths = np.array([0.062, 0.1, 0.18, 0.22, 0.215, 0.18, 0.17, 0.12]) * min(eye_height / 1.55, 1.05)
    points = lathe(below_eyes, half_widths)[..., [0, 2, 1]]
    points[..., 2] *= np.minimum(0.11 / half_widths, 1)[:, None]
    colours = np.where(np.arange(8)[:, None, None] < 6, clothes, [0.03, 0.04, 0.07])
    return sheet(points + np.array([0, 0, 0.075]), colours).moved(robot_from_body)
