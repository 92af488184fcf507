"""Keeps an edited video's shots apart, because after a cut another person can be just where the last one was."""

from collections.abc import Sequence
from dataclasses import replace

import cv2

from pepper_app.analysis.people import People
from pepper_app.analysis.regions import Region
from pepper_app.geometry import Array
from pepper_app.vision.face import Face
from pepper_app.vision.finder import FaceFinder
from pepper_app.vision.picture import Picture
from pepper_app.vision.tracker import FaceTracker

THUMBNAIL = (48, 32)
LEAST_CUT = 15  # the mean change of a pixel's level, out of 255
SUDDEN = 3  # times the change just before. A pan changes much too, but in every frame
CHANGE_FADES = 0.7  # with each frame, so that a pan stays a pan over repeated frames


class ShotTracker:
    """Tracks faces within each shot. No track's number is used again in a later one."""

    def __init__(self, finder: FaceFinder) -> None:
        self._finder, self._tracker = finder, FaceTracker(finder)
        self._thumbnail: Array | None = None
        self._change = 0.0
        self._first_track = self._tracks = 0
        self._people = People()

    def update(self, picture: Picture, t: float, seats: Sequence[Region]) -> tuple[list[Face], dict[str, Face]]:
        """The faces in this frame, and everyone who is there."""
        if self._is_cut(picture):
            self._tracker, self._people, self._first_track = FaceTracker(self._finder), People(), self._tracks
        faces = self._tracker.update(picture, t)
        if self._first_track:
            faces = [replace(face, track=self._first_track + face.track) for face in faces]
        self._tracks = max([self._tracks, *(face.track + 1 for face in faces)])
        return faces, self._people.update(faces, t, seats)

    def _is_cut(self, picture: Picture) -> bool:
        before, self._thumbnail = self._thumbnail, cv2.resize(picture.image, THUMBNAIL)
        change = 0 if before is None else cv2.norm(before, self._thumbnail, cv2.NORM_L1) / before.size
        usual, self._change = self._change, max(change, CHANGE_FADES * self._change)
        return change > max(LEAST_CUT, SUDDEN * usual)
