"""A steady look that meets no listed object, and the place that it rests on."""

import math

import numpy as np

from pepper_app.attention.audience import Person
from pepper_app.attention.belief import ELSEWHERE
from pepper_app.attention.thresholds import Thresholds
from pepper_app.geometry import Array, angle_between, length, point_at_height, unit
from pepper_app.site.model import Site


class SteadyLook:
    """Watches the partner's gaze for such a look. Pepper answers each one once, however long it lasts."""

    def __init__(self, thresholds: Thresholds) -> None:
        self._thresholds = thresholds
        self._ray: Array | None = None
        self._since = math.inf
        self._answered = False

    def update(self, t: float, partner: Person | None) -> None:
        if partner is None or (partner.seen == t and partner.belief.leader != ELSEWHERE):
            self._ray, self._since = None, math.inf
        elif partner.seen == t and not partner.gaze.eyes_closed:
            if self._ray is None or angle_between(partner.gaze.ray, self._ray) > self._thresholds.unlisted_same_look:
                self._ray, self._since, self._answered = partner.gaze.ray, t, False
            if t - self._since < self._thresholds.unlisted_steady_for:
                share = self._thresholds.unlisted_smoothing
                self._ray = unit((1 - share) * self._ray + share * partner.gaze.ray)

    def is_waiting(self, t: float, partner: Person | None) -> bool:
        held = partner is not None and partner.belief.held(t, self._thresholds.unlisted_steady_for) == ELSEWHERE
        return held and t - self._since >= self._thresholds.unlisted_steady_for and not self._answered

    def answer(self, partner: Person, site: Site) -> tuple[float, ...]:
        assert self._ray is not None
        self._answered, eyes = True, partner.gaze.eyes
        place = None if site.table_height is None else point_at_height(eyes, self._ray, site.table_height)
        if place is None or length(place - eyes) > self._thresholds.unlisted_furthest_on_a_table:
            place = eyes + self._thresholds.unlisted_reach * self._ray
        return tuple(np.round(place, 2).tolist())
