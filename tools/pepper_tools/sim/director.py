"""The demo's story: one visitor after another walks up, meets the robot's eyes and looks at its objects."""

import math
from collections.abc import Iterator
from itertools import cycle

import numpy as np

from pepper_app.site.model import Site
from pepper_tools.sim.furniture import COLOURS
from pepper_tools.sim.visitor import Visitor
from pepper_tools.sim.world import World

LOOKS_PER_VISIT = 6
AFTER_A_REQUEST = 20.0


class Director:
    def __init__(self, world: World, site: Site, rng: np.random.Generator) -> None:
        self._world, self._site, self._rng = world, site, rng
        self._t = self._resume_at = 0.0
        self._present: Visitor | None = None
        self._request: int | None = None
        self._engaged_at = math.inf
        self._story = self._visits()
        self.looking_at: int | None = None
        world.direct = self._advance

    def request(self, index: int) -> None:
        """The visitor looks at that object, as soon as they have the robot's attention."""
        self._request = index

    def _advance(self, t: float) -> None:
        self._t = t
        if self._request is not None and self._present and t >= self._engaged_at:
            self._look(self._present, self._request)
            self._request, self._resume_at = None, t + AFTER_A_REQUEST
        if t >= self._resume_at:
            self._resume_at = t + next(self._story)

    def _look(self, visitor: Visitor, index: int | None) -> None:
        self.looking_at = index
        target = self._world.joints().eyes if index is None else self._site.positions[index]
        visitor.look_at(self._t, target, self._rng.uniform(0.4, 0.7))

    def _visits(self) -> Iterator[float]:
        """Yields how long to wait before the next action."""
        mark = np.array(self._site.visitor)
        for clothes in cycle(COLOURS[::-1] * 0.25):
            side = self._rng.choice([-1, 1])
            visitor = Visitor(np.add(mark, [1.2, side * 1.3]), self._rng.uniform(1.45, 1.7), self._rng)
            visitor.clothes, self._world.scene.visitors = clothes, [visitor]
            visitor.look_at(self._t, np.array([-1, side * -2.5, 1.5]))
            yield visitor.walk_to(self._t, mark) - self._t
            self._look(visitor, None)
            self._present, self._engaged_at = visitor, self._t + 2
            yield 2
            for index in self._rng.permutation(len(self._site.objects))[:LOOKS_PER_VISIT].tolist():
                self._look(visitor, index)
                yield 3
                self._look(visitor, None)
                yield 2.5
            self._present, self.looking_at = None, None
            arrival = visitor.walk_to(self._t, np.add(mark, [1.5, side * -4]))
            visitor.look_at(self._t, np.array([0, side * -9, 1.5]), head_share=0.9)
            yield arrival - self._t + 3
