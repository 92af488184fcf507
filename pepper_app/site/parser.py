"""Reads a site file. docs/sites.md has the format."""

import re
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path

import numpy as np

from pepper_app.errors import UserError
from pepper_app.geometry import Intrinsics
from pepper_app.kinematics import Joints
from pepper_app.site.behaviour import Behaviour
from pepper_app.site.behaviour_parser import BehaviourParser
from pepper_app.site.catalogue import Listing, Product, read_catalogue
from pepper_app.site.model import FORMAT, TABLET_TEXTS, Object, Site, Timing
from pepper_app.site.setting import REACH, Setting, inside
from pepper_app.site.time_zone import read_time_zone

SHIPPED = Path(str(files("pepper_app.behaviors")))

EXAMPLES = SHIPPED / "sites"

MOST_OBJECTS, MOST_BEHAVIOURS = 500, 100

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
    "timezone",
)


def find_site(source: str | Path) -> Path:
    """The path of a site file. `source` may also be the name of a shipped example."""
    examples = {path.stem: path for path in sorted(EXAMPLES.glob("*.yaml"))}
    path = Path(source) if Path(source).is_file() else examples.get(str(source))
    if path is None:
        raise UserError(f"There is no site file {source}. Check the path, or name an example: {', '.join(examples)}.")
    return path


def load_site(source: str | Path) -> Site:
    return parse_site(Setting.read(find_site(source)))


def parse_site(file: Setting) -> Site:
    """Every site goes through here: from a file, from the staff page's editor, or from a recording."""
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
    language = language[0].upper() + language[1:]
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
        _behaviours(keys.get("behaviours"), BehaviourParser(language, set(objects))),
        language,
        _hours(keys["hours"]) if "hours" in keys else None,
        TABLET_TEXTS | {name: text.text() for name, text in texts.items()},
        "follow_unlisted" in keys and keys["follow_unlisted"].flag(),
        timezone=read_time_zone(keys["timezone"]) if "timezone" in keys else None,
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
    """The placed objects, by case-folded name. A position in the site file overrides one in the catalogue."""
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


def _behaviours(section: Setting | None, parser: BehaviourParser) -> tuple[Behaviour, ...]:
    paths = {name: SHIPPED / f"{name}.yaml" for name in BEHAVIOURS}
    if section:
        entries = section.items("a behaviour")
        if len(entries) > MOST_BEHAVIOURS:
            raise section.mistake(f"too many behaviours. List {MOST_BEHAVIOURS} at most.")
        paths = {entry.text(): paths.get(entry.text().lower()) or _beside(entry) for entry in entries}
    return tuple(parser.parse(name, Setting.read(path)) for name, path in paths.items())


def _hours(setting: Setting) -> tuple[int, int]:
    clock = r"([01]?\d|2[0-4])(?:[:.h]([0-5]\d)?)?"
    match = re.fullmatch(rf"{clock} ?(?:-|\N{{EN DASH}}|to) ?{clock}", setting.text())
    if not match:
        raise setting.mistake(f"hours is '{setting.text()}'. Write them on the 24-hour clock, as 09:00-18:30.")
    from_hour, from_minute, to_hour, to_minute = (int(part or 0) for part in match.groups())
    if to_hour < from_hour and ":" not in setting.text():
        raise setting.mistake(f"hours '{setting.text()}' would run overnight. Write the 24-hour clock, as 09:00-17:00.")
    return 60 * from_hour + from_minute, 60 * to_hour + to_minute
