import numpy as np
import pandas as pd
import pytest

from pepper_tools.evaluate.frames import MEASURED
from pepper_tools.finetune.verdict import is_worse


def folds(model, errors, picks):
    rows = {"fold": range(4), "subject": list("abcd"), "error": errors, "right_object": picks}
    return pd.DataFrame(dict.fromkeys(MEASURED, np.nan) | rows).assign(
        model=model, found=True, score=0, eye_contact=False
    )


@pytest.mark.parametrize(
    ("errors", "picks", "reason"),
    [
        ([5.8, 6, 7, 6], [0.7, 0.8, 0.75, 0.74], None),
        ([5.7, 9, 10, 8], [0.7, 0.8, 0.75, 0.74], "its mean error is 8.18, against 7.65"),
        ([5, 6, 7, 6], [0.6, 0.65, 0.62, 0.61], "it picks 62% of the objects rightly, against 75%"),
        ([5.7, 9, 10, 8], [0.85, 0.9, 0.88, 0.86], None),
        ([5.7, 9, 10, 8], np.nan, "its mean error is 8.18, against 7.65"),
    ],
    ids=["one fold is worse", "all are worse", "pulled to the middle", "better picks", "no objects"],
)
def test_a_fine_tune_is_judged_on_all_the_folds_and_by_its_picks(errors, picks, reason):
    before = folds("before", [5.6, 8, 9, 8], 0.75 + 0 * np.array(picks))
    assert is_worse(pd.concat([before, folds("after", errors, picks)], ignore_index=True)) == reason
