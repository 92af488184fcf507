"""The study's cleaning and figures, from a table with one row for each frame and set of models."""

from typing import Any

import numpy as np
import pandas as pd

from pepper_app.vision.face import EYE_CONTACT_THRESHOLD
from pepper_tools.evaluate.lens import after_one_look, eye_contact_by_angle, gains
from pepper_tools.evaluate.measures import REGION_90, detection_measures

NEAR_CM = 12.5
FURTHEST_CM = 100  # for the ellipses, which one nearly flat ray would stretch without bound
ALIGNING_PASSES = 20
BREAKDOWNS = {"people": "subject", "distances": "distance", "spots": "spot"}
COLUMNS = {
    "frames": ("frames", "d"),
    "no_face": ("no face", "d"),
    "mean_error_degrees": ("mean error, °", ".2f"),
    "after_one_look_degrees": ("after one look, °", ".2f"),
    "over_30_degrees": ("over 30°", ".1%"),
    "precision_degrees": ("precision, °", ".1f"),
    "yaw_error_degrees": ("yaw, °", ".1f"),
    "pitch_error_degrees": ("pitch, °", ".1f"),
    "yaw_gain": ("yaw gain", ".2f"),
    "pitch_gain": ("pitch gain", ".2f"),
    "median_miss_cm": ("median miss, cm", ".1f"),
    "within_12_5_cm": ("within 12.5 cm", ".0%"),
    "right_object": ("right object", ".0%"),
    "first_candidate": ("first candidate", ".0%"),
    "among_two": ("first or second", ".0%"),
    "right_at_90": ("right at 90%", ".0%"),
    "in_90_region": ("in 90% region", ".0%"),
    "called_eye_contact": ("eye contact", ".1%"),
    "auc": ("AUC", ".3f"),
    **{key: (key, ".2f") for key in ("precision", "recall")},
    "f1": ("F1", ".2f"),
}


def cleaned(frames: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, int]]:
    """Drops wrongly answered arrows, then frames that every model finds an outlier among those of their dot."""
    kept = frames[frames.attentive]
    dots = kept[kept["dot"].notna()]
    errors = dots.groupby(["model", "camera", "subject", "spot", "dot"], dropna=False).error
    low, high = errors.transform("quantile", 0.25), errors.transform("quantile", 0.75)
    outlying = (dots.error < low - 1.5 * (high - low)) | (dots.error > high + 1.5 * (high - low))
    for_all = outlying.groupby(dots.frame).all()
    counts = {
        "frames": frames.frame.nunique(),
        "wrong_arrow": frames.frame.nunique() - kept.frame.nunique(),
        "outliers": int(for_all.sum()),
    }
    return kept[~kept.frame.isin(for_all.index[for_all])], counts


def summary(frames: pd.DataFrame) -> dict[str, float]:
    """A frame with no face has no error, and counts against every share."""
    by_person, misses = frames.groupby("subject"), frames.miss.dropna()
    figures = {
        "with_a_face": frames.found.mean(),
        "mean_error_degrees": frames.error.mean(),
        "over_30_degrees": (frames.error.dropna() > 30).mean(),
        "precision_degrees": by_person.error.std().mean(),
        "yaw_error_degrees": frames.yaw_error.abs().mean(),
        "pitch_error_degrees": frames.pitch_error.abs().mean(),
        "person_yaw_degrees": np.sqrt((by_person.yaw_error.mean() ** 2).mean()),
        "person_pitch_degrees": np.sqrt((by_person.pitch_error.mean() ** 2).mean()),
        **gains(frames),
        **after_one_look(frames),
        "sigma_degrees": frames.sigma.mean(),
        "in_90_region": (frames.sigmas_off.dropna() < REGION_90).mean(),
        "mean_miss_cm": misses[np.isfinite(misses)].mean(),
        "median_miss_cm": misses.median(),
        "within_12_5_cm": (misses < NEAR_CM).mean(),
        "right_object": frames.right_object.mean(),
        "first_candidate": frames.first_candidate.mean(),
        "among_two": frames.among_two.mean(),
        "right_at_90": frames.first_candidate[frames.claimed.between(0.85, 0.95)].mean(),
        "called_eye_contact": (frames.score >= EYE_CONTACT_THRESHOLD).mean(),
        **detection_measures(frames.score.to_numpy(), frames.eye_contact.to_numpy(), EYE_CONTACT_THRESHOLD),
    }
    counts = {"frames": len(frames), "no_face": int((~frames.found).sum())}
    return counts | {name: float(value) for name, value in figures.items() if np.isfinite(value)}


def one_camera(frames: pd.DataFrame) -> dict[str, Any]:
    """The figures of one set of models on one camera."""
    with_gaze = frames[frames.true_yaw.notna()]
    breakdowns = {
        name: {value: summary(some) for value, some in with_gaze.groupby(column)} for name, column in BREAKDOWNS.items()
    }
    breakdowns["angles"] = eye_contact_by_angle(with_gaze)
    return summary(frames) | breakdowns | {"curves": _curves(frames), "ellipses": _ellipses(frames)}


def _curves(frames: pd.DataFrame) -> dict[str, list[float]]:
    """The size of each angle's error, as a parabola in the true angle, with the highest power first."""
    found = frames[frames.error.notna()]
    return {
        axis: np.polyfit(found[f"true_{axis}"], found[f"{axis}_error"].abs(), 2).tolist()
        for axis in ("yaw", "pitch")
        if found[f"true_{axis}"].round().nunique() > 3
    }


def _ellipses(frames: pd.DataFrame) -> dict[str, dict[str, Any]]:
    """Where each target's looks land, and their spread of one standard deviation."""
    ellipses, places = {}, _places(frames)
    for name, looks in frames[frames.miss < FURTHEST_CM].groupby("target"):
        if len(looks) > 2:
            target, misses = places.loc[name].to_numpy(), looks[["miss_x", "miss_y"]].to_numpy()
            variances, axes = np.linalg.eigh(np.cov(misses.T))
            ellipses[name] = {
                "looks": len(looks),
                "target_cm": target.tolist(),
                "mean_cm": (target + misses.mean(0)).tolist(),
                "radii_cm": np.sqrt(variances.clip(0)).tolist(),
                "turn_degrees": float(np.degrees(np.arctan2(axes[1, 0], axes[0, 0]))),
            }
    return ellipses


def _places(frames: pd.DataFrame) -> pd.DataFrame:
    """Each target's place on the surface. The camera may move between folders, and some may lack targets."""
    seen = frames.dropna(subset="target_x").groupby(["folder", "target"])[["target_x", "target_y"]].mean()
    aligned = seen
    for _ in range(ALIGNING_PASSES):
        aligned = seen - (seen - aligned.groupby("target").transform("mean")).groupby("folder").transform("mean")
    places = aligned.groupby("target").mean()
    return places - places.mean()
