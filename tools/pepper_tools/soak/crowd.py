"""A store's visitors: lulls, passers-by, shoppers, children and groups."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np
from werkzeug.exceptions import ServiceUnavailable

from pepper_tools.sim.day import Day
from pepper_tools.sim.visitor import Visitor

USUAL_LULL = 40.0


def crowd(day: Day, rng: np.random.Generator, head_count: Counter[str], blind: Callable[[], float]) -> Iterator[float]:
    """Yields how long to wait before its next move. `blind` gives the seconds for which Pepper has been unable to see.

    Those who have gone are counted as "stopped" or "walked_past", or as "in_a_fault" if it was so for most of the time.
    """
    while True:
        day.world.scene.visitors = []
        yield rng.exponential(USUAL_LULL)
        walks_past, came, blind_before = rng.random() < 0.45, day.clock.t, blind()
        yield from _passers_by(day, rng) if walks_past else _shoppers(day, rng)
        in_a_fault = blind() - blind_before > (day.clock.t - came) / 2
        kind = "in_a_fault" if in_a_fault else "walked_past" if walks_past else "stopped"
        head_count[kind] += len(day.world.scene.visitors)


def _people(day: Day, rng: np.random.Generator, start: list[float], heading: float) -> list[Visitor]:
    """Brings in a group, which is mostly one person and sometimes as many as five."""
    places = [np.add(start, [0.5 * index, 0.4 * index * (-1) ** index]) for index in range(min(rng.geometric(0.6), 5))]
    day.world.scene.visitors = [Visitor(place, rng.uniform(1.05, 1.85), rng, heading) for place in places]
    return day.world.scene.visitors


def _passers_by(day: Day, rng: np.random.Generator) -> Iterator[float]:
    t, side = day.clock.t, rng.choice([-1, 1])
    walkers = _people(day, rng, [rng.uniform(1.2, 2.5), -2.0 * side], side * math.pi / 2)
    yield max(walker.walk_to(t, np.add(walker.eyes[:2], [0, 4 * side])) for walker in walkers) - t


def _shoppers(day: Day, rng: np.random.Generator) -> Iterator[float]:
    clock, site = day.clock, day.site
    group = _people(day, rng, [site.visitor[0] + 1, site.visitor[1] + 1], math.pi)
    yield max(one.walk_to(clock.t, one.eyes[:2] - 1) for one in group) - clock.t
    for look in range(2 * rng.integers(1, 4)):
        for one in group:
            meets = look % 2 == 0 and (one is group[0] or rng.random() < 0.3)
            one.look_at(
                clock.t, day.world.joints().eyes if meets else rng.choice(site.positions), rng.uniform(0.3, 0.8)
            )
        yield rng.uniform(2, 4)
    if rng.random() < 0.3:
        tiles = [behaviour.name for behaviour in day.shop.site.behaviours if behaviour.trigger.kind == "tap"]
        with suppress(ServiceUnavailable):
            day.shop.tap(str(rng.choice(tiles)) if tiles else None, rng.choice(np.array(site.objects)).name)
        yield 3
    yield max(one.walk_to(clock.t, np.add(one.eyes[:2], [0.5, -2])) for one in group) - clock.t
