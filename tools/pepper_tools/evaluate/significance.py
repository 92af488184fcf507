"""The study's tests. Frames of one person are not independent, so each test takes people's mean errors."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import ttest_rel
from statsmodels.formula.api import ols
from statsmodels.stats.anova import AnovaRM, anova_lm

Test = dict[str, Any]


def tests(frames: pd.DataFrame) -> list[Test]:
    """Runs each statistical test that the data allows."""
    frames = frames[frames.error.notna()]
    with np.errstate(all="ignore"):
        found = [*_paired(frames, "model", "camera"), *_paired(frames, "camera", "model")]
        found += [*_over_spots(frames), *_factorial(frames)]
    return [test for test in found if np.isfinite([test["statistic"], test["p"]]).all()]


def _test(kind: str, about: str, statistic: float, freedom: list[float], p: float) -> Test:
    return {"test": kind, "of": about, "statistic": float(statistic), "df": list(map(int, freedom)), "p": float(p)}


def _paired(frames: pd.DataFrame, between: str, within: str) -> list[Test]:
    found = []
    for name, some in frames.groupby(within):
        means = some.pivot_table("error", "subject", between)
        for a, b in combinations(means.columns, 2):
            if len(pairs := means[[a, b]].dropna()) > 1 and (pairs[a] != pairs[b]).any():
                result = ttest_rel(pairs[a], pairs[b])
                found.append(_test("paired t", f"{a} - {b}, {name}", result.statistic, [result.df], result.pvalue))
    return found


def _over_spots(frames: pd.DataFrame) -> list[Test]:
    found = []
    for (model, camera), some in frames[frames.spot.notna()].groupby(["model", "camera"]):
        means = some.pivot_table("error", "subject", "spot").dropna()  # the people who stood on every spot
        if min(means.shape) > 1:
            table = AnovaRM(means.stack().reset_index(name="error"), "error", "subject", ["spot"]).fit().anova_table
            f, *freedom, p = table.loc["spot"]
            found.append(_test("repeated-measures ANOVA", f"spot, {model}, {camera}", f, freedom, p))
    return found


def _factorial(frames: pd.DataFrame) -> list[Test]:
    factors = [name for name in ("model", "camera", "distance") if frames[name].nunique() > 1]
    if not factors:
        return []
    means = frames.groupby(["subject", *factors]).error.mean().reset_index()
    cells = np.prod([means[name].nunique() for name in factors])
    if means.groupby(factors).ngroups < cells or len(means) == cells:
        return []
    table = anova_lm(ols(f"error ~ {' * '.join(factors)}", means).fit(), typ=2)
    return [
        _test(
            f"{len(factors)}-way ANOVA", term.replace(":", " x "), row.F, [row.df, table.df["Residual"]], row["PR(>F)"]
        )
        for term, row in table.drop("Residual").iterrows()
    ]
