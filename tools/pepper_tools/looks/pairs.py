"""Rendered pairs at a table with three things on it, who follow a random script of joint attention."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pepper_app.analysis.coding import Coding
from pepper_app.analysis.episodes import Episode
from pepper_app.analysis.regions import Region, Regions, corners
from pepper_app.geometry import Array, Intrinsics, Transform, angle_between, rotation, unit
from pepper_app.kinematics import HEAD_FROM_CAMERA
from pepper_app.site.model import Object, Site
from pepper_tools.sim.scene import HEIGHT, WIDTH, Scene
from pepper_tools.sim.visitor import Visitor

FPS, SIZE = 10, (WIDTH, HEIGHT)
PEOPLE = {"adult": 1.22, "child": 1.06}  # the heights of their eyes, seated
TABLE, THING_RADIUS, SEAT_RADIUS = 0.7, 0.07, 0.2
ELSEWHERE, CLEAR_OF_TARGETS = "out_of_frame", math.radians(20)

Cue = tuple[float, str, str]  # when a look begins, whose it is and what it is at


@dataclass(frozen=True)
class Seating:
    """In metres from the table's middle: x is away from the camera."""

    seat: tuple[float, float]  # the other is its mirror image
    turned: float  # degrees from facing the camera
    things: tuple[tuple[float, float], ...]


SEATINGS = {
    "side by side": Seating((0.4, 0.33), 15, ((0, -0.3), (0, 0), (0, 0.3))),
    "at a corner": Seating((0.35, 0.42), 45, ((-0.05, -0.25), (0.1, 0), (-0.05, 0.25))),
    "face to face": Seating((0.1, 0.52), 80, ((-0.15, -0.2), (0.1, 0), (-0.15, 0.2))),
}


class Pair:
    def __init__(self, seating: Seating, seed: int, seconds: float, script: Sequence[Cue] = ()) -> None:
        rng = self._rng = np.random.default_rng(seed)
        middle, sides = np.array([rng.uniform(1.25, 1.45), 0]), rng.permutation([-1, 1])
        self._things = {
            name: np.array([*middle + place + rng.normal(0, 0.02, 2), TABLE + 0.05])
            for name, place in zip(("mug", "apple", "tin"), seating.things, strict=True)
        }
        self._people = {
            name: Visitor(
                middle + np.multiply(seating.seat, [1, side]) + rng.normal(0, 0.04, 2),
                height,
                rng,
                math.pi + side * math.radians(seating.turned),
                child=name == "child",
            )
            for (name, height), side in zip(PEOPLE.items(), sides, strict=True)
        }
        camera_height = rng.uniform(1.0, 1.25)
        down = math.atan2(camera_height - 1, middle[0])
        self._camera = Transform(rotation("y", down) @ HEAD_FROM_CAMERA.rotation, np.array([0, 0, camera_height]))
        self._seconds, self._script = seconds, sorted(cue for cue in script or self._cues(seconds) if cue[0] < seconds)

    def truth(self) -> Coding:
        looks = []
        for person in self._people:
            own = [(t, target) for t, who, target in self._script if who == person]
            own = [cue for cue, before in zip(own, [(0, ""), *own], strict=False) if cue[1] != before[1]]
            for (t, target), (end, _) in zip(own, [*own[1:], (self._seconds, "")], strict=True):
                looks.append(Episode(person, target, t, end, onset_seen=t > 0))
        return Coding("", looks, {name: [(0, self._seconds)] for name in self._people}, list(self._things))

    def regions(self) -> Regions:
        """As someone would draw them."""

        def around(name: str, point: Array, radius: float) -> Region:
            seen, camera = self._camera.inverse()(point), Intrinsics.pepper()
            half = camera.fx * radius / seen[2]
            left, top = camera.project(seen) - half
            return Region(name, corners(left, top, 2 * half, 2 * half))

        things = (around(name, place, THING_RADIUS) for name, place in self._things.items())
        people = (around(name, person.eyes, SEAT_RADIUS) for name, person in self._people.items())
        return Regions(tuple(things), tuple(people), SIZE)

    def frames(self) -> Iterator[tuple[Array, float]]:
        objects = tuple(Object(name, tuple(place)) for name, place in self._things.items())
        scene, cues = Scene(Site(objects, TABLE, visitor=(3, 0)), self._rng), list(self._script)
        scene.visitors = list(self._people.values())
        for t in np.arange(round(self._seconds * FPS)) / FPS:
            while cues and cues[0][0] <= t:
                at, who, target = cues.pop(0)
                self._people[who].look_at(at or -1, self._place(who, target), self._rng.uniform(0.4, 0.8))
            yield scene.photograph(t, self._camera, np.zeros(2)), t

    def _place(self, who: str, target: str) -> Array:
        """A look elsewhere goes anywhere before them that is clear of every target and of the camera."""
        places = self._things | {name: person.eyes for name, person in self._people.items()}
        eyes = places.pop(who)
        while target == ELSEWHERE:
            yaw, rise = self._people[who].heading + self._rng.uniform(-0.9, 0.9), self._rng.uniform(-0.9, 0.4)
            ray = unit(np.array([math.cos(yaw), math.sin(yaw), rise]))
            if (
                angle_between(ray, np.array([*places.values(), self._camera.translation]) - eyes).min()
                > CLEAR_OF_TARGETS
            ):
                return eyes + ray
        return places[target]

    def _cues(self, seconds: float) -> Iterator[Cue]:
        rng, t, last = self._rng, 0.0, ""
        while t < seconds:
            one, other = map(str, rng.permutation(list(self._people)))
            thing, another, *_ = rng.permutation([name for name in self._things if name != last]).tolist()
            opening = [(one, other), (other, one)] if rng.random() < 0.7 else [(one, ELSEWHERE), (other, one)]
            yield from ((t + lag * rng.uniform(0, 0.6) * (t > 0), *cue) for lag, cue in enumerate(opening))
            t += rng.uniform(1.5, 2.5)
            yield t, one, thing
            t += rng.uniform(0.4, 2)
            yield t, other, str(rng.choice([thing, another, ELSEWHERE], p=[0.7, 0.15, 0.15]))
            t += rng.uniform(1, 2)
            if rng.random() < 0.6:
                yield t, one, other
                t += rng.uniform(0.5, 1.2)
                yield t, one, thing
                t += rng.uniform(1, 1.5)
            last = thing
