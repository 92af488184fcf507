"""One person's time in front of Pepper, as the journal stores it."""

from dataclasses import dataclass, field
from datetime import datetime


@dataclass
class Visit:
    at: datetime
    seconds: float = 0
    eye_contact: bool = False
    looks: list[tuple[str, float]] = field(default_factory=list)  # the object, and seconds of dwell
    taps: int = 0
