"""A steady look that meets no listed object, and the place that it rests on."""

import numpy as np

from pepper_app.attention.belief import ELSEWHERE
from pepper_app.attention.person import Person
from pepper_app.attention.thresholds import Thresholds
from pepper_app.geometry import Array, length, point_at_height
from pepper_app.site.model import Site


class SteadyLook:
    """Watches the partner's gaze for such a look. Pepper answers each one once, however long it lasts."""

    def __init__(self, site: Site, thresholds: Thresholds) -> None:
        self._site, self._thresholds = site, thresholds
        self._answered: Array | None = None  # its ray, until the partner looks somewhere else

    def is_waiting(self, t: float, partner: Person | None) -> bool:
        if partner is None or not self._site.follow_unlisted:
            self._answered = None
            return False
        if (
            self._answered is not None
            and length(partner.look.gaze.ray - self._answered) > self._thresholds.unlisted_same_look
        ):
            self._answered = None
        return self._answered is None and partner.held(t, self._thresholds.unlisted_steady_for) == ELSEWHERE

    def answer(self, partner: Person) -> tuple[float, ...]:
        self._answered, gaze, height = partner.look.gaze.ray, partner.belief.corrected, self._site.table_height
        place = None if height is None else point_at_height(gaze.eyes, gaze.ray, height)
        if place is None or length(place - gaze.eyes) > self._thresholds.unlisted_furthest_on_a_table:
            place = gaze.eyes + self._thresholds.unlisted_reach * gaze.ray
        return tuple(np.round(place, 2).tolist())
