"""Fits the second opinion: a linear map from iris and eyelid landmarks to the gaze."""

import numpy as np

from pepper_app.geometry import Array
from pepper_app.vision.manifest import IrisFit

RIDGE = 0.01
OUTLIER = 0.08  # radians; beyond it a miss counts by its size and not its square, since the landmarks sometimes fail


def fit_irises(terms: Array, angles: Array, sigma_scale: Array) -> IrisFit:
    """`terms` are those of `IrisLandmarks`, for each face."""
    weights = np.array([robust_ridge(terms[:, axis], angles[:, axis]) for axis in range(2)])
    variance = np.mean(((terms * weights).sum(2) - angles) ** 2, 0)
    return IrisFit(weights, np.sqrt(variance) * sigma_scale, np.percentile(angles, [2, 98], 0).T)


def robust_ridge(terms: Array, angles: Array) -> Array:
    penalty, trust = np.diag(RIDGE * terms.var(0) + 1e-9), np.ones(len(terms))
    for _ in range(4):
        weighted = terms.T * (trust / trust.sum())
        weights = np.linalg.solve(weighted @ terms + penalty, weighted @ angles)
        trust = 1 / np.maximum(abs(terms @ weights - angles), OUTLIER)
    return weights
