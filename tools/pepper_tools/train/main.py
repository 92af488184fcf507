"""`pepper-app train`: heads, renders, training and export. Run again, it carries on from where it stopped."""

import contextlib
import logging
import sys
from argparse import Namespace
from pathlib import Path

import numpy as np

from pepper_app.options import print_json
from pepper_tools.extras import need_train_extra
from pepper_tools.parallel import on_every_core
from pepper_tools.train.landmarks import fit_landmarks
from pepper_tools.train.renders import SHARD, render_shard

log = logging.getLogger(__name__)

RENDERS_PER_HEAD, MOST_HEADS = 16, 3000
CALIBRATION_BATCHES = 12


def train(options: Namespace) -> None:
    need_train_extra("torch", "anny", "onnx")
    from pepper_tools.train.export import export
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
    drift = export(network, fit_landmarks(shards, options.seed), crops, training, options.out)
    if options.json:
        print_json({"models": str(options.out), "int8_drift_degrees": drift})
    else:
        print(f"Wrote {options.out}, for --models. Its int8 gaze is {drift:.2f}° from the float one.")


def render(work: Path, count: int, seed: int) -> list[Path]:
    work.mkdir(parents=True, exist_ok=True)
    heads = work / "heads.npz"
    if not heads.exists():
        log.info("Shaping heads. Anny's first start takes a minute or two.")
        with contextlib.redirect_stdout(sys.stderr):
            from pepper_tools.train.anny_heads import bake_heads

            bake_heads(min(count // RENDERS_PER_HEAD, MOST_HEADS), seed).save(work / "partial.npz")
        (work / "partial.npz").replace(heads)
    jobs = [
        (heads, (seed, index), work / f"renders-{index:04d}.npy", min(SHARD, count - start))
        for index, start in enumerate(range(0, count, SHARD))
    ]
    on_every_core(_render_shard, [job for job in jobs if not job[2].exists()], "rendering")
    return [job[2] for job in jobs]


def _render_shard(job: tuple[Path, tuple[int, int], Path, int]) -> None:
    render_shard(*job)
