"""A site: what is on display around the robot, and how Pepper behaves there. docs/sites.md has the format."""

import re
from dataclasses import asdict, dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from pepper_app.behaviour import Behaviour, BehaviourReader
from pepper_app.body import Joints
from pepper_app.catalogue import Listing, Product, read_catalogue
from pepper_app.errors import UserError
from pepper_app.geometry import Array, Intrinsics, angle_between
from pepper_app.settings import REACH, Setting, inside

SHIPPED = Path(str(files("pepper_app.behaviors")))
EXAMPLES = SHIPPED / "sites"
FORMAT = 1
MOST_OBJECTS, MOST_BEHAVIOURS = 500, 100
ADULT_EYE_HEIGHT = 1.55
LEAST_SEPARATION = np.radians(10)
BEHAVIOURS = ("greeting", "pitch", "show-me", "tour", "suggestion")
OPTIONAL = (
    "format",
    "table",
    "visitor",
    "timing",
    "camera",
    "catalogue",
    "behaviours",
    "language",
    "hours",
    "tablet",
    "follow_unlisted",
)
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
    """In seconds."""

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

    @property
    def positions(self) -> Array:
        return np.array([thing.position for thing in self.objects]).reshape(-1, 3)

    @property
    def visitor_eyes(self) -> Array:
        return np.array([*self.visitor, ADULT_EYE_HEIGHT])

    def find(self, name: str) -> Object | None:
        return next((thing for thing in self.objects if thing.name.casefold() == name.casefold()), None)

    def as_json(self) -> dict[str, Any]:
        """In the shape of a site file."""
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
            "timing": asdict(self.timing),
            "camera": asdict(self.camera),
        }
        return {key: value for key, value in keys.items() if value is not None}

    def warnings(self) -> list[str]:
        """Of each object whose nearest neighbour, as the visitor sees them, is too near to tell apart."""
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


def find_site(source: str | Path) -> Path:
    """A site file, or one of the examples by its name."""
    examples = {path.stem: path for path in sorted(EXAMPLES.glob("*.yaml"))}
    path = Path(source) if Path(source).is_file() else examples.get(str(source))
    if path is None:
        raise UserError(f"There is no site file {source}. Check the path, or name an example: {', '.join(examples)}.")
    return path


def load_site(source: str | Path) -> Site:
    file = Setting.read(find_site(source))
    folder, keys = file.path.parent, file.fields(optional=["objects", *OPTIONAL])
    if "format" in keys and keys["format"].text() != str(FORMAT):
        raise keys["format"].mistake(f"this pepper-app reads format {FORMAT} only. Upgrade it.")
    if not keys.keys() & {"objects", "catalogue"}:
        raise file.mistake("the file has no 'objects'. Add it, or a 'catalogue'.")
    catalogue = read_catalogue(_beside(keys["catalogue"])) if "catalogue" in keys else {}
    objects = _objects(keys["objects"].items("an object") if "objects" in keys else [], catalogue, file)
    products = {
        thing.name: listing.product(folder) if (listing := catalogue.get(key)) else Product(thing.name)
        for key, thing in objects.items()
    }
    beyond_the_objects = round(max([0.9] + [thing.position[0] + 0.45 for thing in objects.values()]), 3), 0.0
    language = keys["language"].text() if "language" in keys else "English"
    texts = keys["tablet"].fields(optional=TABLET_TEXTS) if "tablet" in keys else {}
    return Site(
        tuple(objects.values()),
        keys["table"].fields(["height"])["height"].number(0, 2, "metres") if "table" in keys else None,
        tuple(keys["visitor"].numbers("metres", x=REACH, y=REACH)) if "visitor" in keys else beyond_the_objects,
        Timing(**_numbers(keys.get("timing"), asdict(Timing()), 0.1, 10, "seconds")),
        Intrinsics(**_numbers(keys.get("camera"), asdict(Intrinsics.pepper()), 150, 1500, "pixels at 640x480")),
        products,
        keys["catalogue"].text() if "catalogue" in keys else None,
        tuple(listing.name for listing in catalogue.values()),
        _behaviours(keys.get("behaviours"), BehaviourReader(language[0].upper() + language[1:], set(objects))),
        language[0].upper() + language[1:],
        _hours(keys["hours"]) if "hours" in keys else None,
        TABLET_TEXTS | {name: text.text() for name, text in texts.items()},
        "follow_unlisted" in keys and keys["follow_unlisted"].flag(),
    )


def _beside(setting: Setting) -> Path:
    if path := inside(setting.path.parent, setting.text()):
        return path
    raise setting.mistake(
        f"there is no file '{setting.text()}' in the site's folder. Check the name, or move it there."
    )


def _numbers(section: Setting | None, defaults: dict, lowest: float, highest: float, unit: str) -> dict[str, float]:
    given = section.fields(optional=defaults) if section else {}
    return defaults | {name: value.number(lowest, highest, unit) for name, value in given.items()}


def _objects(entries: list[Setting], catalogue: dict[str, Listing], file: Setting) -> dict[str, Object]:
    """By name, case-folded. A position in the site file overrides one in the catalogue."""
    objects: dict[str, Object] = {}
    upright = Joints()

    def add(name: str, position: list[float], where: Setting) -> None:
        if len(objects) == MOST_OBJECTS:
            raise file.mistake(f"more objects than Pepper can tell apart. Place {MOST_OBJECTS} at most.")
        if name.casefold() in objects:
            raise where.mistake(f"two objects are named '{name}'. Rename one.")
        if not upright.can_see(np.array(position)):
            mend = "Move it further from the robot, nearer its front, or nearer the height of its head."
            raise where.mistake(f"Pepper's head cannot bring '{name}' at {position} into view. {mend}")
        objects[name.casefold()] = Object(name, tuple(position))

    for entry in entries:
        keys = entry.fields(["name", "position"])
        add(keys["name"].text(), keys["position"].numbers("metres", x=REACH, y=REACH, z=(0, 3)), entry)
    for key, listing in catalogue.items():
        if key not in objects and (position := listing.position()):
            add(listing.name, position, Setting.of(listing.name, listing.path, "name", listing.line))
    return objects


def _behaviours(section: Setting | None, reader: BehaviourReader) -> tuple[Behaviour, ...]:
    paths = {name: SHIPPED / f"{name}.yaml" for name in BEHAVIOURS}
    if section:
        entries = section.items("a behaviour")
        if len(entries) > MOST_BEHAVIOURS:
            raise section.mistake(f"too many behaviours. List {MOST_BEHAVIOURS} at most.")
        paths = {entry.text(): paths.get(entry.text().lower()) or _beside(entry) for entry in entries}
    return tuple(reader.read(name, Setting.read(path)) for name, path in paths.items())


def _hours(setting: Setting) -> tuple[int, int]:
    clock = r"([01]?\d|2[0-4])(?:[:.h]([0-5]\d)?)?"
    match = re.fullmatch(rf"{clock} ?(?:-|\N{{EN DASH}}|to) ?{clock}", setting.text())
    if not match:
        raise setting.mistake(f"hours is '{setting.text()}'. Write them on the 24-hour clock, as 09:00-18:30.")
    from_hour, from_minute, to_hour, to_minute = (int(part or 0) for part in match.groups())
    if to_hour < from_hour and ":" not in setting.text():
        raise setting.mistake(f"hours '{setting.text()}' would run overnight. Write the 24-hour clock, as 09:00-17:00.")
    return 60 * from_hour + from_minute, 60 * to_hour + to_minute
