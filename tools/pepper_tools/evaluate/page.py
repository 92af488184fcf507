"""The evaluation as one page."""

from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import pandas as pd
from matplotlib.patches import Ellipse

from pepper_tools.evaluate.study import BREAKDOWNS, COLUMNS
from pepper_tools.plots import figure, svg
from pepper_tools.table import table_cells

Figures = dict[str, dict[str, Any]]  # one camera's, by set of models


def page(report: dict[str, Any], frames: pd.DataFrame) -> str:
    cameras = {}
    for camera, rows in frames.groupby("camera"):
        figures = {model: about["cameras"][camera] for model, about in report["models"].items()}
        tables = {
            column: {f"{key}, {model}": row for model in figures for key, row in figures[model][name].items()}
            for name, column in (BREAKDOWNS | {"angles": "angle from the lens"}).items()
        }
        cameras[camera] = {
            "summary": table_cells(figures, COLUMNS),
            "plots": [
                plot for plot in (_people(figures), _angles(figures, rows), _spread(figures), _roc(rows)) if plot
            ],
            "breakdowns": {
                name: table_cells(dict(sorted(table.items())), COLUMNS) for name, table in tables.items() if table
            },
        }
    template = Path(__file__).with_name("page.html").read_text("utf-8")
    return jinja2.Environment(autoescape=True).from_string(template).render(report, cameras=cameras)


def _people(figures: Figures) -> str | None:
    names = list(next(iter(figures.values()))["people"])
    if not 0 < len(names) <= 100:
        return None
    with figure(10, 2.6) as drawing:
        axes, width = drawing.subplots(), 0.8 / len(figures)
        for index, (model, about) in enumerate(figures.items()):
            errors = [about["people"][name].get("mean_error_degrees", 0) for name in names]
            axes.bar(np.arange(len(names)) - 0.4 + index * width, errors, width, align="edge", label=model)
        axes.set_xticks(range(len(names)), names, rotation=90 * (len(names) > 20))
        axes.set(title="Error by person", ylabel="mean error, °")
        axes.legend()
        return svg(drawing)


def _angles(figures: Figures, rows: pd.DataFrame) -> str | None:
    if rows.error.isna().all():
        return None
    with figure(10, 3) as drawing:
        for axes, axis in zip(drawing.subplots(1, 2, sharey=True), ("yaw", "pitch"), strict=True):
            for index, (model, about) in enumerate(figures.items()):
                own = rows[rows.model == model]
                truth, colour = own[f"true_{axis}"], f"C{index}"
                axes.scatter(truth, own[f"{axis}_error"].abs(), 5, colour, alpha=0.25, linewidths=0, rasterized=True)
                if curve := about["curves"].get(axis):
                    span = np.linspace(truth.min(), truth.max())
                    axes.plot(span, np.polyval(curve, span), colour, linewidth=2)
            axes.set(title=f"Error in {axis}, against the true angle", xlabel=f"true {axis}, °", ylabel="error, °")
        return svg(drawing)


def _spread(figures: Figures) -> str | None:
    if not any(about["ellipses"] for about in figures.values()):
        return None
    with figure(10, 5) as drawing:
        panels = drawing.subplots(1, len(figures), sharex=True, sharey=True, squeeze=False)[0]
        for axes, (model, about) in zip(panels, figures.items(), strict=True):
            for index, ellipse in enumerate(about["ellipses"].values()):
                colour, size = f"C{index % 10}", np.multiply(ellipse["radii_cm"], 2)
                axes.add_patch(
                    Ellipse(ellipse["mean_cm"], *size, angle=ellipse["turn_degrees"], color=colour, alpha=0.15)
                )
                axes.plot(*np.transpose([ellipse["target_cm"], ellipse["mean_cm"]]), colour, marker="o", markevery=[0])
            axes.set(
                title=f"{model}: looks within 1 m of each target",
                xlabel="cm",
                ylabel="cm",
                aspect=1,
            )
            axes.yaxis.set_inverted(True)
        return svg(drawing)


def _roc(rows: pd.DataFrame) -> str | None:
    if rows.eye_contact.nunique() < 2:
        return None
    with figure(10, 3.2) as drawing:
        axes = drawing.subplots()
        for model, own in rows.groupby("model", sort=False):
            truth = own.sort_values("score", ascending=False).eye_contact
            axes.plot((~truth).cumsum() / (~truth).sum(), truth.cumsum() / truth.sum(), label=model)
        axes.set(title="Eye contact", xlabel="false positive rate", ylabel="recall", aspect=1)
        axes.legend()
        return svg(drawing)
