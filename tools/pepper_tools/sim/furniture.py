"""A random room, as plain shapes in the robot frame."""

import numpy as np

from pepper_tools.render.mesh import Mesh, join
from pepper_tools.sim.solids import panel

HALF_ROOM, CEILING = 4.5, 2.9
COLOURS = np.array([[7, 1, 0.8], [1.5, 5, 0.8], [0.6, 2.5, 7], [8, 5.5, 0.8], [4, 1.2, 6], [0.6, 5, 5]]) / 10


def room(rng: np.random.Generator) -> Mesh:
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
    return join(parts)
