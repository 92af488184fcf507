"""Finds the faces in one picture: detector, then mesh, then our own network and a second opinion."""

import logging
from pathlib import Path

import numpy as np

from pepper_app.geometry import Array, Intrinsics, length
from pepper_app.vision.detector import Detection, Detector, padded_window, windows
from pepper_app.vision.face import Face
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
EXACTLY = 0.1  # a lone picture has no next frame to finish centring its crop
SAME_FACE = 0.08  # metres across the line of sight


class FaceFinder:
    def __init__(self, models: Path | None = None) -> None:
        self.model = model = GazeModel.load(models)
        self.reader, self.detect, self.mesh = GazeReader(model.path, model.calibration), Detector(), FaceMesh()
        self.second_opinion = ImportedOpinion(model.imported) if model.imported else IrisOpinion(model.irises)
        if model.imported:
            log.info("%s: %s", models, model.manifest.get("licence"))

    def find(self, picture: Picture) -> list[Face]:
        """Every face, the largest first. Nothing carries over from one call to the next."""
        return [self.face(index, picture, reading) for index, reading in enumerate(self.readings(picture))]

    def face(self, track: int, picture: Picture, reading: Reading) -> Face:
        return Face.of(track, self.second_opinion(picture, reading), picture.camera)

    def readings(self, picture: Picture) -> list[Reading]:
        """The same, before the second opinion."""
        readings: list[Reading] = []

        def search(regions: list[Region]) -> None:
            found = [detection for window in regions for detection in self.detect(picture.image, window)]
            for detection in sorted(found, key=lambda detection: -detection.score):
                known = any(covers(detection, reading.view.eyes, picture.camera) for reading in readings)
                sure = detection.score > SURE_DETECTION
                reading = None if known else self.acquire(picture, detection.region, sure, EXACTLY)
                if reading and not any(same_face(reading, other) for other in readings):
                    readings.append(reading)

        search(windows(*picture.size))
        if not readings:
            search([padded_window(*picture.size)])
        return sorted(readings, key=lambda reading: length(reading.centred.eyes))

    def acquire(self, picture: Picture, region: Region, detected: bool, tolerance: float = 0.5) -> Reading | None:
        """Two of the three networks must agree on a face: the mesh alone gives up on masked, bowed heads."""
        landmarks = self.mesh(picture.image, region)
        if not (detected or landmarks.is_face):
            return None
        view = landmarks.view(picture.camera)
        reading = self.reader.settle(picture.pixels, picture.camera, view, tolerance)
        if reading.is_face and reading.centred.eyes[2] > 0:
            return reading
        return self.reader.read(picture.pixels, picture.camera, view) if detected and landmarks.is_face else None


def covers(detection: Detection, eyes: Array, camera: Intrinsics) -> bool:
    return bool(abs(camera.project(eyes) - detection.centre).max() < detection.size / 2)


def same_face(a: Reading, b: Reading) -> bool:
    near, far = sorted((a.view.eyes, b.view.eyes), key=length)
    return length(near - far * (np.dot(near, far) / np.dot(far, far))) < SAME_FACE
