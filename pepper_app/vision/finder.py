"""Finds the faces in one picture. The detector proposes them, and our own network finds and reads the eyes."""

import logging
import math
from collections.abc import Iterable
from pathlib import Path

from pepper_app.geometry import Array, Intrinsics, length
from pepper_app.vision.crop import View
from pepper_app.vision.detector import Detection, Detector, closer_windows, padded_window, windows
from pepper_app.vision.face import Face, face_size
from pepper_app.vision.gaze import GazeReader
from pepper_app.vision.imported import ImportedOpinion
from pepper_app.vision.irises import IrisOpinion
from pepper_app.vision.manifest import GazeModel
from pepper_app.vision.mesh import FaceMesh
from pepper_app.vision.picture import Picture
from pepper_app.vision.reading import Reading
from pepper_app.vision.region import Region

log = logging.getLogger(__name__)

SURE_DETECTION = 0.5
LIKELY_EYES, PLAINLY_EYES = 2.2, 5  # the network's calibrated logit
BELOW_A_FRINGE_PX = 20
EXACTLY = 0.3  # a lone picture has no next frame in which to finish centring its crop
SAME_FACE = 0.09  # metres across the line of sight


class FaceFinder:
    def __init__(self, models: Path | None = None) -> None:
        self.model = model = GazeModel.load(models)
        self.reader, self.detect, self.mesh = GazeReader(model.path, model.calibration), Detector(), FaceMesh()
        self.second_opinion: ImportedOpinion | IrisOpinion | None = None
        if model.imported:
            self.second_opinion = ImportedOpinion(model.imported)
            log.info("%s: %s", models, model.manifest.get("licence"))
        elif model.irises:
            self.second_opinion = IrisOpinion(model.irises)

    def find(self, picture: Picture) -> list[Face]:
        """Every face whose eyes can be read, the largest first. Nothing carries over from one call to the next."""
        return [self.face(index, picture, reading) for index, reading in enumerate(self.readings(picture))]

    def face(self, track: int, picture: Picture, reading: Reading) -> Face:
        return Face.of(track, self.second_opinion(picture, reading) if self.second_opinion else reading, picture.camera)

    def readings(self, picture: Picture) -> list[Reading]:
        """The same faces, as our network alone reads them."""
        readings = self._add(picture, windows(*picture.size), [])
        if readings:
            sizes = [face_size(reading.centred, picture.camera) for reading in readings]
            readings = self._add(picture, closer_windows(*picture.size, sizes), readings)
        else:
            readings = self._add(picture, [padded_window(*picture.size)], [])
        return sorted(readings, key=lambda reading: length(reading.centred.eyes))

    def _add(self, picture: Picture, regions: Iterable[Region], readings: list[Reading]) -> list[Reading]:
        for detection in self.detections(picture, regions):
            known = any(covers(detection, reading.view.eyes, picture.camera) for reading in readings)
            reading = None if known else self.acquire(picture, detection, EXACTLY)
            if reading and not any(same_face(reading.view.eyes, other.view.eyes) for other in readings):
                readings = [*readings, reading]
        return readings

    def detections(self, picture: Picture, regions: Iterable[Region]) -> list[Detection]:
        """The surest first."""
        found = [detection for region in regions for detection in self.detect(picture.image, region)]
        return sorted(found, key=lambda detection: -detection.score)

    def acquire(self, picture: Picture, detection: Detection, tolerance: float = 0.5) -> Reading | None:
        """Our network must find eyes. The less sure it is, the more the detector or the mesh must vouch for them."""

        def settle(view: View) -> Reading:
            return self.reader.settle(picture.pixels, picture.camera, view, tolerance)

        first = settle(detection.view(picture.camera))
        if first.on_eyes and first.certainty > PLAINLY_EYES:
            return first
        landmarks = self.mesh(picture.image, detection.region)
        if not (landmarks.is_face or detection.score > SURE_DETECTION):
            return None
        # The mesh gives up on masked, bowed heads, but even then its guess is another place to start from.
        tries = [first, settle(landmarks.view(picture.camera))]
        if first.on_eyes:  # it may have caught on a fringe or the brows, which lie above the eyes
            tries.append(settle(first.centred.shifted(0, BELOW_A_FRINGE_PX, 0, 0)))
        least = 0 if landmarks.is_face else LIKELY_EYES
        found = [reading for reading in tries if reading.on_eyes and reading.certainty > least]
        return max(found, key=lambda reading: reading.certainty, default=None)

    def by_the_mesh(self, picture: Picture, region: Region) -> Reading | None:
        landmarks = self.mesh(picture.image, region)
        if not landmarks.is_face:
            return None
        reading = self.reader.settle(picture.pixels, picture.camera, landmarks.view(picture.camera), 0.5)
        return reading if reading.on_eyes else None


def covers(detection: Detection, eyes: Array, camera: Intrinsics) -> bool:
    return bool(abs(camera.project(eyes) - detection.centre).max() < detection.size / 2)


def same_face(a: Array, b: Array) -> bool:
    """Whether two pairs of eyes, in the camera frame, lie on one line of sight."""
    (x, y, z), (u, v, w) = a.tolist(), b.tolist()
    further = max(math.hypot(x, y, z), math.hypot(u, v, w))
    return math.hypot(y * w - z * v, z * u - x * w, x * v - y * u) < SAME_FACE * further
