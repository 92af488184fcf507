"""Everyone in view, and the partner: the one among them who has the robot's attention."""

from dataclasses import dataclass

from pepper_app.attention.belief import ELSEWHERE, ROBOT, Belief
from pepper_app.attention.observation import Gaze, Observation
from pepper_app.attention.offset import PersonalOffset
from pepper_app.attention.thresholds import Thresholds
from pepper_app.geometry import Array, length
from pepper_app.site.model import Site


@dataclass
class Person:
    id: int  # the number of their first track
    gaze: Gaze  # corrected by their personal offset
    belief: Belief
    seen: float
    interested: float  # when they last looked at the robot or the display
    offset: PersonalOffset


class Audience:
    def __init__(self, site: Site, thresholds: Thresholds) -> None:
        self._objects, self._thresholds = site.positions, thresholds
        self.people: dict[int, Person] = {}
        self.partner: Person | None = None

    def update(self, observation: Observation) -> None:
        t, robot_eyes = observation.t, observation.joints.eyes
        self._recognise_partner(observation.people)
        for gaze in observation.people:
            person = self.people.get(gaze.track) or self._newcomer(gaze, t)
            person.gaze = person.offset.corrected(gaze, robot_eyes)
            person.belief.update(t, person.gaze, observation.joints)
            if person.belief.held(t, 0) == ROBOT and gaze.eye_contact > self._thresholds.offset_least_eye_contact:
                person.offset.learn(gaze, robot_eyes, t - person.seen)
            person.seen = t
            if person.belief.leader != ELSEWHERE:
                person.interested = t
            self.people[gaze.track] = person
        self.people = {
            track: person
            for track, person in self.people.items()
            if person is self.partner or t - person.seen < self._thresholds.forget_after
        }

    def _newcomer(self, gaze: Gaze, t: float) -> Person:
        return Person(gaze.track, gaze, Belief(self._objects, self._thresholds), t, t, PersonalOffset(self._thresholds))

    def _recognise_partner(self, seen: tuple[Gaze, ...]) -> None:
        """When the partner's track breaks, a new face where they stood is taken to be them."""
        if self.partner is None or any(gaze.track == self.partner.gaze.track for gaze in seen):
            return
        place: Array = self.partner.gaze.eyes
        for gaze in seen:
            if gaze.track not in self.people and length(gaze.eyes - place) < self._thresholds.same_place:
                self.people[gaze.track] = self.people.pop(self.partner.gaze.track)
                return

    def nearest(self, t: float, making_eye_contact: bool = False) -> Person | None:
        present = [
            person
            for person in self.people.values()
            if length(person.gaze.eyes[:2]) < self._thresholds.furthest_partner
            and (not making_eye_contact or person.belief.held(t, self._thresholds.eye_contact_hold) == ROBOT)
        ]
        return min(present, key=lambda person: length(person.gaze.eyes[:2]), default=None)
