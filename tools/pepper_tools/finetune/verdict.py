"""Whether a fine-tune made things worse, judged on everyone who was kept out of a fold's training."""

import numpy as np
import pandas as pd

from pepper_tools.evaluate.study import summary

BEYOND_CHANCE = 2  # standard errors, over the folds


def is_worse(frames: pd.DataFrame) -> str | None:
    """The reason, if it is. `frames` has a `model` of "before" or "after", and a `fold`.

    Mean error rewards pulling every look to the middle of a dataset, so the picks decide wherever they clearly differ.
    """
    before, after = (summary(frames[frames.model == when]) for when in ("before", "after"))
    picks = frames.groupby(["model", "fold"]).right_object.mean()
    gained = picks["after"] - picks["before"]
    if abs(gained.mean()) > BEYOND_CHANCE * gained.sem():
        reason = f"it picks {after['right_object']:.0%} of the objects rightly, against {before['right_object']:.0%}"
        return reason if gained.mean() < 0 else None
    for key, sign, name in (("mean_error_degrees", 1, "mean error"), ("auc", -1, "eye contact's AUC")):
        if key in before:
            new = after.get(key, sign * np.inf)
            return f"its {name} is {new:.3g}, against {before[key]:.3g}" if sign * new > sign * before[key] else None
    return None
