"""Follows faces from frame to frame.

Our own network centres on each face again in every frame, and the detector only looks for newcomers. Given a `lookout`,
only the foremost face is read here. That thread runs the detector, and reads the others in turn.
"""

import math
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace
from itertools import count

from pepper_app.geometry import IDENTITY, Transform, length
from pepper_app.vision.crop import View
from pepper_app.vision.face import Face
from pepper_app.vision.finder import FaceFinder, same_face
from pepper_app.vision.picture import Picture
from pepper_app.vision.reading import Reading
from pepper_app.vision.refusals import Refusals
from pepper_app.vision.search import Search
from pepper_app.vision.survey import Lead, Sighting, Survey, follow
from pepper_app.vision.track import Track, steadied

# Seconds since a face was first missed: it is looked for where it was, then left to the detector, and then forgotten.
LOOKED_FOR, MISSING_FOR = 0.35, 1.2
LOOKED_FOR_EVERY = 0.09  # a vain search costs as much as eight readings
OUT_OF_VIEW_FOR = 15.0
BYSTANDERS_A_SECOND, BYSTANDERS_AT_ONCE = 10, 4


@dataclass(frozen=True)
class Shot:
    picture: Picture
    t: float
    world_from_camera: Transform


class FaceTracker:
    def __init__(self, finder: FaceFinder, lookout: Executor | None = None) -> None:
        self._finder, self._lookout, self._search = finder, lookout, Search(thorough=lookout is None)
        self._tracks: dict[int, Track] = {}
        self._ids, self._refusals = count(), Refusals()
        self._pending: tuple[Shot, Future[list[Sighting]]] | None = None
        self._next_bystander = -math.inf
        self._in_picture: dict[int, View] = {}
        self._fresh: dict[int, Face] = {}

    def update(
        self, picture: Picture, t: float, world_from_camera: Transform = IDENTITY, partner: int | None = None
    ) -> list[Face]:
        """The faces that have been read since the last call, the largest first. `partner` is the foremost track."""
        shot, self._fresh = Shot(picture, t, world_from_camera), {}
        self._expect(shot)
        wanted = [track for track in self._visible() if _is_wanted(track, t)]
        wanted.sort(key=lambda one: (one.id != partner, one.missed is not None, length(self._in_picture[one.id].eyes)))
        foremost, bystanders = (wanted[:1], wanted[1:]) if self._lookout else (wanted, [])
        self._absorb(follow(self._finder, picture, self._leads(foremost, t)), shot, shot)

        if self._pending and self._pending[1].done():
            (then, answer), self._pending = self._pending, None
            self._absorb(answer.result(), then, shot)
        if not self._pending and (survey := self._next_survey(shot, bystanders)):
            if self._lookout:
                self._pending = shot, self._lookout.submit(survey, self._finder, self._refusals)
            else:
                self._absorb(survey(self._finder, self._refusals), shot, shot)
        return _largest_first(list(self._fresh.values()))

    @property
    def in_view(self) -> list[Face]:
        """Everyone in the picture, as they were last read."""
        return _largest_first([track.face for track in self._found() if track.face])

    def _visible(self) -> list[Track]:
        return [self._tracks[number] for number in self._in_picture]

    def _leads(self, tracks: list[Track], t: float) -> list[Lead]:
        return [track.lead(t, self._in_picture[track.id]) for track in tracks]

    def _expect(self, shot: Shot) -> None:
        """Works out where in this picture each face should be, and forgets those that have gone."""
        camera_from_world, self._in_picture = shot.world_from_camera.inverse(), {}
        for track in list(self._tracks.values()):
            view = track.expected(shot.t).seen_by(camera_from_world)
            if shot.t - track.seen > OUT_OF_VIEW_FOR or (
                track.missed is not None and shot.t - track.missed > MISSING_FOR
            ):
                del self._tracks[track.id]
            elif shot.picture.shows(view.eyes):
                self._in_picture[track.id] = view
            else:
                track.missed = None  # it has an excuse

    def _next_survey(self, shot: Shot, bystanders: list[Track]) -> Survey | None:
        due = min(math.floor(min(shot.t - self._next_bystander, 1) * BYSTANDERS_A_SECOND + 1.001), BYSTANDERS_AT_ONCE)
        turn = sorted(bystanders, key=lambda track: track.seen)[: max(due, 0)]
        found = self._found()
        sweep = self._search.due(shot.picture, shot.t, [track.face.box for track in found if track.face])
        if turn:
            self._next_bystander = shot.t + 1 / BYSTANDERS_A_SECOND
        elif not sweep:
            return None
        known = {track.id: self._in_picture[track.id] for track in found if track not in turn and sweep}
        return Survey(shot.picture, shot.t, self._leads(turn, shot.t), sweep, known)

    def _absorb(self, sightings: list[Sighting], then: Shot, now: Shot) -> None:
        # Decided before any track moves, so that their order does not matter.
        owners = [self._owner(sighting) for sighting in sightings]
        for sighting, track in zip(sightings, owners, strict=True):
            if sighting.reading and sighting.track is None:
                track = self._newcomer(sighting.reading, then)
            elif track and sighting.reading and track.is_another_face(sighting.reading, then.t):
                track = self._start_again(track, sighting.reading, then)
            if track and sighting.reading and (track.seen <= then.t or sighting.confirmed):
                self._take(track, sighting.reading, then, now)
            if track and sighting.confirmed:
                track.confirm(then.t)
            elif sighting.track in self._tracks and not (track and sighting.reading):
                self._miss(self._tracks[sighting.track], then, now)

    def _miss(self, track: Track, then: Shot, now: Shot) -> None:
        track.looked_for = then.t
        if track.missed is None and track.seen < then.t:
            track.missed = now.t
            self._search.hurry()  # someone who sets off briskly outruns the crop

    def _owner(self, sighting: Sighting) -> Track | None:
        """The sighting's own track, unless that has slipped onto a face which looks more like another track's."""
        if sighting.track not in self._tracks:
            return None
        track, reading = self._tracks[sighting.track], sighting.reading
        rivals = self._found_at(reading, track) if reading else []
        if reading is None or not rivals:
            return track
        likest = max([track, *rivals], key=lambda one: (one.missed is None, one.likeness(reading), -one.id))
        return track if likest is track else None

    def _found(self) -> list[Track]:
        return [track for track in self._visible() if track.missed is None]

    def _found_at(self, reading: Reading, besides: Track | None = None) -> list[Track]:
        others = (track for track in self._found() if track is not besides)
        return [track for track in others if same_face(self._in_picture[track.id].eyes, reading.view.eyes)]

    def _newcomer(self, reading: Reading, shot: Shot) -> Track | None:
        """A face that was lost takes its old track back."""
        if self._found_at(reading):
            return None
        view, found = reading.centred.carried(shot.world_from_camera), self._found()
        lost = [track for track in self._tracks.values() if track not in found]
        track = min(lost, key=lambda track: track.gap_to(view, shot.t), default=None)
        if track is None or track.gap_to(view, shot.t) > 1:
            track = Track(next(self._ids), reading, shot.t, shot.world_from_camera)
        return self._tracks.setdefault(track.id, track)

    def _start_again(self, old: Track, reading: Reading, shot: Shot) -> Track:
        self._tracks.pop(old.id, None)
        self._in_picture.pop(old.id, None)
        track = Track(next(self._ids), reading, shot.t, shot.world_from_camera)
        return self._tracks.setdefault(track.id, track)

    def _take(self, track: Track, reading: Reading, then: Shot, now: Shot) -> None:
        elapsed = max(then.t - track.seen, 0)
        track.move_to(reading, then.t, then.world_from_camera)
        reading = track.corrected(self._finder.second_opinion, now.picture if then is now else None)
        if then is not now:  # the camera may have turned since
            reading = replace(
                reading, view=reading.view.seen_by(now.world_from_camera.inverse() @ then.world_from_camera)
            )
        track.face = self._fresh[track.id] = steadied(
            Face.of(track.id, reading, now.picture.camera), track.face, elapsed
        )
        self._in_picture[track.id] = reading.centred


def _is_wanted(track: Track, t: float) -> bool:
    return track.missed is None or (t - track.missed < LOOKED_FOR and t - track.looked_for > LOOKED_FOR_EVERY)


def _largest_first(faces: list[Face]) -> list[Face]:
    return sorted(faces, key=lambda face: -face.box[2])
