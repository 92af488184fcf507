"""Scores a dataset of photographs, through the same calls as `analyze`."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from tqdm import tqdm

from pepper_app.analysis import THREADS
from pepper_app.geometry import Intrinsics
from pepper_app.media import read_picture
from pepper_app.vision.face import EYE_CONTACT_THRESHOLD, Face
from pepper_app.vision.finder import FaceFinder, Picture
from pepper_tools.evaluate.dataset import Sample
from pepper_tools.evaluate.measures import eye_contact_measures, gaze_error, gaze_measures, plane_miss


def score_photographs(samples: list[Sample], finder: FaceFinder) -> dict[str, dict[str, float]]:
    """One row per camera."""
    cameras = defaultdict(list)
    with ThreadPoolExecutor(THREADS) as pool:
        faces = tqdm(pool.map(partial(labelled_face, finder), samples), total=len(samples), unit="frame", disable=None)
        for sample, face in zip(samples, faces, strict=True):
            cameras[sample.camera_name].append((sample, face))
    return {name: summary(pairs) for name, pairs in cameras.items()}


def labelled_face(finder: FaceFinder, sample: Sample) -> Face | None:
    image = read_picture(sample.image)
    picture = Picture(image, sample.camera or Intrinsics.pepper(image.shape[1], image.shape[0]))
    place = np.divide(picture.size, 2) if sample.face is None else picture.camera.project(sample.face)
    near = [face for face in finder.find(picture) if abs(face.centre - place).max() < face.box[2]]
    return min(near, key=lambda face: abs(face.centre - place).max(), default=None)


def summary(pairs: list[tuple[Sample, Face | None]]) -> dict[str, float]:
    # A frame with no face counts as no eye contact.
    scores = np.array([face.eye_contact if face else 0 for _, face in pairs])
    labelled = np.array([sample.eye_contact is not None for sample, _ in pairs])
    contact = np.array([bool(sample.eye_contact) for sample, _ in pairs])
    row = {
        "frames": len(pairs),
        "with_a_face": float(np.mean([face is not None for _, face in pairs])),
        "called_eye_contact": float((scores >= EYE_CONTACT_THRESHOLD).mean()),
        **eye_contact_measures(scores[labelled], contact[labelled], EYE_CONTACT_THRESHOLD),
    }

    # Within a folder the camera is still, so its targets show where the table is.
    targets = defaultdict(list)
    for sample, _ in pairs:
        if sample.target is not None:
            targets[sample.image.parent].append(sample.target)
    errors, sigmas, misses, by_person = [], [], [], defaultdict(list)
    for sample, face in pairs:
        if face and sample.face is not None and sample.target is not None:
            errors.append(gaze_error(face.gaze, sample.target - sample.face))
            sigmas.append(face.gaze_sigma)
            by_person[sample.subject].append(errors[-1])
            neighbours = np.array(targets[sample.image.parent])
            if np.linalg.matrix_rank(neighbours - neighbours.mean(0), tol=0.1) == 2:
                misses.append(plane_miss(face.eyes_m, face.gaze, sample.target, neighbours))
    if errors:
        biases = np.degrees([np.mean(own, 0) for own in by_person.values()])
        yaw, pitch = np.sqrt(np.mean(biases**2, 0)).tolist()
        row |= gaze_measures(np.array(errors), np.array(sigmas)) | {
            "person_yaw_degrees": yaw,
            "person_pitch_degrees": pitch,
        }
    if misses and np.isfinite(np.median(misses)):
        row["median_miss_cm"] = float(np.median(misses) * 100)
    return row
