"""A site: what is on display around the robot, and how Pepper behaves there. docs/sites.md has the format."""

from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from pepper_app.catalogue.product import Product
from pepper_app.catalogue.reader import Catalogue
from pepper_app.geometry import Array, Intrinsics
from pepper_app.languages import ENGLISH, LANGUAGES
from pepper_app.site.behaviour import Behaviour
from pepper_app.site.hours import Hours
from pepper_app.site.layout import layout_warnings
from pepper_app.site.store import Store
from pepper_app.text import name_key

FORMAT = 3  # each adds keys to the one before, and changes the meaning of none
ADULT_EYE_HEIGHT = 1.55


@dataclass(frozen=True)
class Object:
    name: str
    position: tuple[float, ...]


@dataclass(frozen=True)
class Timing:
    """The durations of joint attention that a site may set, in seconds."""

    dwell: float = 0.3  # a look rests on an object for this long before Pepper turns to it
    glance: float = 2.0
    lost: float = 2.0
    turned_away: float = 5.0


@dataclass(frozen=True)
class Translation:
    """The fields of a `Site` that depend on its language."""

    products: dict[str, Product]
    behaviours: tuple[Behaviour, ...]
    tablet: dict[str, str]


@dataclass(frozen=True)
class Site:
    objects: tuple[Object, ...] = ()
    table_height: float | None = None
    visitor: tuple[float, ...] = (1.3, 0.0)
    timing: Timing = field(default_factory=Timing)
    camera: Intrinsics = field(default_factory=Intrinsics.pepper)  # at 640x480
    products: dict[str, Product] = field(default_factory=dict)  # one for each object, by its name
    catalogue: Catalogue = field(default_factory=Catalogue, compare=False, repr=False)  # on display or not
    behaviours: tuple[Behaviour, ...] = ()
    language: str = "English"
    hours: Hours | None = None
    tablet: dict[str, str] = field(default_factory=lambda: ENGLISH.tablet_texts)
    follow_unlisted: bool = False
    require_eye_contact: bool = False
    timezone: str | None = None  # None is the robot's own
    store: Store = field(default_factory=Store)
    currency: str | None = None
    card: tuple[str, ...] = ()  # the catalogue's further columns that a card shows, by `field_name`
    card_headings: dict[str, str] = field(default_factory=dict)  # of those columns
    columns: dict[str, str] = field(default_factory=dict)  # the meanings that staff gave the catalogue's, by heading
    encoding: str | None = None  # the catalogue's, where it is not Unicode
    translations: dict[str, Translation] = field(default_factory=dict, repr=False)  # by language, its own first
    listen: bool = False
    groups: dict[str, tuple[str, ...]] = field(default_factory=dict)  # as the site file has them; see `Product.group`
    retention_days: int | None = None  # only if the site file names a period. The journal keeps its own
    files: dict[str, str] = field(default_factory=dict)  # the "catalogue" and the "logo", as the site file names them
    behaviour_files: tuple[str, ...] = ()  # as the site file names them
    folder: Path = field(default=Path(), compare=False)
    pictures: dict[str, str] = field(default_factory=dict)  # files that override the catalogue's, by `name_key`
    off_display: tuple[str, ...] = ()  # products that the catalogue places, but staff have removed
    doubts: tuple[str, ...] = field(default=(), compare=False)  # about the files, found while reading them

    @property
    def positions(self) -> Array:
        return np.array([thing.position for thing in self.objects]).reshape(-1, 3)

    @property
    def visitor_eyes(self) -> Array:
        return np.array([*self.visitor, ADULT_EYE_HEIGHT])

    def find(self, name: str) -> Object | None:
        return next((thing for thing in self.objects if name_key(thing.name) == name_key(name)), None)

    @property
    def languages(self) -> tuple[str, ...]:
        """Its own, and then each that the shipped texts or the catalogue's columns are in."""
        return tuple(self.translations) or (self.language,)

    def in_language(self, language: str) -> "Site":
        """The site as a visitor gets it in one of its `languages`. Objects keep their names, which key `products`."""
        if language == self.language or language not in self.translations:
            return self
        return replace(self, language=language, **vars(self.translations[language]))

    def is_closed(self, now: datetime) -> bool:
        return self.hours is not None and self.hours.is_closed(now)

    @property
    def page_language(self) -> str:
        """The code of the language that the shipped texts appear in."""
        language = LANGUAGES[self.language]
        return (language if language.is_translated else ENGLISH).code

    def as_json(self) -> dict[str, Any]:
        """The site, with the keys of a site file."""
        keys = {
            "format": FORMAT,
            "name": self.store.name,
            "objects": [{"name": thing.name, "position": list(thing.position)} for thing in self.objects],
            "table": None if self.table_height is None else {"height": self.table_height},
            "visitor": list(self.visitor),
            **self.files,
            "columns": self.columns or None,
            "encoding": self.encoding,
            "off_display": list(self.off_display) or None,
            "pictures": self.pictures or None,
            "currency": self.currency,
            "card": list(self.card) or None,
            "groups": {name: list(members) for name, members in self.groups.items()} or None,
            "listen": self.listen or None,
            "behaviours": list(self.behaviour_files),
            "language": self.language,
            "hours": self.hours and self.hours.as_json(),
            "colour": self.store.colour,
            "contact": self.store.contact,
            "retention_days": self.retention_days,
            "tablet": self.tablet,
            "follow_unlisted": self.follow_unlisted or None,
            "timezone": self.timezone,
            "require_eye_contact": self.require_eye_contact or None,
            "timing": asdict(self.timing),
            "camera": asdict(self.camera),
        }
        return {key: value for key, value in keys.items() if value is not None}

    def warnings(self) -> list[str]:
        """What is probably a mistake, though the site can be used."""
        names = [thing.name for thing in self.objects]
        groups = [self.products[name].group if name in self.products else "" for name in names]
        return [*self.doubts, *layout_warnings(names, self.positions, self.visitor_eyes, groups)]
