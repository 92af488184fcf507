"""`pepper-app evaluate`. It imports the statistics packages only after checking that they are installed."""

import json
import logging
from argparse import Namespace
from pathlib import Path
from typing import Any

from pepper_app.cli.options import print_json
from pepper_app.errors import UserError
from pepper_app.vision.finder import FaceFinder
from pepper_tools.collect.uses import note_use
from pepper_tools.dataset import half, load_dataset, people
from pepper_tools.optional_packages import need_study_extra
from pepper_tools.table import print_table

log = logging.getLogger(__name__)

SHIPPED = "shipped"


def evaluate(options: Namespace) -> None:
    need_study_extra()
    import pandas as pd

    from pepper_tools.evaluate.frames import Layout, score_frames
    from pepper_tools.evaluate.page import page
    from pepper_tools.evaluate.significance import tests
    from pepper_tools.evaluate.study import COLUMNS, cleaned, one_camera

    names = dict.fromkeys(map(str, [options.models or SHIPPED, *options.compare]))
    finders = {name: FaceFinder(None if name == SHIPPED else Path(name)) for name in names}
    if options.dataset == "rendered":
        from pepper_tools.evaluate.rendered import score_rendered

        groups = score_rendered(options.models)
        print_json(groups) if options.json else print_table(groups, COLUMNS | {"sigma_degrees": ("sigma, °", ".1f")})
        return

    samples = load_dataset(Path(options.dataset))
    layout, samples = Layout(samples, options.objects), half(samples, options.half)
    if not any(sample.attentive for sample in samples):
        raise UserError(f"No frame of {options.dataset} is left to score. Check --half, and the column 'attentive'.")
    scored = [score_frames(samples, layout, finder, name) for name, finder in finders.items()]
    frames, cleaning = cleaned(pd.concat(scored, ignore_index=True))
    models: dict[str, Any] = {
        name: {
            "licence": finder.model.manifest.get("licence"),
            "cameras": {camera: one_camera(rows) for camera, rows in frames[frames.model == name].groupby("camera")},
        }
        for name, finder in finders.items()
    }
    report = {
        "dataset": Path(options.dataset).resolve().name,
        "cleaning": cleaning,
        "models": models,
        "tests": tests(frames),
    }

    if options.json:
        print_json(report)
    else:
        rows = {f"{camera}, {name}": row for name in models for camera, row in models[name]["cameras"].items()}
        print_table(dict(sorted(rows.items())), COLUMNS)
        if angles := {f"{name}, {angle}": one for name, row in rows.items() for angle, one in row["angles"].items()}:
            print()
            print_table(angles, COLUMNS)
    if options.out or not options.json:
        out = options.out or Path()
        out.mkdir(parents=True, exist_ok=True)
        (out / "evaluation.json").write_text(json.dumps(report, indent=1, allow_nan=False))
        (out / "evaluation.html").write_text(page(report, frames), "utf-8")
        note_use(Path(options.dataset), people(samples), out / "evaluation.json", out / "evaluation.html")
        log.info("Wrote %s, and the same as JSON beside it", out / "evaluation.html")
