"""One person's time in front of Pepper, as the journal stores it."""

from dataclasses import dataclass, field
from datetime import datetime


@dataclass(frozen=True)
class Look:
    at: datetime
    object: str
    seen_for: float  # a lower bound on its length: Pepper stops seeing a look when it turns to the object
    asked: bool = False
    corrected: bool = False  # Pepper's first choice was another object


@dataclass
class Visit:
    at: datetime
    seconds: float = 0  # from the first sight of them to the last
    eye_contact: bool = False
    looks: list[Look] = field(default_factory=list)
    taps: int = 0
    stopped: bool = False  # they stood still, and did not just walk past
