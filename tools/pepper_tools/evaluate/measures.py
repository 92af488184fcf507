import numpy as np

from pepper_app.attention.belief import TAIL
from pepper_app.geometry import Array, axes_along, yaw_pitch

# The radius, in sigmas, of the 90% region of the errors that the belief assumes.
REGION_90 = np.sqrt(TAIL * (0.1 ** (-2 / TAIL) - 1))


def gaze_error(gaze: Array, truth: Array) -> Array:
    """Yaw and pitch, as angles about the true gaze."""
    return yaw_pitch(axes_along(-truth, np.cross([0, 1, 0], -truth)) @ gaze)


def gaze_measures(errors: Array, sigmas: Array) -> dict[str, float]:
    return {
        "mean_error_degrees": float(np.degrees(np.arccos(np.cos(errors).prod(1))).mean()),
        "sigma_degrees": float(np.degrees(sigmas).mean()),
        "in_90_region": float((np.linalg.norm(errors / sigmas, axis=1) < REGION_90).mean()),
    }


def eye_contact_measures(scores: Array, truth: Array, threshold: float) -> dict[str, float]:
    negatives, positives, called = np.sort(scores[~truth]), scores[truth], scores >= threshold
    if not (len(negatives) and len(positives)):
        return {}
    beaten = np.searchsorted(negatives, positives, "left") + np.searchsorted(negatives, positives, "right")
    hits = (called & truth).sum()
    return {
        "auc": float(beaten.mean() / 2 / len(negatives)),
        "precision": float(hits / max(called.sum(), 1)),
        "recall": float(hits / truth.sum()),
        "f1": float(2 * hits / (called.sum() + truth.sum())),
    }


def plane_miss(origin: Array, gaze: Array, target: Array, neighbours: Array) -> float:
    """How far from the target a ray meets the plane of the neighbouring targets; infinite if it never does."""
    normal = np.linalg.svd(neighbours - neighbours.mean(0), full_matrices=False)[2][-1]
    reach = (target - origin) @ normal / (gaze @ normal)
    return float(np.linalg.norm(origin + reach * gaze - target)) if reach > 0 else np.inf
