"""Everyone in front of Pepper: which face is which person, and who is asking for its attention."""

import math
from collections.abc import Callable
from itertools import count

import numpy as np

from pepper_app.attention.belief import ELSEWHERE, ROBOT, TABLET
from pepper_app.attention.observation import Gaze, Observation
from pepper_app.attention.person import Person
from pepper_app.attention.stance import across_and_along
from pepper_app.attention.thresholds import Thresholds
from pepper_app.geometry import Array
from pepper_app.site.model import Site

_NUMBERS = count(1)  # not reused when the deciding code starts afresh, as a visit may still be open


class Audience:
    def __init__(self, site: Site, thresholds: Thresholds) -> None:
        self._site, self._thresholds = site, thresholds
        self._mark = math.hypot(*site.visitor)  # its distance
        self.people: list[Person] = []
        self.partner: Person | None = None
        self._t = 0.0

    def update(self, now: Observation) -> None:
        elapsed, self._t = now.t - self._t, now.t
        tracks = {gaze.track for gaze in now.people}.union(now.in_view)
        for gaze in now.people:
            if person := next((one for one in self.people if one.track == gaze.track), None) or self._meet(
                gaze, now, tracks
            ):
                person.update(now.t, gaze, now.joints)
        for person in self.people:
            if person.track not in tracks and self._should_be_seen(person, now):
                person.missing_for += elapsed
        self.people = [person for person in self.people if person is self.partner or self._is_remembered(person)]

    def suitor(self, also: Callable[[Person], bool] = lambda person: True) -> Person | None:
        """Someone who stands and holds eye contact. A longer look at the tablet, which is just below, will do."""

        def turns_to_pepper(person: Person) -> bool:
            reads = (
                not self._site.require_eye_contact and person.held(self._t, self._thresholds.browsing_hold) == TABLET
            )
            return person.holds_eye_contact(self._t) or (reads and self._is_at_the_display(person))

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
                return person.shows_an_object(self._t, self._site.timing.dwell)
            return not self._site.require_eye_contact and person.shows_an_object(
                self._t, self._thresholds.browsing_hold
            )

        return self._nearest(lambda person: self._is_at_the_display(person) and browses(person) and also(person))

    def lingerer(self) -> Person | None:
        def lingers(person: Person) -> bool:
            stance = person.stance
            return stance.has_moved and stance.stood_for >= self._thresholds.lingering_after and person.seen == self._t

        return self._nearest(lambda one: self._is_at_the_display(one) and not one.has_been_partner and lingers(one))

    def worth_watching(self) -> Person | None:
        """Someone for whom the search should pause, because they may be about to take part."""

        def may_take_part(person: Person) -> bool:
            leader, is_new = person.belief.leader, person.stance.stood_for < self._thresholds.interesting_for
            browses = leader != ELSEWHERE and self._is_at_the_display(person) and not self._site.require_eye_contact
            return is_new or browses or leader == ROBOT

        def is_there(person: Person) -> bool:
            return self._t - person.seen < self._thresholds.longest_gap and person.missing_for < 0.5

        return self._nearest(lambda person: is_there(person) and may_take_part(person))

    def company(self) -> Array | None:
        """What else to keep in view: the mark if the partner is well behind it, or else another who stands there."""
        if self.partner and self.partner.distance > self._mark + self._thresholds.row_depth:
            return self._site.visitor_eyes
        other = self._nearest(
            lambda one: self._is_at_the_display(one) and one.stance.is_standing and one.missing_for < 1
        )
        return other.eyes if other else None

    def _is_at_the_display(self, person: Person) -> bool:
        return person.distance < self._mark + self._thresholds.beyond_the_mark

    def _nearest(self, wanted: Callable[[Person], bool]) -> Person | None:
        others = (person for person in self.people if person is not self.partner and not person.stance.is_scenery)
        near = [person for person in others if person.distance < self._thresholds.furthest_partner and wanted(person)]
        return min(near, key=lambda person: person.distance, default=None)

    def _meet(self, gaze: Gaze, now: Observation, tracks: set[int]) -> Person | None:
        """The person behind a new track. None if it is a second track on a face that has one."""
        for person in self.people:
            across, along = across_and_along(gaze.eyes, person.eyes)
            if (
                person.track in tracks
                and across < self._thresholds.same_face
                and along < self._thresholds.distance_jitter
            ):
                return None
        gaps = {
            person: person.stance.gap_to(now.t, gaze.eyes, has_left=person.missing_for > 0)
            for person in self.people
            if person.track not in tracks
        }
        if min(gaps.values(), default=1) < 1:
            return min(gaps, key=gaps.__getitem__)
        self.people.append(Person(next(_NUMBERS), now.t, gaze, now.joints, self._site, self._thresholds))
        return self.people[-1]

    def _should_be_seen(self, person: Person, now: Observation) -> bool:
        return bool(
            (abs(np.subtract(now.joints.aim(person.eyes), now.joints.head)) < self._thresholds.in_picture).all()
        )

    def _is_remembered(self, person: Person) -> bool:
        thresholds, unseen = self._thresholds, self._t - person.seen
        if person.stance.is_scenery:
            return unseen < thresholds.forget_scenery
        if person.stance.is_standing:
            return unseen < (thresholds.forget_missing if person.missing_for > 1 else thresholds.forget_unseen)
        return unseen < thresholds.longest_walk
