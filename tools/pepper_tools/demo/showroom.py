"""The room, the light and the people that the demo shows unless it is given a seed. They are chosen for their looks."""

from dataclasses import replace
from itertools import cycle, product

import numpy as np

from pepper_app.geometry import unit
from pepper_app.site.model import Site
from pepper_tools.render.light import Lighting
from pepper_tools.render.mesh import Mesh, join
from pepper_tools.render.person import Person, Traits
from pepper_tools.sim.body import Body
from pepper_tools.sim.furniture import HALF_ROOM
from pepper_tools.sim.scene import Scene
from pepper_tools.sim.solids import ball, box, limb, linear, panel
from pepper_tools.sim.things import CARTONS
from pepper_tools.sim.visitor import Visitor, simulator_heads

ADULTS, CHILDREN = (66, 54, 47, 69, 38, 33, 7, 20), (14, 17, 2)  # seeds
CLOTHES = ("#e2725b", "#4f86c6", "#e9b44c", "#5aa382", "#a77bc0")
CEILING = 3.7
# Soft and from the front, as in a well-lit shop.
LIGHT = Lighting(
    lobes=unit(np.array([[0.5, -0.6, -0.7], [-0.7, -0.2, -0.7], [0, 0.4, -1]])),
    lobe_powers=np.array([0.45, 0.3, 0.25]),
    lobe_sharpness=np.full(3, 3.0),
    ambient=0.3,
    lamp=unit(np.array([0.3, -0.3, -0.9])),
    lamp_power=0.2,
    tint=np.array([1.03, 1, 0.96]),
)


class Showroom(Scene):
    def __init__(self, site: Site, rng: np.random.Generator) -> None:
        super().__init__(site, rng, _shop())
        self._set_light(LIGHT, 1.15)
        self._seeds, self._clothes = {False: cycle(ADULTS), True: cycle(CHILDREN)}, cycle(CLOTHES)

    def _dress(self, visitor: Visitor) -> Body:
        child = visitor.person.traits.child
        visitor.person, visitor.clothes = person(next(self._seeds[child]), child), linear(next(self._clothes))
        visitor.smile = 0.45
        return super()._dress(visitor)


def person(seed: int, child: bool) -> Person:
    rng, (bank, lids) = np.random.default_rng(seed), simulator_heads()
    while (traits := Traits.random(bank, rng)).child != child:
        pass
    return Person(bank, lids, replace(traits, mask=False, fringe=False), rng)


def _shop() -> Mesh:
    # A wall gets less of the simulator's light than a floor does, so it is painted brighter than it looks.
    walls = box((-HALF_ROOM, -HALF_ROOM, -0.01), (HALF_ROOM, HALF_ROOM, CEILING), linear("#f6efe4") * 1.08, tile=0.7)
    floor = panel((-HALF_ROOM, -HALF_ROOM, 0), (2 * HALF_ROOM, 0, 0), (0, 2 * HALF_ROOM, 0), linear("#ddd2c2"), 0.7)
    parts, rng, back = [walls, floor], np.random.default_rng(0), HALF_ROOM - 0.01
    for side, height in product((-1, 1), (0.9, 1.45, 2.0)):
        parts.append(
            box((back - 0.3, side * 1.9 - 1, height - 0.04), (back, side * 1.9 + 1, height), linear("#c9a173"))
        )
        for y in side * 1.9 + np.arange(-0.9, 0.8, 0.26):
            colour, tall = linear(rng.choice(CARTONS)) * 0.55 + 0.3, rng.uniform(0.18, 0.36)
            parts.append(box((back - 0.25, y, height), (back - 0.1, y + rng.uniform(0.13, 0.2), height + tall), colour))
    for y in (-1.1, 1.1):
        parts.append(limb([(3.4, y, 2.75), (3.4, y, CEILING)], 0.008, 0.05, sides=4))
        parts.append(ball((3.4, y, 2.7), 0.15, np.array([2, 1.75, 1.1])))
    return join(parts)
