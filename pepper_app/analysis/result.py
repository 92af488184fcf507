"""What `analyze` found in one frame. docs/analyze.md describes its JSON."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from pepper_app.analysis.regions import Regions
from pepper_app.analysis.targets import chances, gaze_angles
from pepper_app.attention.single_frame import FaceAtSite
from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.geometry import Array, length, point_at_height
from pepper_app.site.model import Site
from pepper_app.vision.face import Face
from pepper_app.vision.head import Head
from pepper_app.vision.look_end import LookEnd, Looks, by_their_rays
from pepper_app.vision.picture import Picture


@dataclass(frozen=True)
class Result:
    source: str
    frame: int
    picture: Picture
    faces: list[Face]  # the largest first
    t: float | None  # the frame's own time, in seconds; None for a picture
    site: Site | None
    at_site: dict[int, FaceAtSite]  # by track; empty without a site
    people: dict[str, Face] = field(default_factory=dict)  # by name, with those whose faces have just been lost
    regions: Regions | None = None  # as they are in this frame
    scene: Looks | None = None

    @cached_property
    def names(self) -> dict[int, str]:
        """Who each track is."""
        return {face.track: name for name, face in self.people.items()}

    @property
    def things(self) -> list[str]:
        objects = [thing.name for thing in self.site.objects] if self.site else []
        return objects + [region.name for region in (self.regions.things if self.regions else ())]

    @cached_property
    def chances(self) -> dict[int, dict[str, float]]:
        """For each track, how likely it is to look at each thing, at each other person and at the robot."""
        return {face.track: self._chances(face) for face in self.faces}

    def _chances(self, face: Face) -> dict[str, float]:
        """What the site or the camera does not account for is shared between the regions and the people."""
        known = dict(self.at_site[face.track].probabilities) if self.site else {"robot": face.eye_contact}
        left = known.pop("elsewhere", 1 - face.eye_contact)
        others = {name: other for name, other in self.people.items() if other.track != face.track}
        in_view = chances(face, self.picture.camera, self.regions.things if self.regions else (), others)
        return known | {name: known.get(name, 0) + left * chance for name, chance in in_view.items()}

    @cached_property
    def looks(self) -> Looks:
        """Where each look ends: first the faces', then those of the user's head boxes that hold no face."""
        looks = self.scene or by_their_rays(self.faces, self.picture)
        if self.regions is None:
            return looks
        return [(head, self._on_its_target(head.face, where) if head.face else where) for head, where in looks]

    def likeliest(self, face: Face) -> tuple[str, float]:
        named = self.chances[face.track]
        return max([*named.items(), ("elsewhere", max(1 - sum(named.values()), 0))], key=lambda entry: entry[1])

    def _on_its_target(self, face: Face, where: LookEnd) -> LookEnd:
        """A look at a region or at a person ends in the picture, however long its ray alone would make it."""
        places = {region.name: region.spots.mean(0) for region in (self.regions.things if self.regions else ())}
        places |= {name: other.centre for name, other in self.people.items()}
        name, probability = self.likeliest(face)
        if name not in places or probability < 0.5:
            return where
        return replace(where, looking="in_frame", in_frame=max(where.in_frame, probability), point=places[name])

    def as_json(self) -> dict[str, Any]:
        time = {} if self.t is None else {"t": round(self.t, 6)}
        faces = [self._describe(*look) for look in self.looks]
        return {"source": self.source, "frame": self.frame, **time, "faces": faces}

    def __str__(self) -> str:
        where = self.source if self.t is None else f"{self.source}, frame {self.frame} at {self.t:.2f} s"
        return f"{where}: {'; '.join(map(_in_words, self.as_json()['faces'])) or 'no face'}"

    def _describe(self, head: Head, where: LookEnd) -> dict[str, Any]:
        face = head.face
        described = {
            "box": [round(value) for value in (face or head).box.tolist()],
            "eyes_m": face and _rounded(face.eyes_m, 4),
            "gaze": face and _rounded(face.gaze, 6),
            "eye_contact": round(face.eye_contact, 5) if face else 0.0,
            "looking": where.looking,
            "in_frame": round(where.in_frame, 6),
            "point": _rounded(where.point, 1),
        }
        if face is None:
            return described
        yaw, pitch = gaze_angles(face)
        described |= {
            "track": face.track,
            "yaw": round(yaw, 4),
            "pitch": round(pitch, 4),
            "gaze_sigma": _rounded(face.gaze_sigma, 4),
            "facing": _rounded(face.facing, 4),
            "roll": round(face.roll, 4),
            "eyes_closed": face.eyes_closed,
        }
        if self.regions:
            name, probability = self.likeliest(face)
            described |= {
                "person": self.names[face.track],
                "looks_at": name,
                "looks_at_probability": round(probability, 4),
            }
        if self.site is None:
            return described
        placed = self.at_site[face.track]
        return described | {
            "target": placed.target,
            "target_probability": round(placed.likeliest[1], 4),
            "candidates": [{"name": name, "probability": round(chance, 4)} for name, chance in placed.candidates],
            "table_point_m": _rounded(_table_point(placed, self.site), 3),
        }


def _table_point(placed: FaceAtSite, site: Site) -> Array | None:
    """A flat ray meets the table's plane far beyond any table, and metres away for each degree of error."""
    eyes = placed.gaze.eyes
    point = None if site.table_height is None else point_at_height(eyes, placed.gaze.ray, site.table_height)
    return None if point is None or length(point - eyes) > THRESHOLDS.unlisted_furthest_on_a_table else point


def _rounded(vector: Array | None, digits: int) -> list[float] | None:
    return None if vector is None else [round(value, digits) for value in vector.tolist()]


def _in_words(face: dict[str, Any]) -> str:
    at = ", at pixel {:.0f}, {:.0f}".format(*face["point"]) if face["looking"] == "in_frame" else ""
    if face["gaze"] is None:
        return f"a head that looks {'into' if at else 'out of'} the picture{at}"
    x, y, _ = face["gaze"]
    way = " and ".join(name for name, amount in (("left", -x), ("right", x), ("up", -y), ("down", y)) if amount > 0.15)
    aside = f"looks {way} in the picture" if way else "looks past the camera"
    looks = "makes eye contact" if face["looking"] == "robot" else aside
    target = f" ({name})" if (name := face.get("looks_at") or face.get("target")) else ""
    return f"{math.hypot(*face['eyes_m']):.1f} m away, {looks}{at}{target}"
