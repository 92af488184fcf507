"""What the deciding code answers for one frame."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from pepper_app.attention.observation import Gaze
from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.geometry import Array
from pepper_app.site.model import Object
from pepper_app.states import State


class Certainty(StrEnum):
    SURE = auto()
    QUESTION = auto()  # Pepper asks which of two objects was meant
    GUESS = auto()  # doubt remains, and Pepper goes with the likelier
    CONFIRMED = auto()  # the visitor has said so


@dataclass(frozen=True)
class Choice:
    """What Pepper makes of one look. A correction is another choice for the same look."""

    person: int
    began: float  # when the look did, which tells it from this person's other looks
    object: Object
    runner_up: Object | None
    probability: float
    certainty: Certainty
    seen_for: float = field(default=0, compare=False)  # a lower bound on its length, since a glance is blind


@dataclass(frozen=True)
class Presence:
    """Someone whom Pepper remembers, though they may be out of sight."""

    id: int
    seen: float
    has_stood: bool
    seems_alive: bool  # it has moved, or has not been watched for long enough to doubt it
    made_eye_contact: bool
    is_scenery: bool


@dataclass(frozen=True)
class Decision:
    """Where the head should go, and what Pepper believes about the people in front of it."""

    state: State
    head: tuple[float, float]  # yaw and pitch
    speed: float
    target: Object | None = None
    asked: bool = False  # this glance was asked for by a behaviour, so it answers no look
    people: tuple[Presence, ...] = ()
    partner: int | None = None
    gaze: Gaze | None = None  # the partner's, corrected by their personal error
    belief: Array | None = None  # the partner's, numbered as in belief.py
    noticing: bool = False  # the partner's gaze has reached a new object, but has not yet dwelt on it
    attended: Object | None = None  # what the partner's gaze dwells on in this frame
    unlisted: tuple[float, ...] | None = None  # the place of a glance that has no object
    choice: Choice | None = None  # the latest, for as long as its person is remembered
    lingering: int | None = None  # someone who stands near without taking part
    held: int | None = None  # the hypothesis that the partner's gaze dwells on in this frame
    look_began: float | None = None  # the first frame of the partner's present look
    known_looks: int = 0  # how many the partner's personal error has been learned from

    def is_news_after(self, before: "Decision") -> bool:
        return (self.state, self.target, self.asked) != (before.state, before.target, before.asked)


IDLE = Decision(State.IDLE, (0, -0.2), THRESHOLDS.follow_speed)
