"""Measures of gaze error and of yes-or-no answers. They need only numpy."""

import numpy as np

from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.geometry import Array, axes_along, ray_meets_plane, yaw_pitch

# The radius, in sigmas, of the 90% region of the errors that the belief assumes.
REGION_90 = np.sqrt(THRESHOLDS.error_tail * (0.1 ** (-2 / THRESHOLDS.error_tail) - 1))


def gaze_error(gaze: Array, truth: Array) -> Array:
    """The error's yaw and pitch, as angles about the true gaze."""
    return yaw_pitch(axes_along(-truth, np.cross([0, 1, 0], -truth)) @ gaze)


def detection_measures(scores: Array, truth: Array, threshold: float) -> dict[str, float]:
    """AUC, precision, recall and F1 of a yes-or-no answer. It is empty unless the truth has both answers."""
    if truth.all() or not truth.any():
        return {}
    called = scores >= threshold
    hits = (called & truth).sum()
    return {
        "auc": area_under_roc(scores, truth),
        "precision": float(hits / max(called.sum(), 1)),
        "recall": float(hits / truth.sum()),
        "f1": float(2 * hits / (called.sum() + truth.sum())),
    }


def area_under_roc(scores: Array, truth: Array) -> float:
    negatives, positives = np.sort(scores[~truth]), scores[truth]
    beaten = np.searchsorted(negatives, positives, "left") + np.searchsorted(negatives, positives, "right")
    return float(beaten.mean() / 2 / len(negatives))


def average_precision(scores: Array, truth: Array) -> float:
    """The mean, over the positives, of the precision with each one's score as the threshold."""
    called, right = (len(some) - np.searchsorted(np.sort(some), scores[truth]) for some in (scores, scores[truth]))
    return float((right / called).mean())


def plane_miss(origin: Array, gaze: Array, target: Array, normal: Array) -> Array | None:
    """The vector from the target to where a ray meets the target's plane; None if it never does."""
    point = ray_meets_plane(origin, gaze, target, normal)
    return None if point is None else point - target
