"""All that is known about one person in front of Pepper."""

from pepper_app.attention.belief import ELSEWHERE, ROBOT, Belief, PersonalError
from pepper_app.attention.gestures import Gesture, Gestures
from pepper_app.attention.look import Look, RunningMean, apart
from pepper_app.attention.observation import Gaze
from pepper_app.attention.stance import Stance
from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.geometry import Array, length
from pepper_app.kinematics import Joints
from pepper_app.site.model import Site


class Person:
    def __init__(self, number: int, t: float, gaze: Gaze, joints: Joints, site: Site) -> None:
        self.id, self.track, self.came = number, gaze.track, t
        self.stance, self.error, self.mean = Stance(t, gaze.eyes), PersonalError(), RunningMean(t, gaze)
        self._gestures, self._objects, self._dwell = Gestures(), site.positions, site.timing.dwell
        belief = self.error.weigh(gaze, self._objects, joints)
        self.look = self._before = Look(t, None, belief, belief, t)  # the second is the last one that dwelt
        self.gesture: Gesture | None = None  # made in their latest reading
        self.interested = t  # when they last looked at the robot or the display
        self.missing_for = 0.0  # seconds in which their place has been in the picture without them
        self.has_stood = self.made_eye_contact = self.has_been_partner = self.has_been_answered = False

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
    def is_turning_to_an_object(self) -> bool:
        look = self.look
        return look.target >= 0 and not (look.answered or self.missing_for or look.has_lasted(THRESHOLDS.longest_gap))

    def read(self, t: float, gaze: Gaze, joints: Joints) -> None:
        self.track, self.missing_for, before = gaze.track, 0, self.seen
        self.stance.update(t, gaze, joints)
        self.has_stood |= self.stance.is_standing
        self.gesture = None if gaze.facing is None else self._gestures.add(t, gaze.facing, gaze.eyes)
        if not self.mean.add(t, gaze):
            return
        belief = self.error.weigh(self.mean.gaze, self._objects, joints)
        if not self.look.goes_on_as(belief):
            belief = self._begin_a_look(t, belief, joints, before)
        self.look.extend(t, belief)
        if belief.leader != ELSEWHERE:
            self.interested = t
        self.made_eye_contact |= self.look.held(t, THRESHOLDS.moment) == ROBOT

    def shows_an_object(self, t: float, seconds: float) -> bool:
        """Whether they stand, and have held a new look at one for that long. A doubtful look gets more frames."""
        look = self.look
        seconds = seconds if look.belief.probabilities.max() >= THRESHOLDS.likely else max(seconds, THRESHOLDS.patience)
        held = look.held(t, seconds)
        return held is not None and held >= 0 and self.stance.is_standing and not look.answered

    def use(self, site: Site, joints: Joints) -> None:
        """The objects have changed, and the person and their error have not."""
        self._objects, self._dwell, self._before = site.positions, site.timing.dwell, self.look
        self.error.forget_answers()
        self.look.belief = self.look.anchor = self.error.weigh(self.mean.gaze, self._objects, joints)

    def _begin_a_look(self, t: float, belief: Belief, joints: Joints, last_seen: float) -> Belief:
        ended = self.look
        if apart(ended.belief.gaze, belief.gaze) > 2:
            self.stance.note_life()
        if ended.has_lasted(self._dwell):
            self._before = ended
            if ended.target != ELSEWHERE and not ended.answered:
                self.error.learn(ended.belief)
                belief = self.error.weigh(belief.gaze, self._objects, joints)
        elif ended.target != ROBOT and self._before.goes_on_as(belief):  # it was only noise
            self.look = self._before
            return belief
        since = self.mean.since if self.mean.since > ended.until else t
        self.look = Look(since, ended.until if since < t else last_seen, belief, belief, since)
        return belief
