"""What the core says has happened.

An `Announcement` is public: it is printed, logged and served as the JSON that docs/api.md describes. The other kinds
stay inside the application.
"""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum, auto
from typing import Any, ClassVar, Self

from pepper_app.attention.decision import Decision
from pepper_app.commands import Place
from pepper_app.states import State


class Certainty(StrEnum):
    SURE = auto()
    GUESS = auto()  # doubt remains, and Pepper goes with the likeliest
    QUESTION = auto()  # Pepper asks which object was meant
    CONFIRMED = auto()  # the visitor has said so
    WITHDRAWN = auto()  # the visitor has refused all that Pepper offered


@dataclass(frozen=True)
class Event:
    t: float  # seconds since the application started


@dataclass(frozen=True)
class Announcement(Event):
    NAME: ClassVar[str]
    OPTIONAL: ClassVar[tuple[str, ...]] = ()  # fields that the JSON has only if they are set
    FOR_STUDIES: ClassVar[bool] = False  # it comes only while a session of remote control is open
    LOGGED: ClassVar[bool] = True  # the robot's log keeps nothing of what is said, heard or seen

    utc: datetime | None = field(default=None, kw_only=True)  # of `t`; the event log fills it in

    def as_json(self) -> dict[str, Any]:
        utc = {"utc": self.utc.isoformat(timespec="milliseconds")} if self.utc else {}
        own = {key: value for key, value in vars(self).items() if key not in ("t", "utc")}
        own = {key: value for key, value in own.items() if value or key not in self.OPTIONAL}
        return {"t": round(self.t, 3), **utc, "event": self.NAME, **own}


@dataclass(frozen=True)
class StateEntered(Announcement):
    NAME, OPTIONAL = "state", ("place", "asked")

    state: State
    object: str | None
    place: Place | None  # of a glance that has no object
    asked: bool  # an action asked for this glance

    @classmethod
    def of(cls, t: float, decision: Decision) -> Self:
        return cls(
            t, decision.state, decision.target.name if decision.target else None, decision.unlisted, decision.asked
        )


@dataclass(frozen=True)
class ObjectChosen(Announcement):
    """Pepper has made up its mind about a look, or an answer has changed it."""

    NAME = "choice"

    object: str
    runner_up: str | None
    probability: float
    certainty: Certainty
    look_began: float  # a later choice with the same time is about the same look
    person: int | None
    offered: tuple[str, ...]  # the object, and the others that the tablet offers


@dataclass(frozen=True)
class BehaviourProgressed(Announcement):
    NAME, OPTIONAL = "behaviour", ("cause", "variant")

    behaviour: str
    status: str  # "started", "finished", "cancelled" or "skipped a step"
    object: str | None
    cause: str | None = None
    variant: str = ""


@dataclass(frozen=True)
class Said(Announcement):
    """It comes when the words are over, and `t` is when they began."""

    NAME, LOGGED = "said", False

    text: str
    finished: bool


@dataclass(frozen=True)
class Heard(Announcement):
    NAME, LOGGED = "heard", False

    text: str


@dataclass(frozen=True)
class Gestured(Announcement):
    NAME, LOGGED = "gesture", False

    gesture: str
    person: int


@dataclass(frozen=True)
class Shown(Announcement):
    NAME, LOGGED, OPTIONAL = "shown", False, ("message", "others", "asking")

    object: str | None
    message: str | None
    others: tuple[str, ...]
    asking: bool


@dataclass(frozen=True)
class TabletTapped(Announcement):
    NAME, LOGGED = "tap", False

    behaviour: str | None
    object: str | None


@dataclass(frozen=True)
class VisitorLed(Announcement):
    """Pepper drew attention to an object, and saw whether the visitor's gaze followed."""

    NAME = "led"

    object: str | None
    followed: bool


@dataclass(frozen=True)
class FaultFound(Announcement):
    NAME = "fault"

    fault: str
    cause: str


@dataclass(frozen=True)
class FaultCleared(Announcement):
    NAME = "recovered"

    fault: str


@dataclass(frozen=True)
class LookLanded(Announcement):
    """The partner's gaze has come to rest on something new. `t` is the first frame that showed it there."""

    NAME, FOR_STUDIES = "look", True

    person: int
    looks_at: str  # "object", "robot", "tablet" or "elsewhere"
    object: str | None
    probability: float
    earliest: float | None  # the last frame before `t` in which they were read
    point: Place | None  # where the gaze comes to the height of the likeliest object
    known_looks: int


@dataclass(frozen=True)
class LookEnded(LookLanded):
    """Every look gets one, however brief."""

    NAME, LOGGED = "look_ended", False

    until: float


@dataclass(frozen=True)
class FrameRead(Announcement):
    NAME, FOR_STUDIES, LOGGED = "frame", True, False

    head: tuple[float, float]
    people: tuple[dict[str, Any], ...]


@dataclass(frozen=True)
class Onset(Announcement):
    """Pepper has begun to speak or move, whoever asked it to."""

    NAME, OPTIONAL, FOR_STUDIES = "onset", ("estimated",), True

    part: str
    about: str | None  # the words, or what the head turns to
    estimated: bool


@dataclass(frozen=True)
class ControlChanged(Announcement):
    NAME = "control"

    status: str  # "taken", "switched", "given back" or "lost"
    follow: bool  # these three are as all the open sessions leave them
    behaviours: bool
    eye_colours: bool


@dataclass(frozen=True)
class ActionProgressed(Announcement):
    """A script's action has started, at its onset, or has ended."""

    NAME, FOR_STUDIES = "action", True

    number: int
    action: str
    about: str | None
    status: str  # "started", "finished", "cancelled" or "failed"
    cause: str | None = None


@dataclass(frozen=True)
class MarkerAdded(Announcement):
    NAME = "marker"

    label: str


@dataclass(frozen=True)
class KnownLookTaken(Announcement):
    NAME = "calibration"

    object: str
    error_degrees: float  # of this look, before it was learned from


@dataclass(frozen=True)
class DisplayTested(Event):
    result: dict[str, Any]
