"""Named parts of the picture: things that may be looked at, and the places where known people sit."""

import math
import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from pepper_app.errors import UserError
from pepper_app.geometry import Array
from pepper_app.site.setting import Setting

FORMAT = 1
MOST_AT_ONCE, MOST_CORNERS = 100, 100
PIXELS = (-32_000, 32_000)
SPOTS = 5  # across a region, and down it
TAKEN = re.compile(r"robot|tablet|elsewhere|in_frame|out_of_frame|face \d+")  # the results' own names


@dataclass(frozen=True, eq=False)
class Region:
    name: str
    outline: Array  # its corners, in pixels
    distance: float | None = None  # from the camera
    since: float = 0
    until: float = math.inf

    def holds(self, pixel: Array) -> bool:
        return cv2.pointPolygonTest(self.outline.astype(np.float32), pixel.tolist(), False) >= 0

    @cached_property
    def spots(self) -> Array:
        """Pixels that are spread evenly over it."""
        low, high = self.outline.min(0), self.outline.max(0)
        grid = low + (np.indices((SPOTS, SPOTS)).reshape(2, -1).T + 0.5) / SPOTS * (high - low)
        return np.array([spot for spot in grid if self.holds(spot)] or self.outline)

    def as_json(self) -> dict[str, Any]:
        """With the keys of the file."""
        low, high = self.outline.min(0), self.outline.max(0)
        box = [*low.tolist(), *(high - low).tolist()]
        shape = {"box": box} if np.array_equal(self.outline, corners(*box)) else {"polygon": self.outline.tolist()}
        more = {"distance": self.distance, "from": self.since, "until": self.until}
        return {
            "name": self.name,
            **shape,
            **{key: value for key, value in more.items() if 0 < (value or 0) < math.inf},
        }


@dataclass(frozen=True, eq=False)
class Regions:
    things: tuple[Region, ...] = ()
    people: tuple[Region, ...] = ()
    size: tuple[float, ...] | None = None  # of the picture that they were drawn on

    def sized(self, width: int, height: int) -> "Regions":
        """The same regions, for a picture that may have been scaled since."""
        zoom = width / self.size[0] if self.size else 1
        if self.size and abs(zoom * self.size[1] - height) > 2:
            drawn = "{:g}x{:g}".format(*self.size)
            raise UserError(
                f"The regions were drawn on a {drawn} picture, and this is {width}x{height}. Draw them again."
            )
        things, people = (
            tuple(replace(region, outline=region.outline * zoom) for region in some)
            for some in (self.things, self.people)
        )
        for region in things + people:
            if (region.outline.min(0) > (width, height)).any() or (region.outline.max(0) < 0).any():
                raise UserError(f"The region '{region.name}' is outside a {width}x{height} picture. Check its pixels.")
        return Regions(things, people, (width, height))

    def at(self, t: float) -> "Regions":
        things, people = (
            tuple(region for region in some if region.since <= t < region.until) for some in (self.things, self.people)
        )
        return Regions(things, people, self.size)

    def as_json(self) -> dict[str, Any]:
        things, people = ([region.as_json() for region in some] for some in (self.things, self.people))
        return {"format": FORMAT, "size": self.size, "regions": things, "people": people}


def corners(x: float, y: float, width: float, height: float) -> Array:
    return np.array([[x, y], [x + width, y], [x + width, y + height], [x, y + height]], float)


def read_regions(file: Setting) -> Regions:
    keys = file.fields(optional=["format", "size", "regions", "people"])
    if "format" in keys and keys["format"].text() != str(FORMAT):
        raise keys["format"].mistake("this format is from a later release. Upgrade pepper-app.")
    size = keys["size"].numbers("pixels", width=(1, PIXELS[1]), height=(1, PIXELS[1])) if "size" in keys else None
    things, people = (_in_turn(keys[key]) if key in keys else () for key in ("regions", "people"))
    if both := {region.name.casefold() for region in things} & {region.name.casefold() for region in people}:
        raise keys["people"].mistake(f"'{min(both)}' is both a region and a person. Rename one.")
    return Regions(things, people, tuple(size) if size else None)


def _in_turn(listed: Setting) -> tuple[Region, ...]:
    """A name that comes again is the same thing, which has moved."""
    by_name: dict[str, list[Region]] = {}
    for region, entry in sorted(((_region(one), one) for one in listed.items("a region")), key=lambda x: x[0].since):
        if places := by_name.setdefault(region.name.casefold(), []):
            if places[-1].since == region.since:
                raise entry.mistake(f"'{region.name}' is in two places at once. Rename one, or give it a later `from`.")
            places[-1] = replace(places[-1], until=min(places[-1].until, region.since))
        places.append(replace(region, name=places[0].name) if places else region)
    if len(by_name) > MOST_AT_ONCE:
        raise listed.mistake(f"there are {len(by_name)} names. Give {MOST_AT_ONCE} at most.")
    return tuple(region for places in by_name.values() for region in places)


def _region(entry: Setting) -> Region:
    keys = entry.fields(["name"], ["box", "polygon", "distance", "from", "until"])
    if TAKEN.fullmatch((name := keys["name"].text()).casefold()):
        raise keys["name"].mistake(f"'{name}' has a meaning of its own in the results. Choose another name.")
    if ("box" in keys) == ("polygon" in keys):
        raise entry.mistake(f"'{name}' needs either a box or a polygon. Write box: [x, y, width, height].")
    if "box" in keys:
        outline = corners(*keys["box"].numbers("pixels", x=PIXELS, y=PIXELS, width=(2, 32_000), height=(2, 32_000)))
    else:
        outline = np.array(
            [corner.numbers("pixels", x=PIXELS, y=PIXELS) for corner in keys["polygon"].items("a corner")]
        )
        if not 3 <= len(outline) <= MOST_CORNERS or np.ptp(outline, axis=0).min() < 2:
            raise keys["polygon"].mistake(f"'{name}' is no polygon. Give 3 to {MOST_CORNERS} corners, in pixels.")
    since, until = (keys[key].number(0, 1e7, "seconds") if key in keys else None for key in ("from", "until"))
    if until is not None and until <= (since or 0):
        raise keys["until"].mistake(f"'{name}' ends before it begins. Give an `until` that is after its `from`.")
    distance = keys["distance"].number(0.05, 20, "metres") if "distance" in keys else None
    return Region(name, outline, distance, since or 0, until or math.inf)
