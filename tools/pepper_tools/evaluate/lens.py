"""Measures that show a pull towards the lens, and what one look into it tells of a person's own error."""

import numpy as np
import pandas as pd

from pepper_app.vision.face import EYE_CONTACT_THRESHOLD

AXES = ("yaw", "pitch")
ERRORS = [f"{axis}_error" for axis in AXES]
LEAST_SPREAD_DEGREES = 3
TAKEN_OFF = 0.6
STEP_DEGREES, MOST_STEPS = 5, 4


def gains(frames: pd.DataFrame) -> dict[str, float]:
    """The degrees read for each true degree by which one person's gaze changes."""
    found, figures = frames[frames.error.notna()], {}
    for axis in AXES:
        truth = found[f"true_{axis}"] - found.groupby("subject")[f"true_{axis}"].transform("mean")
        if axis == "yaw":  # as its error is, along the level circle through the gaze
            truth *= np.cos(np.radians(found.true_pitch))
        if truth.std() > LEAST_SPREAD_DEGREES:
            figures[f"{axis}_gain"] = 1 + truth @ found[f"{axis}_error"] / (truth @ truth)
    return figures


def after_one_look(frames: pd.DataFrame) -> dict[str, float]:
    """Each person's look is the eye contact in which their head is least turned. Their other frames are scored."""
    found = frames[frames.error.notna()]
    looks = found[found.eye_contact].sort_values("head_turn").drop_duplicates("subject")
    others = found[found.subject.isin(looks.subject)].drop(looks.index)
    if others.empty:
        return {}
    seen, errors = looks.set_index("subject").loc[others.subject, ERRORS].to_numpy(), others[ERRORS].to_numpy()
    left = np.arccos(np.cos(np.radians(errors - TAKEN_OFF * seen)).prod(1))
    carried = (seen * errors).sum(0) / (seen * seen).sum(0)
    return {"after_one_look_degrees": np.degrees(left).mean(), "yaw_carried": carried[0], "pitch_carried": carried[1]}


def eye_contact_by_angle(frames: pd.DataFrame) -> dict[str, dict[str, float]]:
    """For the looks that pass straight above, below or beside the lens, to the nearest few degrees."""
    steps = (frames[["true_pitch", "true_yaw"]] / STEP_DEGREES).round()
    rows = {}
    for (up, aside), looks in frames.groupby([steps.true_pitch, steps.true_yaw.abs()]):
        if not (up and aside) and abs(up) + aside <= MOST_STEPS:
            way = "aside" if aside else "above" if up > 0 else "below"
            name = f"{(abs(up) + aside) * STEP_DEGREES:.0f}° {way}" if up or aside else "into the lens"
            called = float((looks.score >= EYE_CONTACT_THRESHOLD).mean())
            rows[name] = {"frames": len(looks), "called_eye_contact": called}
    return rows if "into the lens" in rows else {}
