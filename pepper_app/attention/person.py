"""All that is known about one person in front of Pepper."""

import math

import numpy as np

from pepper_app.attention.belief import ELSEWHERE, ROBOT, TABLET, Belief, PersonalError
from pepper_app.attention.decision import Presence
from pepper_app.attention.dialogue import Dialogue
from pepper_app.attention.fixation import Fixation
from pepper_app.attention.observation import Gaze
from pepper_app.attention.stance import Stance
from pepper_app.attention.thresholds import Thresholds
from pepper_app.geometry import Array, length
from pepper_app.kinematics import Joints
from pepper_app.site.model import Site


class Person:
    def __init__(self, number: int, t: float, gaze: Gaze, joints: Joints, site: Site, thresholds: Thresholds) -> None:
        self.id, self.track = number, gaze.track
        self._objects, self._dwell, self._thresholds = site.positions, site.timing.dwell, thresholds
        self.stance, self.look = Stance(t, gaze.eyes, thresholds), Fixation(t, gaze, thresholds)
        self._error = PersonalError(thresholds)
        self.dialogue = Dialogue(number, self.look, self._error, site, thresholds)
        self.belief: Belief = self._error.weigh(gaze, self._objects, joints)
        self.interested = t  # when they last looked at the robot or the display
        self.missing_for = 0.0  # seconds in which their place has been in the picture without them
        self.side = math.copysign(1, gaze.eyes[1])  # of Pepper, where they were first seen: 1 is its left
        self.faced_for = 0.0  # as the partner, in all
        self.has_stood = self.made_eye_contact = self.has_been_partner = False
        self.known_looks = 0
        self._dwelt = -math.inf  # the start of the latest look that lasted
        self._at_pepper = -math.inf  # the start of the latest that rested on Pepper's face or tablet

    @property
    def eyes(self) -> Array:
        return self.stance.eyes

    @property
    def seen(self) -> float:
        return self.stance.seen

    @property
    def distance(self) -> float:
        return length(self.eyes[:2])

    @property
    def presence(self) -> Presence:
        stance = self.stance
        return Presence(
            self.id, self.seen, self.has_stood, stance.seems_alive, self.made_eye_contact, stance.is_scenery
        )

    @property
    def is_turning_to_an_object(self) -> bool:
        """Whether their gaze has just reached an object, with a look that Pepper has not answered."""
        is_fresh = self.seen - self.look.since < 2 * max(self._thresholds.patience, self._dwell)
        return is_fresh and not self.missing_for and self.belief.leader >= 0 and self.dialogue.is_new(self.belief)

    def update(self, t: float, gaze: Gaze, joints: Joints) -> None:
        self.track, self.missing_for, since = gaze.track, 0, self.look.since
        self.stance.update(t, gaze, joints)
        self.has_stood |= self.stance.is_standing
        self.look.add(t, gaze)
        if self.look.since != since:
            self._end_look(has_lasted=since == self._dwelt)
        elif self.look.until != t:
            return
        self.belief = self._error.weigh(self.look.gaze, self._objects, joints)
        if self.belief.leader != ELSEWHERE:
            self.interested = t
        if self.look.has_lasted(t, self._dwell):
            self._dwelt = self.look.since
            self.dialogue.watch(self.belief)
        if self.held(t, self._thresholds.patience) in (ROBOT, TABLET):
            self._at_pepper = self.look.since
        self.made_eye_contact |= self.holds_eye_contact(t)

    def held(self, t: float, seconds: float) -> int | None:
        """The hypothesis that their look has rested on for that long, or None if even its kind is in doubt."""
        leader, probabilities, thresholds = self.belief.leader, self.belief.probabilities, self._thresholds
        kind = np.s_[:ROBOT] if leader >= 0 else np.s_[ELSEWHERE:] if leader == ELSEWHERE else np.s_[ROBOT:ELSEWHERE]
        # A long look at the tablet wavers. One waver towards the table behind it must not be enough for a glance.
        least = thresholds.change_of_mind if leader >= 0 and self._at_pepper == self.look.since else thresholds.sure
        return leader if self.look.has_lasted(t, seconds) and probabilities[kind].sum() >= least else None

    def holds_eye_contact(self, t: float) -> bool:
        return self.held(t, self._thresholds.eye_contact_hold) == ROBOT

    def shows_an_object(self, t: float, seconds: float) -> bool:
        """Whether they stand, and have held a look for that long which Pepper is ready to answer."""
        held = self.held(t, seconds)
        return held is not None and held >= 0 and self.stance.is_standing and self.dialogue.is_due(t, self.belief)

    def looks_at(self, point: Array, joints: Joints) -> None:
        """Learns their error from the present look, which is known to be at that point."""
        self._error.learn_at(point, self.look.gaze, self._objects, joints)
        self.known_looks += 1

    def _end_look(self, has_lasted: bool) -> None:
        """`belief` is still about the look that has ended. One that Pepper answered has been learned from already."""
        if has_lasted and self.belief.leader != ELSEWHERE and self.dialogue.is_new(self.belief):
            self._error.learn(self.belief)
        if length(self.belief.gaze.ray - self.look.gaze.ray) > 2 * self._thresholds.same_look:
            self.stance.note_life()
