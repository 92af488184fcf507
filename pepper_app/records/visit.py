"""One person's time in front of Pepper, as the journal stores it."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

# The visitor said that this was the object; Pepper was sure of it; or it was Pepper's best guess.
Certainty = Literal["confirmed", "sure", "guessed"]


@dataclass(frozen=True)
class Look:
    at: datetime
    object: str
    seen_for: float  # a lower bound on its length: Pepper stops seeing a look when it turns to the object
    asked: bool = False
    corrected: bool = False  # Pepper's first choice was another object
    certainty: Certainty = "guessed"
    sku: str | None = None


@dataclass(frozen=True)
class Pitch:
    """A behaviour that was played to the visitor, and either has variants or presented a product."""

    at: datetime
    behaviour: str
    variant: str  # empty for a behaviour that has none
    object: str | None
    sku: str | None
    heard_out: bool  # it was played to its end, with the visitor still there


@dataclass
class Visit:
    at: datetime
    seconds: float = 0  # from the first sight of them to the last
    eye_contact: bool = False
    looks: list[Look] = field(default_factory=list)
    taps: int = 0
    stopped: bool = False  # they stood still, and did not just walk past
    pitches: list[Pitch] = field(default_factory=list)
