"""Follows faces from frame to frame.

Our own network re-centres each face on every frame. The detector only looks for newcomers, a few times a second, and
the second opinion runs more seldom still: what it adds to the gaze is held in between.
"""

import math
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from pepper_app.geometry import IDENTITY, Array, Transform, angle_between, length, unit
from pepper_app.vision.crop import View
from pepper_app.vision.detector import Detection
from pepper_app.vision.face import Face, face_region
from pepper_app.vision.finder import SURE_DETECTION, FaceFinder, covers, same_face
from pepper_app.vision.outputs import FACE, GAZE
from pepper_app.vision.picture import Picture
from pepper_app.vision.reading import Reading
from pepper_app.vision.search import Search

UNCONFIRMED_FOR = 2.0  # then the mesh must vouch for a face that the detector does not see
NEW_LOOK = math.radians(8)  # it brings the second opinion forward
MISSING_FOR = 1.0
RECOVERED_FOR = 0.35
OUT_OF_VIEW_FOR = 15.0
SAME_PERSON = 0.3  # metres across the line of sight
LARGEST_ZOOM = 0.18  # more means that the crop has caught on something else
LARGEST_TWIST = math.radians(15)
LARGEST_DOUBT = 5  # the fall in the logit of "this is a face", as when the crop has caught on hair
EYES_AGREE, SIZES_AGREE = 0.15, 0.3  # with the detector's, as shares of its box
STILL_GAZE = math.radians(4)
STEADYING = 0.1  # seconds


@dataclass
class Track:
    id: int
    view: View  # in the world frame, so that it holds while the camera turns
    seen: float
    confirmed: float
    expected: float  # when it was last seen, or last had an excuse not to be
    reading: Reading
    confirmed_as: Reading
    checked: float = -math.inf  # by the second opinion
    checked_gaze: Array = field(default_factory=lambda: np.zeros(2))
    face: Face | None = None

    def confirm(self, t: float, reading: Reading) -> None:
        self.confirmed, self.confirmed_as = t, reading


