"""Of everyone in front of Pepper, who has its attention and who is asking for it."""

import math
from collections.abc import Callable

from pepper_app.attention.belief import ELSEWHERE, ROBOT, TABLET
from pepper_app.attention.observation import Observation
from pepper_app.attention.person import Person
from pepper_app.attention.roster import Roster
from pepper_app.attention.thresholds import Thresholds
from pepper_app.geometry import Array
from pepper_app.site.model import Site


class Audience:
    def __init__(self, site: Site, thresholds: Thresholds) -> None:
        self._site, self._thresholds = site, thresholds
        self._mark = math.hypot(*site.visitor)  # its distance
        self._roster = Roster(site, thresholds)
        self.partner: Person | None = None
        self._t = 0.0

    @property
    def people(self) -> list[Person]:
        return self._roster.people

    def update(self, now: Observation) -> None:
        self._t = now.t
        self._roster.update(now, keep=self.partner)

    def suitor(self, also: Callable[[Person], bool] = lambda person: True) -> Person | None:
        """Someone who stands and holds eye contact. A longer look at the tablet, which is just below, will do."""

        def turns_to_pepper(person: Person) -> bool:
            reads = person.held(self._t, self._thresholds.browsing_hold) == TABLET and self._may_browse(person)
            return reads or person.holds_eye_contact(self._t)

        return self._nearest(lambda person: person.stance.is_standing and turns_to_pepper(person) and also(person))

    def rival(self, waited: float) -> Person | None:
        """Someone who should take over from a partner whom Pepper has been facing for that long."""
        partner, thresholds = self.partner, self._thresholds
        assert partner
        turn = thresholds.turn_lasts * (2 if partner.dialogue.is_asking else 1) if partner.dialogue.choice else 0

        def may_take_over(person: Person, after: float) -> bool:
            nearer = partner.distance - person.distance
            if nearer < -thresholds.row_depth:
                after = thresholds.back_row_waits
            return nearer > thresholds.row_depth or (waited >= after and not partner.is_turning_to_an_object)

        def is_next(person: Person) -> bool:
            after = math.inf if partner.dialogue.choice else thresholds.only_watching
            return self._is_at_the_display(person) and not person.has_been_partner and may_take_over(person, after)

        return self.browser(lambda person: may_take_over(person, turn)) or self.suitor(is_next)

    def browser(self, also: Callable[[Person], bool] = lambda person: True) -> Person | None:
        """Someone at the display, other than the partner, with a steady look at an object."""

        def browses(person: Person) -> bool:
            if person.made_eye_contact:
                return self._is_at_the_display(person) and person.shows_an_object(self._t, self._site.timing.dwell)
            return self._may_browse(person) and person.shows_an_object(self._t, self._thresholds.browsing_hold)

        return self._nearest(lambda person: browses(person) and also(person))

    def lingerer(self) -> Person | None:
        def lingers(person: Person) -> bool:
            stance = person.stance
            return stance.has_moved and stance.stood_for >= self._thresholds.lingering_after and person.seen == self._t

        return self._nearest(lambda one: self._is_at_the_display(one) and not one.has_been_partner and lingers(one))

    def worth_watching(self) -> Person | None:
        """Someone for whom the search should pause, because they may be about to take part."""

        def may_take_part(person: Person) -> bool:
            leader, is_new = person.belief.leader, person.stance.stood_for < self._thresholds.interesting_for
            return is_new or leader == ROBOT or (leader != ELSEWHERE and self._may_browse(person))

        def is_there(person: Person) -> bool:
            return (
                self._t - person.seen < self._thresholds.longest_gap
                and person.missing_for < self._thresholds.just_missed
            )

        return self._nearest(lambda person: is_there(person) and may_take_part(person))

    def company(self) -> Array | None:
        """What else to keep in view: the mark if the partner is well behind it, or else another who stands there."""
        if self.partner and self.partner.distance > self._mark + self._thresholds.row_depth:
            return self._site.visitor_eyes
        gone = self._thresholds.surely_gone
        other = self._nearest(
            lambda one: self._is_at_the_display(one) and one.stance.is_standing and one.missing_for < gone
        )
        return other.eyes if other else None

    def _may_browse(self, person: Person) -> bool:
        """Whether they can engage Pepper without eye contact."""
        return not self._site.require_eye_contact and self._is_at_the_display(person)

    def _is_at_the_display(self, person: Person) -> bool:
        return person.distance < self._mark + self._thresholds.beyond_the_mark

    def _nearest(self, wanted: Callable[[Person], bool]) -> Person | None:
        others = (person for person in self.people if person is not self.partner and not person.stance.is_scenery)
        near = [person for person in others if person.distance < self._thresholds.furthest_partner and wanted(person)]
        return min(near, key=lambda person: person.distance, default=None)
