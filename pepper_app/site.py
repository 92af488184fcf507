"""A site: what is on display around the robot, and where. docs/sites.md has the format."""

from dataclasses import asdict, dataclass, field
from importlib.resources import files
from pathlib import Path

import numpy as np

from pepper_app.body import Joints
from pepper_app.errors import UserError
from pepper_app.geometry import Array, Intrinsics, angle_between
from pepper_app.settings import Setting

EXAMPLES = Path(str(files("pepper_app.behaviors"))) / "sites"
FORMAT = 1
MOST_OBJECTS = 500
REACH = (-5, 5)
ADULT_EYE_HEIGHT = 1.55
LEAST_SEPARATION = np.radians(10)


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
    speak: bool = True

    @property
    def positions(self) -> Array:
        return np.array([thing.position for thing in self.objects]).reshape(-1, 3)

    @property
    def visitor_eyes(self) -> Array:
        return np.array([*self.visitor, ADULT_EYE_HEIGHT])

    def as_json(self) -> dict[str, object]:
        """In the shape of a site file."""
        table = {} if self.table_height is None else {"table": {"height": self.table_height}}
        rest = {key: value for key, value in asdict(self).items() if key != "table_height"}
        return {"format": FORMAT, **table, **rest}

    def confusable(self) -> list[tuple[str, str, float]]:
        """Each object whose nearest neighbour, as the visitor sees them, is too near to tell apart; and the angle."""
        names = [thing.name for thing in self.objects] + ["Pepper's face", "Pepper's tablet"]
        rays = np.vstack([self.positions, Joints().eyes, Joints().tablet]) - self.visitor_eyes
        angles = angle_between(rays[: len(self.objects), None], rays)
        np.fill_diagonal(angles, np.inf)
        pairs = {(min(pair), max(pair)) for pair in enumerate(angles.argmin(1).tolist())}
        return [(names[a], names[b], float(angles[a, b])) for a, b in sorted(pairs) if angles[a, b] < LEAST_SEPARATION]


def load_site(source: str | Path) -> Site:
    """Reads a site file, or one of the examples by its name."""
    examples = {path.stem: path for path in sorted(EXAMPLES.glob("*.yaml"))}
    path = Path(source) if Path(source).is_file() else examples.get(str(source))
    if path is None:
        raise UserError(f"There is no site file {source}. Check the path, or name an example: {', '.join(examples)}.")
    keys = Setting.read(path).fields(["objects"], ["format", "table", "visitor", "timing", "camera", "speak"])
    if "format" in keys and keys["format"].text() != str(FORMAT):
        raise keys["format"].mistake(f"this pepper-app reads format {FORMAT} only. Upgrade it.")
    objects = _objects(keys["objects"])
    beyond_the_objects = round(max([0.9] + [thing.position[0] + 0.45 for thing in objects]), 3), 0.0
    return Site(
        objects,
        keys["table"].fields(["height"])["height"].number(0, 2, "metres") if "table" in keys else None,
        tuple(keys["visitor"].numbers("metres", x=(0.4, 6), y=REACH)) if "visitor" in keys else beyond_the_objects,
        Timing(**_numbers(keys.get("timing"), asdict(Timing()), 0.1, 10, "seconds")),
        Intrinsics(**_numbers(keys.get("camera"), asdict(Intrinsics.pepper()), 150, 1500, "pixels at 640x480")),
        keys["speak"].flag() if "speak" in keys else True,
    )


def _numbers(section: Setting | None, defaults: dict, lowest: float, highest: float, unit: str) -> dict[str, float]:
    given = section.fields(optional=defaults) if section else {}
    return defaults | {name: value.number(lowest, highest, unit) for name, value in given.items()}


def _objects(section: Setting) -> tuple[Object, ...]:
    entries = section.items("an object")
    if len(entries) > MOST_OBJECTS:
        raise section.mistake(
            f"{len(entries)} objects are more than Pepper can tell apart. List {MOST_OBJECTS} at most."
        )
    objects: dict[str, Object] = {}
    upright = Joints()
    for entry in entries:
        keys = entry.fields(["name", "position"])
        name, position = keys["name"].text(), keys["position"].numbers("metres", x=REACH, y=REACH, z=(0, 3))
        if name.casefold() in objects:
            raise entry.mistake(f"two objects are named '{name}'. Rename one.")
        if not upright.can_see(np.array(position)):
            mend = "Move it further from the robot, nearer its front, or nearer the height of its head."
            raise entry.mistake(f"Pepper's head cannot bring '{name}' at {position} into view. {mend}")
        objects[name.casefold()] = Object(name, tuple(position))
    return tuple(objects.values())
