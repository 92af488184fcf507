"""What the deciding code answers for one frame."""

from dataclasses import dataclass

from pepper_app.attention.observation import Gaze
from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.geometry import Array
from pepper_app.site.model import Object
from pepper_app.states import State


@dataclass(frozen=True)
class Decision:
    """Where the head should go, and what Pepper believes about its partner."""

    state: State
    head: tuple[float, float]  # yaw and pitch
    speed: float
    target: Object | None = None
    asked: bool = False  # an action asked for this glance, so it answers no look
    unlisted: tuple[float, ...] | None = None  # the place of a glance that has no object
    partner: int | None = None
    gaze: Gaze | None = None  # the partner's, corrected by their personal error
    belief: Array | None = None  # the partner's, numbered as in belief.py
    noticing: bool = False  # the partner's gaze has reached a new object, but has not yet dwelt on it

    def is_news_after(self, before: "Decision") -> bool:
        return (self.state, self.target, self.asked) != (before.state, before.target, before.asked)


IDLE = Decision(State.IDLE, (0, -0.2), THRESHOLDS.fast / 3)
