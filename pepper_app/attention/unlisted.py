"""A steady look that meets no listed object, and the place that it rests on."""

import math

import numpy as np

from pepper_app.attention.audience import Person
from pepper_app.attention.belief import ELSEWHERE
from pepper_app.geometry import Array, angle_between, length, point_at_height, unit
from pepper_app.site.model import Site

STEADY_FOR = 1.0  # longer than an object's dwell: nothing but its steadiness says that this look means something
SAME_LOOK = math.radians(10)
REACH = 1.0  # a ray does not say how far its target is, unless it meets the table
FURTHEST_ON_A_TABLE = 2.0


class SteadyLook:
    """Each is answered once, however long it lasts."""

    def __init__(self) -> None:
        self._ray: Array | None = None
        self._since = math.inf
        self._answered = False

    def update(self, t: float, partner: Person | None) -> None:
        if partner is None or (partner.seen == t and partner.belief.leader != ELSEWHERE):
            self._ray, self._since = None, math.inf
        elif partner.seen == t and not partner.gaze.eyes_closed:
            if self._ray is None or angle_between(partner.gaze.ray, self._ray) > SAME_LOOK:
                self._ray, self._since, self._answered = partner.gaze.ray, t, False
            self._ray = unit(0.8 * self._ray + 0.2 * partner.gaze.ray) if t - self._since < STEADY_FOR else self._ray

    def is_waiting(self, t: float, partner: Person | None) -> bool:
        held = partner is not None and partner.belief.held(t, STEADY_FOR) == ELSEWHERE
        return held and t - self._since >= STEADY_FOR and not self._answered

    def answer(self, partner: Person, site: Site) -> tuple[float, ...]:
        assert self._ray is not None
        self._answered, eyes = True, partner.gaze.eyes
        place = None if site.table_height is None else point_at_height(eyes, self._ray, site.table_height)
        if place is None or length(place - eyes) > FURTHEST_ON_A_TABLE:
            place = eyes + REACH * self._ray
        return tuple(np.round(place, 2).tolist())
