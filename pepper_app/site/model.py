"""A site: what is on display around the robot, and how Pepper behaves there. docs/sites.md has the format."""

from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from pepper_app.geometry import Array, Intrinsics, angle_between
from pepper_app.kinematics import Joints
from pepper_app.site.behaviour import Behaviour
from pepper_app.site.catalogue import Product

FORMAT = 1
ADULT_EYE_HEIGHT = 1.55
LEAST_SEPARATION = np.radians(10)
TABLET_TEXTS = {
    "title": "Hello!",
    "welcome": "Look at me, then at anything on display, and I will tell you about it.",
    "notice": "My camera works out where you are looking. It keeps no pictures and recognises nobody.",
    "back": "Back",
}


@dataclass(frozen=True)
class Object:
    name: str
    position: tuple[float, ...]


@dataclass(frozen=True)
class Timing:
    """The durations of joint attention that a site may set, in seconds."""

    dwell: float = 0.3  # an object leads the belief for this long before Pepper turns to it
    glance: float = 2.0
    lost: float = 2.0
    turned_away: float = 5.0


@dataclass(frozen=True)
class Site:
    objects: tuple[Object, ...] = ()
    table_height: float | None = None
    visitor: tuple[float, ...] = (1.3, 0.0)
    timing: Timing = field(default_factory=Timing)
    camera: Intrinsics = field(default_factory=Intrinsics.pepper)  # at 640x480
    products: dict[str, Product] = field(default_factory=dict)  # one for each object, by its name
    catalogue_file: str | None = None
    catalogue: tuple[str, ...] = ()  # every product's name, on display or not
    behaviours: tuple[Behaviour, ...] = ()
    language: str = "English"
    hours: tuple[int, int] | None = None  # minutes after midnight
    tablet: dict[str, str] = field(default_factory=TABLET_TEXTS.copy)
    follow_unlisted: bool = False
    timezone: str | None = None  # None is the robot's own

    @property
    def positions(self) -> Array:
        return np.array([thing.position for thing in self.objects]).reshape(-1, 3)

    @property
    def visitor_eyes(self) -> Array:
        return np.array([*self.visitor, ADULT_EYE_HEIGHT])

    def find(self, name: str) -> Object | None:
        return next((thing for thing in self.objects if thing.name.casefold() == name.casefold()), None)

    def as_json(self) -> dict[str, Any]:
        """The site, with the keys of a site file."""
        keys = {
            "format": FORMAT,
            "objects": [{"name": thing.name, "position": list(thing.position)} for thing in self.objects],
            "table": None if self.table_height is None else {"height": self.table_height},
            "visitor": list(self.visitor),
            "catalogue": self.catalogue_file,
            "behaviours": [behaviour.name for behaviour in self.behaviours],
            "language": self.language,
            "hours": self.hours and "-".join(f"{minutes // 60:02}:{minutes % 60:02}" for minutes in self.hours),
            "tablet": self.tablet,
            "follow_unlisted": self.follow_unlisted or None,
            "timezone": self.timezone,
            "timing": asdict(self.timing),
            "camera": asdict(self.camera),
        }
        return {key: value for key, value in keys.items() if value is not None}

    def warnings(self) -> list[str]:
        """A warning for each object that, as the visitor sees it, is too near its neighbour to tell them apart."""
        names = [thing.name for thing in self.objects] + ["Pepper's face", "Pepper's tablet"]
        rays = np.vstack([self.positions, Joints().eyes, Joints().tablet]) - self.visitor_eyes
        angles = angle_between(rays[: len(self.objects), None], rays)
        np.fill_diagonal(angles, np.inf)
        pairs = sorted({(min(pair), max(pair)) for pair in enumerate(angles.argmin(1).tolist())})
        return [
            f"{names[a]} and {names[b]} are {np.degrees(angles[a, b]):.0f}° apart for a visitor, too close to tell "
            f"apart. Space them {np.degrees(LEAST_SEPARATION):.0f}° or more, sideways if you can."
            for a, b in pairs
            if angles[a, b] < LEAST_SEPARATION
        ]
