"""Which face is which person. Tracks break and double, so a person is known by where they should be."""

from itertools import count

from pepper_app.attention.observation import Gaze, Observation
from pepper_app.attention.person import Person
from pepper_app.attention.stance import is_same_place
from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.kinematics import is_within
from pepper_app.site.model import Site


class Roster:
    """Everyone whom Pepper remembers, though they may be out of sight. A visit lasts for as long as that."""

    def __init__(self) -> None:
        self.people: list[Person] = []
        self._numbers, self._t = count(1), 0.0

    def update(self, now: Observation, site: Site) -> None:
        elapsed, self._t = min(now.t - self._t, THRESHOLDS.patience), now.t  # one frame never proves an absence
        tracks = {gaze.track for gaze in now.people}.union(now.in_view)
        for gaze in now.people:
            known = next((person for person in self.people if person.track == gaze.track), None)
            if (person := known or self._meet(gaze, now, tracks, site)) and now.t >= person.seen:
                person.read(now.t, gaze, now.joints)
        for person in self.people:
            should_be_seen = is_within(now.joints.aim(person.eyes), now.joints.head, THRESHOLDS.in_picture)
            if should_be_seen and person.track not in tracks:
                person.missing_for += elapsed
        self.forget(now.t)

    def forget(self, t: float) -> None:
        self.people = [person for person in self.people if t - person.seen < _memory(person)]

    def _meet(self, gaze: Gaze, now: Observation, tracks: set[int], site: Site) -> Person | None:
        """The person behind a new track. None if it is a second track on a face that has one."""
        gaps, read = {}, {other.track for other in now.people}
        for person in self.people:
            # A walker outruns their track, which stays in the picture for a moment.
            if person.track not in (read if person.stance.is_walking else tracks):
                gaps[person] = person.stance.gap_to(now.t, gaze.eyes, has_left=person.missing_for > THRESHOLDS.moment)
            elif is_same_place(gaze.eyes, person.eyes):
                return None
        if min(gaps.values(), default=1) < 1:
            return min(gaps, key=gaps.__getitem__)
        self.people.append(Person(next(self._numbers), now.t, gaze, now.joints, site))
        return self.people[-1]


def _memory(person: Person) -> float:
    """For how long they are remembered once they are out of sight."""
    if person.stance.is_scenery and not person.stance.has_moved:
        return THRESHOLDS.forget_scenery
    if not person.stance.is_standing:
        return 2 * THRESHOLDS.longest_gap
    return THRESHOLDS.forget_missing if person.missing_for > THRESHOLDS.patience else THRESHOLDS.forget_unseen
