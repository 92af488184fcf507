"""A clothed body for a rendered head. It is in metres from the resting eyes: x across, y down and z backwards."""

import copy
from functools import cached_property

import numpy as np

from pepper_app.geometry import Array, Transform
from pepper_tools.render.mesh import Mesh, join, sheet, smoothstep
from pepper_tools.render.person import Person
from pepper_tools.sim.paint import Painted
from pepper_tools.sim.solids import ball, limb

SLANT = 0.4  # a neckline is lower in front than behind
JAW_MM, COLLAR_MM = 98, 146  # down the bank's average neck, along that slant
USUAL_TRUNK = 1.41  # from the collar to the floor, of the adult whose measures are below
# Down from the collar: half the width, half the depth, and how far the middle is forward of the neck.
TORSO = np.array(
    [
        [0.026, 0.110, 0.074, 0.000],
        [0.052, 0.168, 0.084, 0.000],
        [0.090, 0.190, 0.096, 0.004],
        [0.165, 0.164, 0.110, 0.010],
        [0.260, 0.150, 0.106, 0.012],
        [0.370, 0.142, 0.098, 0.012],
        [0.470, 0.165, 0.108, 0.010],
        [0.530, 0.172, 0.112, 0.008],
        [0.535, 0.020, 0.020, 0.008],
    ]
)
# Out from the middle, down from the collar, forward, and the radius.
SLEEVE = np.array(
    [
        [0.120, 0.066, 0.000, 0.020],
        [0.150, 0.085, 0.000, 0.042],
        [0.170, 0.130, 0.000, 0.050],
        [0.190, 0.225, -0.006, 0.046],
        [0.208, 0.335, -0.006, 0.041],
        [0.217, 0.440, 0.025, 0.038],
        [0.220, 0.560, 0.062, 0.029],
        [0.220, 0.563, 0.063, 0.010],
    ]
)
LEG = np.array(
    [
        [0.070, 0.470, 0.008, 0.070],
        [0.080, 0.560, 0.008, 0.088],
        [0.084, 0.720, 0.014, 0.078],
        [0.088, 0.950, 0.018, 0.057],
        [0.090, 1.100, 0.004, 0.055],
        [0.092, 1.355, 0.000, 0.041],
    ]
)
TROUSERS, SHOES = np.array([0.035, 0.05, 0.09]), np.array([0.6, 0.58, 0.55])
FROM_THE_FRONT = (0.3, 0.5, 0.81)


class Body:
    def __init__(self, person: Person, eye_height: float, clothes: Array) -> None:
        self._person, self._clothes = person, clothes
        _, y, z = person.bank.template.T
        down_the_neck = y + SLANT * (z - 90)
        self._neck = np.nonzero(down_the_neck > JAW_MM)[0]
        self._with_the_body = smoothstep(JAW_MM, COLLAR_MM - 6, down_the_neck[self._neck])[:, None]

        ring = person.shape[abs(down_the_neck - COLLAR_MM + 6) < 7]
        centre, radii = (ring.max(0) + ring.min(0)) / 2, (ring.max(0) - ring.min(0)) / 2 * 0.92
        # The bank's heads end in a ragged piece of shoulder, which is drawn in to fit the collar.
        offsets = (person.shape[self._neck] - centre) * [1, 0, 1]
        outside = np.maximum(np.linalg.norm(offsets / radii, axis=1, keepdims=True), 1)
        self._tucked_in = person.shape[self._neck] - offsets * (1 - 1 / outside)

        self._collar, self._collar_radii = centre / 1000, radii / 1000
        tallness = (eye_height - self._collar[1]) / USUAL_TRUNK
        breadth = np.clip(tallness, *((0.7, 0.85) if person.traits.child else (0.93, 1.06)))
        self._scale = np.array([breadth, tallness, -breadth])

    def wearer(self, head_from_body: Transform) -> Person:
        """The person, with a neck that stays in the collar however the head turns."""
        person = self._person
        bent = copy.copy(person)
        bent.shape, bent.sky_seen = person.shape.copy(), person.sky_seen
        held = head_from_body(self._tucked_in / 1000) * 1000
        bent.shape[self._neck] += (held - person.shape[self._neck]) * self._with_the_body
        return bent

    @cached_property
    def painted(self) -> Painted:
        return Painted(join([self.torso(), *self.arms(), *self.legs()]), FROM_THE_FRONT, ambient=0.3)

    def torso(self) -> Mesh:
        turn = np.linspace(0, 2 * np.pi, 25)
        across, back = np.sin(turn), np.cos(turn)

        def neckline(down: float, room: float) -> Array:
            x, z = across * (self._collar_radii[0] + room), back * (self._collar_radii[2] + room)
            return self._collar + np.c_[x, down - SLANT * z, z]

        rows = [neckline(-0.008, -0.004), neckline(-0.008, 0.005), neckline(0.005, 0.009), neckline(0.007, 0.011)]
        for down, half_width, half_depth, forward in TORSO:
            slant = SLANT * back * half_depth * max(1 - down / 0.2, 0)
            rows.append(self._place(np.c_[across * half_width, down - slant, forward - back * half_depth]))
        shades = np.r_[0.3, 0.6, 0.6, np.ones(len(TORSO) + 1)][:, None, None]
        return sheet(np.array(rows), self._clothes * shades)

    def arms(self) -> list[Mesh]:
        skin, arms = self._person.colour, []
        for side in (1, -1):
            hand = ball(self._place([side * 0.217, 0.61, 0.076]), self._size([0.019, 0.072, 0.032]), skin)
            thumb = ball(self._place([side * 0.205, 0.6, 0.1]), self._size([0.011, 0.034, 0.012]), skin)
            arms.append(join([self._limb(SLEEVE, side, self._clothes * 0.9), hand, thumb]))
        return arms

    def legs(self) -> list[Mesh]:
        legs = []
        for side in (1, -1):
            shoe = ball(self._place([side * 0.094, USUAL_TRUNK - 0.036, 0.05]), self._size([0.05, 0.04, 0.125]), SHOES)
            legs.append(join([self._limb(LEG, side, TROUSERS), shoe]))
        return legs

    def _limb(self, rows: Array, side: int, colour: Array) -> Mesh:
        return limb(self._place(rows[:, :3] * [side, 1, 1]), rows[:, 3] * self._scale[0], colour, sides=12)

    def _place(self, measures: Array | list[float]) -> Array:
        return self._collar + self._scale * measures

    def _size(self, measures: list[float]) -> Array:
        return abs(self._scale) * measures
