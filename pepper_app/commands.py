"""What the core asks of each part of the robot, and what the parts report back.

A command says what its part should be doing from now on. So the latest always wins, and none can overtake another.
"""

from dataclasses import dataclass
from typing import ClassVar

Place = tuple[float, ...]  # in the robot frame


@dataclass(frozen=True)
class Wish:
    """Something for one part to do."""

    PART: ClassVar[str]


@dataclass(frozen=True)
class Turn(Wish):
    PART = "head"

    head: tuple[float, float]  # yaw and pitch
    speed: float


@dataclass(frozen=True)
class Glance(Wish):
    """The core makes a `Turn` of it."""

    PART = "head"

    name: str
    place: Place
    watching: bool = False  # the head turns only as far as keeps the partner in view
    speed: float | None = None
    asked: bool = True  # by an action. Otherwise it follows a visitor's answer


@dataclass(frozen=True)
class FaceTheVisitor(Wish):
    PART = "head"


@dataclass(frozen=True)
class Speech(Wish):
    PART = "voice"

    text: str
    language: str


@dataclass(frozen=True)
class Vocabulary(Wish):
    PART = "ears"

    phrases: tuple[str, ...]
    language: str
    is_listening: bool = True  # if not, the phrases are only kept ready


@dataclass(frozen=True)
class Reach(Wish):
    PART = "arm"

    place: Place


@dataclass(frozen=True)
class Colour(Wish):
    PART = "eyes"

    rgb: int


@dataclass(frozen=True)
class Screen(Wish):
    """What the tablet shows: a product's card, a message, or with neither, the welcome screen."""

    PART = "tablet"

    product: str | None = None
    message: str | None = None
    others: tuple[str, ...] = ()  # the card offers them as corrections...
    asking: bool = False  # ...or all are shown as equals
    topic: int | None = None  # which a tap on one of them answers


@dataclass(frozen=True)
class Installed(Wish):
    """A NAOqi behaviour."""

    PART = "installed"

    name: str


@dataclass(frozen=True)
class Message(Wish):
    """An ALMemory event. Unlike other wishes, each one is carried out."""

    PART = "memory"

    key: str
    value: str


@dataclass(frozen=True)
class Marker(Wish):
    PART = "log"

    label: str


@dataclass(frozen=True)
class Command:
    part: str
    number: int  # reports about it carry this
    wish: Wish | None  # None is for the part to rest


@dataclass(frozen=True)
class Started:
    number: int
    t: float
    estimated: bool = False  # NAOqi did not say when the voice began, so `t` is when it was asked to


@dataclass(frozen=True)
class Finished:
    number: int
    failure: str | None = None


@dataclass(frozen=True)
class Recognised:
    number: int
    phrase: str
    confidence: float


@dataclass(frozen=True)
class VoiceDetected:
    number: int


Report = Started | Finished | Recognised | VoiceDetected
