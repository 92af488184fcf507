"""What the deciding code answers for one frame."""

from dataclasses import dataclass

from pepper_app.attention.observation import Gaze
from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.geometry import Array
from pepper_app.site.model import Object
from pepper_app.states import State


@dataclass(frozen=True)
class Decision:
    """Where the head should go, and what Pepper believes about the people in front of it."""

    state: State
    head: tuple[float, float]  # yaw and pitch
    speed: float
    target: Object | None = None
    asked: bool = False  # this glance was asked for by a behaviour, so it answers no look
    present: tuple[int, ...] = ()  # everyone in this frame, and the partner
    partner: int | None = None
    gaze: Gaze | None = None  # the partner's, corrected by their personal offset
    belief: Array | None = None  # the partner's, numbered as in belief.py
    noticing: bool = False  # the partner's gaze has reached a new object, but has not yet dwelt on it
    attended: Object | None = None  # what the partner's gaze dwells on in this frame
    unlisted: tuple[float, ...] | None = None  # the place of a glance that has no object

    def is_news_after(self, before: "Decision") -> bool:
        return (self.state, self.target, self.asked) != (before.state, before.target, before.asked)


IDLE = Decision(State.IDLE, (0, -0.2), THRESHOLDS.follow_speed)
