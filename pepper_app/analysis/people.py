"""Says who each face is, by where it is. Nobody is recognised."""

import math
from collections.abc import Sequence

from pepper_app.analysis.regions import Region
from pepper_app.vision.face import Face

REMEMBERED_FOR = 10.0  # seconds; someone who turns away has no face to find, but is still there
SAME_PLACE, SAME_SIZE = 1.5, 1.5  # in face widths, and as a ratio


class People:
    """Takes one shot's frames in order. A person outlasts their tracks, which end whenever the face is lost."""

    def __init__(self) -> None:
        self._last_seen: dict[str, tuple[Face, float]] = {}

    def update(self, faces: list[Face], t: float, seats: Sequence[Region]) -> dict[str, Face]:
        """Everyone who is there, by name. Those who are not among `faces` are as they were last seen."""
        seated = {seat.name for seat in seats}
        self._last_seen = {
            name: (face, then)
            for name, (face, then) in self._last_seen.items()
            if name in seated or t - then <= REMEMBERED_FOR
        }
        before = {face.track: name for name, (face, _) in self._last_seen.items()}
        named: dict[str, Face] = {}
        waiting = {face.track: face for face in faces}
        for seat in seats:
            # Someone who leans into another's place stays who they are.
            others = seated - {seat.name}
            inside = [face for face in waiting.values() if seat.holds(face.centre)]
            if inside := [face for face in inside if before.get(face.track) not in others]:
                sitter = min(inside, key=lambda face: before.get(face.track) != seat.name)
                named[seat.name] = waiting.pop(sitter.track)
        for face in sorted(waiting.values(), key=lambda face: face.track not in before):
            name = before.get(face.track) or self._returning(face, named)
            named[name if name and name not in named else f"face {face.track}"] = face
        for name in {before.get(face.track) for face in faces} - {*named, None}:
            del self._last_seen[str(name)]  # their face has been given a better name
        self._last_seen |= {name: (face, t) for name, face in named.items()}
        return {name: face for name, (face, _) in self._last_seen.items()}

    def _returning(self, face: Face, present: dict[str, Face]) -> str | None:
        gaps = {
            name: math.dist(face.centre, last.centre) / last.box[2]
            for name, (last, _) in self._last_seen.items()
            if name not in present and 1 / SAME_SIZE < face.box[2] / last.box[2] < SAME_SIZE
        }
        return min((name for name in gaps if gaps[name] < SAME_PLACE), key=gaps.__getitem__, default=None)
