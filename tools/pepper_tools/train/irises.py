"""Fits the second opinion: a linear map from iris and eyelid landmarks to the gaze."""

from pathlib import Path

import numpy as np

from pepper_app.geometry import Array, yaw_pitch
from pepper_app.vision.gaze import GazeReader
from pepper_app.vision.irises import IrisLandmarks
from pepper_app.vision.manifest import Calibration, IrisFit
from pepper_app.vision.picture import Picture
from pepper_tools.parallel import on_every_core
from pepper_tools.render.mesh import log_uniform
from pepper_tools.train.examples import CLOSED, photographed

RIDGE = 0.01
OUTLIER = 0.08  # radians; beyond it a miss counts by its size and not its square, since the landmarks sometimes fail


def fit_irises(terms: Array, angles: Array, sigma_scale: float) -> IrisFit:
    """`terms` are those of `IrisLandmarks`, for each face."""
    weights = np.array([_robust_ridge(terms[:, axis], angles[:, axis]) for axis in range(2)])
    variance = np.mean(((terms * weights).sum(2) - angles) ** 2, 0)
    return IrisFit(weights, np.sqrt(variance) * sigma_scale, np.percentile(angles, [2, 98], 0).T)


def _robust_ridge(terms: Array, angles: Array) -> Array:
    penalty, trust = np.diag(RIDGE * terms.var(0) + 1e-9), np.ones(len(terms))
    for _ in range(4):
        weighted = terms.T * (trust / trust.sum())
        weights = np.linalg.solve(weighted @ terms + penalty, weighted @ angles)
        trust = 1 / np.maximum(abs(terms @ weights - angles), OUTLIER)
    return weights


def rendered_terms(shards: list[Path], graph: Path, seed: int) -> tuple[Array, Array]:
    jobs = [(path, graph, (seed, index)) for index, path in enumerate(shards)]
    terms, angles = map(np.concatenate, zip(*on_every_core(_measure, jobs, "irises"), strict=True))
    return terms, angles


def _measure(job: tuple[Path, Path, tuple[int, int]]) -> tuple[Array, Array]:
    path, graph, seed = job
    reader, landmarks = GazeReader(graph, Calibration(1, 1, 0)), IrisLandmarks()
    rng, terms, angles = np.random.default_rng(seed), [], []
    for render in np.load(path):
        if render["closed"] < CLOSED:
            image, camera, view = photographed(render, log_uniform(rng, 30, 85), rng)
            reading = reader.settle(image, camera, view, tolerance=0.5)
            terms.append(landmarks(Picture(image, camera), reading))
            angles.append(yaw_pitch(reading.view.view_from_camera @ render["gaze"]))
    return np.array(terms), np.array(angles)
