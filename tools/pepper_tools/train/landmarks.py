"""A second opinion on the gaze: a linear fit to MediaPipe's landmarks, on renders."""

from pathlib import Path

import cv2
import numpy as np

from pepper_app.geometry import Array, yaw_pitch
from pepper_app.vision.face import face_region
from pepper_app.vision.mesh import FaceMesh
from pepper_tools.parallel import on_every_core
from pepper_tools.render.mesh import log_uniform
from pepper_tools.train.examples import photographed

SHARDS = 12
RIDGE = 0.01
FURTHEST_PX = 9  # beyond this the mesh has lost the eyes


def fit_landmarks(shards: list[Path], seed: int) -> Array:
    """Weights for `Landmarks.shape`, and then a constant; by yaw and pitch."""
    jobs = [(path, (seed, index)) for index, path in enumerate(shards[:SHARDS])]
    shapes, angles = map(np.concatenate, zip(*on_every_core(_measure, jobs, "landmarks"), strict=True))
    mean, spread = shapes.mean(0), shapes.std(0) + 1e-3
    scaled = (shapes - mean) / spread
    penalty = RIDGE * len(scaled) * np.eye(len(mean))
    weights = np.linalg.solve(scaled.T @ scaled + penalty, scaled.T @ angles) / spread[:, None]
    return np.vstack([weights, angles.mean(0) - mean @ weights])


def _measure(job: tuple[Path, tuple[int, int]]) -> tuple[Array, Array]:
    mesh, rng, shapes, angles = FaceMesh(), np.random.default_rng(job[1]), [], []
    for render in np.load(job[0]):
        image, camera, truth = photographed(render, log_uniform(rng, 30, 85), rng)
        region = face_region(truth.shifted(*rng.normal(0, [2.4, 2.4, 0.06, 0.04])), render["facing"], camera)
        landmarks = mesh(cv2.cvtColor(image, cv2.COLOR_GRAY2BGR), region)
        view = landmarks.view(camera)
        if render["closed"] < 0.7 and abs(truth.shift_to(view)[:2]).max() < FURTHEST_PX:
            shapes.append(landmarks.shape(camera))
            angles.append(yaw_pitch(view.view_from_camera @ render["gaze"]))
    return np.array(shapes), np.array(angles)
