"""`pepper-app train`: heads, renders, training and export. Run again, it carries on from where it stopped."""

import contextlib
import logging
import sys
from argparse import Namespace
from pathlib import Path
from pkgutil import resolve_name

import numpy as np

from pepper_app.cli.options import print_json
from pepper_tools.optional_packages import need_train_extra
from pepper_tools.train.irises import fit_irises, rendered_terms
from pepper_tools.train.renders import render_shards

log = logging.getLogger(__name__)

RENDERS_PER_HEAD, MOST_HEADS = 16, 3000
CALIBRATION_BATCHES, IRIS_SHARDS = 12, 6
# The only numbers that were set on real people; the model card says how.
CALIBRATION = {"sigma_scale": 0.6, "eye_contact_scale": 0.72, "eye_contact_bias": 0.46}


def train(options: Namespace) -> None:
    need_train_extra("torch", "anny")
    from pepper_tools.train.export import GAZE, INT8, refuse_drift, staged, write_int8, write_manifest
    from pepper_tools.train.fit import Batches, fit

    work = options.work / f"seed-{options.seed}-renders-{options.renders}"
    shards = render(work, options.renders, options.seed)
    network = fit(shards, options.steps, options.seed, work / f"steps-{options.steps}.pt")
    training = {
        "data": "People rendered by this project, on heads from Anny (Apache-2.0) and MakeHuman (CC0). No photographs.",
        "command": f"pepper-app train --renders {options.renders} --steps {options.steps} --seed {options.seed}",
    }
    batches = Batches(shards, options.seed)
    crops = np.concatenate([batches[step][0] for step in range(CALIBRATION_BATCHES)])
    with staged(options.out) as stage:
        refuse_drift(drift := write_int8(network, crops, stage / GAZE))
        terms, angles = rendered_terms(shards[:IRIS_SHARDS], stage / (GAZE + INT8), options.seed)
        irises = fit_irises(terms, angles, CALIBRATION["sigma_scale"])
        write_manifest(stage, {"calibration": CALIBRATION, "training": training}, [irises])
    if options.json:
        print_json({"models": str(options.out), "int8_drift_degrees": drift})
    else:
        print(f"Wrote {options.out}, for --models. Its int8 gaze is {drift:.2f}° from the float one.")
    if options.scene:
        resolve_name("pepper_tools.scene.train:train_scene")(options)


def render(work: Path, count: int, seed: int) -> list[Path]:
    work.mkdir(parents=True, exist_ok=True)
    heads = work / "heads.npz"
    if not heads.exists():
        log.info("Shaping heads. Anny's first start takes a minute or two.")
        with contextlib.redirect_stdout(sys.stderr):
            from pepper_tools.train.anny_heads import bake_heads

            bake_heads(min(count // RENDERS_PER_HEAD, MOST_HEADS), seed).save(work / "partial.npz")
        (work / "partial.npz").replace(heads)
    return render_shards(heads, work, count, seed)
