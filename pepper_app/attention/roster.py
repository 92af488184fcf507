"""Which face is which person. Tracks break and double, so a person is known by where they should be."""

from itertools import count

from pepper_app.attention.aim import is_within
from pepper_app.attention.observation import Gaze, Observation
from pepper_app.attention.person import Person
from pepper_app.attention.stance import across_and_along
from pepper_app.attention.thresholds import Thresholds
from pepper_app.site.model import Site

_NUMBERS = count(1)  # not reused when the deciding code starts afresh, as a visit may still be open


class Roster:
    def __init__(self, site: Site, thresholds: Thresholds) -> None:
        self._site, self._thresholds = site, thresholds
        self.people: list[Person] = []
        self._t = 0.0

    def update(self, now: Observation, keep: Person | None) -> None:
        """`keep` is remembered however long they have been unseen."""
        elapsed, self._t = now.t - self._t, now.t
        tracks = {gaze.track for gaze in now.people}.union(now.in_view)
        for gaze in now.people:
            known = next((person for person in self.people if person.track == gaze.track), None)
            if person := known or self._meet(gaze, now, tracks):
                person.update(now.t, gaze, now.joints)
        for person in self.people:
            if person.track not in tracks and self._should_be_seen(person, now):
                person.missing_for += elapsed
        self.people = [person for person in self.people if person is keep or now.t - person.seen < self._memory(person)]

    def _meet(self, gaze: Gaze, now: Observation, tracks: set[int]) -> Person | None:
        """The person behind a new track. None if it is a second track on a face that has one."""
        thresholds, gaps, read = self._thresholds, {}, {other.track for other in now.people}
        for person in self.people:
            across, along = across_and_along(gaze.eyes, person.eyes)
            # A walker outruns their track, which stays in the picture for a moment.
            if person.track not in (read if person.stance.is_walking else tracks):
                has_left = person.missing_for > thresholds.just_missed
                gaps[person] = person.stance.gap_to(now.t, gaze.eyes, has_left)
            elif across < thresholds.same_face and along < thresholds.distance_jitter:
                return None
        if min(gaps.values(), default=1) < 1:
            return min(gaps, key=gaps.__getitem__)
        self.people.append(Person(next(_NUMBERS), now.t, gaze, now.joints, self._site, thresholds))
        return self.people[-1]

    def _should_be_seen(self, person: Person, now: Observation) -> bool:
        return is_within(now.joints.aim(person.eyes), now.joints.head, self._thresholds.in_picture)

    def _memory(self, person: Person) -> float:
        """For how long they are remembered once they are out of sight."""
        thresholds = self._thresholds
        if person.stance.is_scenery:
            return thresholds.forget_scenery
        if not person.stance.is_standing:
            return thresholds.longest_walk
        return thresholds.forget_missing if person.missing_for > thresholds.surely_gone else thresholds.forget_unseen
