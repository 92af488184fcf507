"""What is remembered about one face from frame to frame."""

import math
from dataclasses import replace

import cv2
import numpy as np

from pepper_app.geometry import Array, Transform, length
from pepper_app.vision.crop import View
from pepper_app.vision.face import Face
from pepper_app.vision.imported import ImportedOpinion
from pepper_app.vision.irises import IrisOpinion
from pepper_app.vision.outputs import GAZE
from pepper_app.vision.picture import Picture
from pepper_app.vision.reading import Reading
from pepper_app.vision.survey import Lead

UNCONFIRMED_FOR = 2.6  # then the mesh must vouch for a face that the detector does not see
SPEED_MEMORY, LOOKS_MEMORY, STEADYING = 0.2, 1.0, 0.1  # seconds
STANDING, WALKING = 0.1, 1.4  # metres a second
LONGEST_PREDICTION = 1.0  # seconds
SAME_PERSON = np.array([0.35, 0.25, 0.7])  # metres sideways, up or down, and in distance, which is the least certain
NEXT_FRAME, SAME_CROP = 0.055, 0.72  # within these seconds, two crops of one face correlate better than this
RECENT = 0.25  # seconds
EYES_AND_NOSE = np.s_[9:33, 8:40]
NEW_LOOK = math.radians(8)  # it brings the second opinion forward
STILL_GAZE = math.radians(4)


class Track:
    """Its place is in the world frame, so that it holds while the camera turns."""

    def __init__(self, number: int, reading: Reading, t: float, world_from_camera: Transform) -> None:
        self.id, self.reading, self.view = number, reading, reading.centred.carried(world_from_camera)
        self.seen = self.first_seen = self.looked_for = self._confirmed = t
        self.missed: float | None = None  # since when it has been looked for in vain
        self.face: Face | None = None
        self._confirmed_as, self._looks, self._velocity = reading, _looks(reading), np.zeros(3)
        self._opinion_time, self._opinion_gaze, self._correction = -math.inf, np.zeros(2), np.zeros(2)

    def expected(self, t: float) -> View:
        """Where the face should be by now."""
        elapsed = t - self.seen
        if elapsed > LONGEST_PREDICTION or length(self._velocity) < STANDING:
            return self.view
        return View(self.view.eyes + self._velocity * elapsed, self.view.view_from_camera)

    def lead(self, t: float, view: View) -> Lead:
        then = self._confirmed_as
        overdue = t - self._confirmed >= UNCONFIRMED_FOR
        return Lead(self.id, view, self.reading, t - self.seen < RECENT, then.centred, then.certainty, overdue)

    def gap_to(self, view: View, t: float) -> float:
        """How far a newly found face is from this one. Below 1, they may be the same person."""
        # Someone who has only just been seen may be walking at a speed that is not yet known.
        stride = WALKING * min(t - self.seen, 0.5) * (self.seen - self.first_seen < SPEED_MEMORY)
        offset = view.view_from_camera @ (self.expected(t).eyes - view.eyes)
        return length(offset / (SAME_PERSON + np.array([stride, 0, 0])))

    def likeness(self, reading: Reading) -> float:
        return -float(np.square(_looks(reading) - self._looks).sum())

    def is_another_face(self, reading: Reading, t: float) -> bool:
        """In a video, a jump cut can put someone else just where this face was."""
        return 0 < t - self.seen < NEXT_FRAME and not _are_alike(self.reading.thumbnail, reading.thumbnail)

    def confirm(self, t: float) -> None:
        self._confirmed, self._confirmed_as = t, self.reading

    def move_to(self, reading: Reading, t: float, world_from_camera: Transform) -> None:
        view, elapsed = reading.centred.carried(world_from_camera), t - self.seen
        if elapsed > 0:
            moved, ray = view.eyes - self.view.eyes, view.view_from_camera[2]
            share = -math.expm1(-elapsed / SPEED_MEMORY)
            pace = share / elapsed if elapsed < LONGEST_PREDICTION else 0
            self._velocity = self._velocity * (1 - share) + (moved - ray * moved.dot(ray)) * pace
            cv2.accumulateWeighted(_looks(reading), self._looks, -math.expm1(-elapsed / LOOKS_MEMORY))
        self.reading, self.view, self.seen, self.missed = reading, view, max(t, self.seen), None

    def corrected(self, opinion: ImportedOpinion | IrisOpinion | None, picture: Picture | None) -> Reading:
        """The latest reading with its second opinion. That runs seldom, and what it adds is held in between."""
        if opinion is None:
            return self.reading
        elapsed, gaze = self.seen - self._opinion_time, self.reading.answer[GAZE]
        turned = math.dist(gaze, self._opinion_gaze) > NEW_LOOK
        if picture is None or elapsed < opinion.PERIOD / (4 if turned else 1):
            return replace(self.reading, correction=self._correction)
        fresh = opinion(picture, self.reading)
        # Landmarks jitter, and a still face must give a still ray.
        share = 1 if turned or elapsed > 2 * opinion.PERIOD else 1 / 3
        if fresh.correction is not None:
            self._correction = self._correction + (fresh.correction - self._correction) * share
        self._opinion_time, self._opinion_gaze = self.seen, gaze
        return replace(fresh, correction=self._correction)


def steadied(face: Face, before: Face | None, elapsed: float) -> Face:
    """Smooths the noise on a still gaze, and lets a real movement through at once."""
    if before is None:
        return face
    moved = math.dist(face.gaze.tolist(), before.gaze.tolist()) / STILL_GAZE
    gaze = face.gaze + (before.gaze - face.gaze) * math.exp(-elapsed / STEADYING - moved**2)
    return replace(face, gaze=gaze / length(gaze))


def _are_alike(a: Array, b: Array) -> bool:
    """In the eyes and nose. Only if they differ as they lie is one tried a little off centre."""
    first, second = a[EYES_AND_NOSE].ravel(), b[EYES_AND_NOSE].ravel()
    if cv2.compareHist(first, second, cv2.HISTCMP_CORREL) > SAME_CROP:
        return True
    return bool(cv2.matchTemplate(b[7:35, 6:42], a[EYES_AND_NOSE], cv2.TM_CCOEFF_NORMED).max() > SAME_CROP)


def _looks(reading: Reading) -> Array:
    """A blur of the face. It tells two people apart while they cross, and is forgotten with the track."""
    return cv2.resize(reading.thumbnail, (12, 10), interpolation=cv2.INTER_AREA)