class FaceTracker:
    def __init__(self, finder: FaceFinder, background: Executor | None = None) -> None:
        self._finder, self._search = finder, Search(finder.detect, background)
        self._tracks: list[Track] = []
        self._ids = count()
        self._t = -math.inf

    def update(self, picture: Picture, t: float, world_from_camera: Transform = IDENTITY) -> list[Face]:
        """The faces in this frame, the largest first."""
        camera_from_world = world_from_camera.inverse()
        readings: dict[int, Reading] = {}
        for track in self._tracks:
            view = track.view.moved(camera_from_world)
            if not picture.shows(view.eyes):
                track.expected = t
            elif (reading := self._follow(track, view, picture, t)) and self._is_new(reading, readings):
                readings[track.id] = reading
            elif track.seen == self._t:
                self._search.hurry()  # someone walking briskly outruns the crop

        for detection in self._search.detections(picture, t, nobody_in_view=not readings):
            self._take_up(detection, picture, t, readings, world_from_camera)

        for track in self._tracks:
            if reading := readings.get(track.id):
                track.reading = reading = self._corrected(track, reading, picture, t)
                face = Face.of(track.id, reading, picture.camera)
                track.face = _steadied(face, track.face, t - track.seen)
                track.view, track.seen, track.expected = reading.centred.moved(world_from_camera), t, t
        self._tracks = [k for k in self._tracks if t - k.expected < MISSING_FOR and t - k.seen < OUT_OF_VIEW_FOR]
        self._t = t
        faces = [track.face for track in self._tracks if track.face and track.seen == t]
        return sorted(faces, key=lambda face: -face.box[2])

    def _follow(self, track: Track, view: View, picture: Picture, t: float) -> Reading | None:
        if self._t - track.expected > RECOVERED_FOR and track.seen != self._t:
            return None  # left to the detector
        camera = picture.camera
        reading = self._finder.reader.settle(picture.pixels, camera, view)

        def fits(found: Reading) -> bool:
            as_sure = found.is_face and track.confirmed_as.answer[FACE] - found.answer[FACE] < LARGEST_DOUBT
            return as_sure and found.off_centre < 2 and abs(view.shift_to(found.centred)[2]) < LARGEST_ZOOM

        if fits(reading) and t - track.confirmed < UNCONFIRMED_FOR and not _has_wandered(reading, track.confirmed_as):
            return reading
        recovered = self._finder.acquire(picture, face_region(view, track.reading.facing, camera), detected=False)
        if not (recovered and fits(recovered)):
            return None
        track.confirm(t, recovered)
        return recovered

    def _corrected(self, track: Track, reading: Reading, picture: Picture, t: float) -> Reading:
        opinion, held = self._finder.second_opinion, track.reading.correction
        turned = math.dist(reading.answer[GAZE], track.checked_gaze) > NEW_LOOK
        if t - track.checked < opinion.PERIOD / (4 if turned else 1):
            return replace(reading, correction=held)
        fresh = opinion(picture, reading)
        # Landmarks jitter, and a still face must give a still ray.
        share = 1 if turned or t - track.checked > 2 * opinion.PERIOD else 1 / 3
        track.checked, track.checked_gaze = t, reading.answer[GAZE]
        return replace(fresh, correction=held + (fresh.correction - held) * share)

    @staticmethod
    def _is_new(reading: Reading, readings: dict[int, Reading]) -> bool:
        return not any(same_face(reading, other) for other in readings.values())

    def _take_up(
        self,
        detection: Detection,
        picture: Picture,
        t: float,
        readings: dict[int, Reading],
        world_from_camera: Transform,
    ) -> None:
        sure = detection.score > SURE_DETECTION
        for track in self._tracks:
            if track.id in readings and covers(detection, readings[track.id].view.eyes, picture.camera):
                if _agrees(detection, readings[track.id], picture):
                    track.confirm(t, readings[track.id])
                elif reading := self._finder.acquire(picture, detection.region, sure):
                    track.confirm(t, reading)
                    readings[track.id] = reading
                return
        reading = self._finder.acquire(picture, detection.region, sure)
        if reading is None or not self._is_new(reading, readings):
            return
        view = reading.centred.moved(world_from_camera)

        def gap(track: Track) -> float:
            # Distance is the least certain part of a face's place.
            offset = view.view_from_camera @ (track.view.eyes - view.eyes)
            return length(offset * [1, 1, 0.5])

        known = min((track for track in self._tracks if track.id not in readings), key=gap, default=None)
        if known is None or gap(known) > SAME_PERSON:
            known = Track(next(self._ids), view, t, t, t, reading, reading)
            self._tracks.append(known)
        known.confirm(t, reading)
        readings[known.id] = reading


def _has_wandered(reading: Reading, confirmed: Reading) -> bool:
    """On a small face in profile, a crop that follows only itself can twist or swell a little with each frame."""
    now, then = reading.centred, confirmed.centred
    zoom = math.log(length(now.eyes) / length(then.eyes))
    return abs(zoom) > LARGEST_ZOOM or now.view_from_camera[1] @ then.view_from_camera[1] < math.cos(LARGEST_TWIST)


def _agrees(detection: Detection, reading: Reading, picture: Picture) -> bool:
    face = Face.of(0, reading, picture.camera)
    apart = length(picture.camera.project(face.eyes_m) - detection.eyes.mean(0)) / detection.size
    return apart < EYES_AGREE and abs(math.log(face.box[2] / detection.size)) < SIZES_AGREE


def _steadied(face: Face, before: Face | None, elapsed: float) -> Face:
    """Smooths the noise on a still gaze, and lets a real movement through at once."""
    if before is None:
        return face
    moved = float(angle_between(face.gaze, before.gaze)) / STILL_GAZE
    kept = math.exp(-elapsed / STEADYING - moved**2)
    return replace(face, gaze=unit(np.add(face.gaze * (1 - kept), before.gaze * kept)))
