"""Everyone in view, and the one among them who has the robot's attention."""

from dataclasses import dataclass, field

from pepper_app.attention.belief import ELSEWHERE, ROBOT, Belief
from pepper_app.attention.observation import Gaze, Observation
from pepper_app.attention.offset import PersonalOffset
from pepper_app.geometry import Array, length
from pepper_app.site.model import Site

EYE_CONTACT_HOLD = 0.35
LEAST_EYE_CONTACT = 0.1  # to learn an offset from; a look at the tablet must not teach one
FURTHEST_PARTNER = 3.5
SAME_PLACE = 0.35
FORGET_AFTER = 1.0


@dataclass
class Person:
    id: int  # their first track
    gaze: Gaze  # less their personal offset
    belief: Belief
    seen: float
    interested: float  # when they last looked at the robot or the display
    offset: PersonalOffset = field(default_factory=PersonalOffset)


class Audience:
    def __init__(self, site: Site) -> None:
        self._objects = site.positions
        self.people: dict[int, Person] = {}
        self.partner: Person | None = None

    def update(self, observation: Observation) -> None:
        t, robot_eyes = observation.t, observation.joints.eyes
        self._recognise_partner(observation.people)
        for gaze in observation.people:
            person = self.people.get(gaze.track) or Person(gaze.track, gaze, Belief(self._objects), t, t)
            person.gaze = person.offset.corrected(gaze, robot_eyes)
            person.belief.update(t, person.gaze, observation.joints)
            if person.belief.held(t, 0) == ROBOT and gaze.eye_contact > LEAST_EYE_CONTACT:
                person.offset.learn(gaze, robot_eyes, t - person.seen)
            person.seen = t
            if person.belief.leader != ELSEWHERE:
                person.interested = t
            self.people[gaze.track] = person
        self.people = {
            track: person
            for track, person in self.people.items()
            if person is self.partner or t - person.seen < FORGET_AFTER
        }

    def _recognise_partner(self, seen: tuple[Gaze, ...]) -> None:
        """A partner whose track broke is the new face where they stood, and never someone already known."""
        if self.partner is None or any(gaze.track == self.partner.gaze.track for gaze in seen):
            return
        place: Array = self.partner.gaze.eyes
        for gaze in seen:
            if gaze.track not in self.people and length(gaze.eyes - place) < SAME_PLACE:
                self.people[gaze.track] = self.people.pop(self.partner.gaze.track)
                return

    def nearest(self, t: float, making_eye_contact: bool = False) -> Person | None:
        present = [
            person
            for person in self.people.values()
            if length(person.gaze.eyes[:2]) < FURTHEST_PARTNER
            and (not making_eye_contact or person.belief.held(t, EYE_CONTACT_HOLD) == ROBOT)
        ]
        return min(present, key=lambda person: length(person.gaze.eyes[:2]), default=None)
