"""Each kind of thing that can happen in the application. event_log.py takes them to their readers.

An `Announcement` is public: it is printed, logged and served as the JSON that docs/api.md describes. The other kinds
stay inside the application.
"""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, ClassVar, Literal, Self

from pepper_app.attention.decision import Certainty, Choice, Decision
from pepper_app.records.visit import Visit
from pepper_app.shop.snapshot import Snapshot
from pepper_app.site.model import Site
from pepper_app.states import State

BehaviourStatus = Literal["started", "finished", "cancelled", "skipped a step"]
ActionStatus = Literal["started", "finished", "cancelled", "failed"]


@dataclass(frozen=True)
class Announcement:
    NAME: ClassVar[str]

    t: float  # seconds since the application started
    utc: datetime | None = field(default=None, kw_only=True)  # of `t`; the event log fills it in

    def as_json(self) -> dict[str, Any]:
        utc = {"utc": self.utc.isoformat(timespec="milliseconds")} if self.utc else {}
        return {"t": round(self.t, 3), **utc, "event": self.NAME, **self._fields()}

    def _fields(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("t", "utc")}


@dataclass(frozen=True)
class StateEntered(Announcement):
    NAME = "state"

    state: State
    object: str | None
    place: tuple[float, ...] | None  # of a glance that has no object
    asked: bool  # a behaviour asked for this glance

    @classmethod
    def of(cls, t: float, decision: Decision) -> Self:
        name = decision.target.name if decision.target else None
        return cls(t, decision.state, name, decision.unlisted, decision.asked)

    def _fields(self) -> dict[str, Any]:
        optional = {"place": self.place, "asked": self.asked}
        return {"state": self.state.value, "object": self.object} | {
            key: value for key, value in optional.items() if value
        }


@dataclass(frozen=True)
class ObjectChosen(Announcement):
    """Pepper has made up its mind about a look, or changed it."""

    NAME = "choice"

    object: str
    runner_up: str | None
    probability: float
    certainty: Certainty
    look_began: float  # a later choice with the same time is about the same look

    @classmethod
    def of(cls, t: float, choice: Choice) -> Self:
        runner_up = choice.runner_up.name if choice.runner_up else None
        return cls(
            t, choice.object.name, runner_up, round(choice.probability, 3), choice.certainty, round(choice.began, 2)
        )


@dataclass(frozen=True)
class BehaviourProgressed(Announcement):
    NAME = "behaviour"

    behaviour: str
    status: BehaviourStatus
    object: str | None
    cause: str | None = None  # why a step was skipped

    def _fields(self) -> dict[str, Any]:
        fields = {"behaviour": self.behaviour, "status": self.status, "object": self.object}
        return fields | {"cause": self.cause} if self.cause else fields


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

    NAME = "look"

    person: int
    looks_at: str  # "object", "robot", "tablet" or "elsewhere"
    object: str | None
    probability: float
    earliest: float | None  # the last frame before `t` in which they were read
    point: tuple[float, ...] | None  # where the gaze comes to the height of the likeliest object
    known_looks: int


@dataclass(frozen=True)
class Onset(Announcement):
    """Pepper has begun to speak or move, whoever asked it to."""

    NAME = "onset"

    part: Literal["voice", "head", "arm"]
    about: str | None = None  # the words, or what the head turns to
    estimated: bool = False  # NAOqi did not say when the voice began, so `t` is when it was asked to

    def _fields(self) -> dict[str, Any]:
        return {"part": self.part, "about": self.about} | ({"estimated": True} if self.estimated else {})


@dataclass(frozen=True)
class ActionProgressed(Announcement):
    """A script's action has started, at its onset, or has ended."""

    NAME = "action"

    number: int
    action: str
    about: str | None
    status: ActionStatus
    cause: str | None = None


@dataclass(frozen=True)
class MarkerAdded(Announcement):
    NAME = "marker"

    label: str


@dataclass(frozen=True)
class KnownLookTaken(Announcement):
    """One look of a calibration."""

    NAME = "calibration"

    object: str
    error_degrees: float  # of this look, before it was learned from


@dataclass(frozen=True)
class SiteLoaded:
    """This site is now in use: at the start, and after each change."""

    site: Site


@dataclass(frozen=True)
class Tapped:
    """A visitor tapped a tile or a product on the tablet."""

    tile: str | None
    product: str | None


@dataclass(frozen=True)
class UnlistedPlaceFollowed:
    place: tuple[float, ...]


@dataclass(frozen=True)
class VisitEnded:
    visit: Visit


# A `Snapshot` is published for every frame.
Event = Announcement | Snapshot | SiteLoaded | Tapped | UnlistedPlaceFollowed | VisitEnded
