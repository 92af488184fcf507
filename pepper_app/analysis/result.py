"""What `analyze` found in one frame. docs/analyze.md describes its JSON."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pepper_app.attention.single_frame import FaceAtSite
from pepper_app.geometry import Array, point_at_height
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
    fps: float | None  # None for a picture
    site: Site | None
    at_site: dict[int, FaceAtSite]  # by track; empty without a site
    scene: Looks | None = None

    @cached_property
    def looks(self) -> Looks:
        """Where each look ends: first the faces', then those of the user's head boxes that hold no face."""
        return self.scene or by_their_rays(self.faces, self.picture)

    def as_json(self) -> dict[str, Any]:
        return {"source": self.source, "frame": self.frame, "faces": [self._describe(*look) for look in self.looks]}

    def __str__(self) -> str:
        where = f"{self.source}, frame {self.frame}" if self.fps else self.source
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
        described |= {
            "track": face.track,
            "gaze_sigma": _rounded(face.gaze_sigma, 4),
            "facing": _rounded(face.facing, 4),
            "roll": round(face.roll, 4),
            "eyes_closed": face.eyes_closed,
        }
        if self.site is None:
            return described
        placed, height = self.at_site[face.track], self.site.table_height
        point = None if height is None else point_at_height(placed.gaze.eyes, placed.gaze.ray, height)
        return described | {
            "target": placed.target,
            "target_probability": round(placed.likeliest[1], 4),
            "table_point_m": _rounded(point, 3),
        }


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
    target = f" ({face['target']})" if face.get("target") else ""
    return f"{math.hypot(*face['eyes_m']):.1f} m away, {looks}{at}{target}"
