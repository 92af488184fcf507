"""The whole course of training. The network first learns from renders, and then from faces that it labels itself.

Every step leaves its files in the work folder, so a second run carries on from where the first stopped.
"""

import contextlib
import logging
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from pepper_app.errors import UserError
from pepper_app.vision.gaze import GazeReader
from pepper_app.vision.manifest import Calibration
from pepper_tools.photographs.faces import find_faces
from pepper_tools.shards import Shards
from pepper_tools.train.decoys import decoy_shards
from pepper_tools.train.export import write_onnx
from pepper_tools.train.fit import Batches, fit
from pepper_tools.train.network import GazeNetwork
from pepper_tools.train.renders import render_shards
from pepper_tools.train.teacher import label
from pepper_tools.train.turned import turned_shards

log = logging.getLogger(__name__)

RENDERS_PER_HEAD, MOST_HEADS = 16, 3000
# Shares of the steps. Each round's network is the next one's teacher.
RENDERS_ALONE, WITH_PHOTOGRAPHS = 0.12, (0.2, 0.68)
LATER_PACE = 0.7
TURNED_PER_RENDER, MOST_TURNS_PER_FACE = 2.2, 20


def train_network(
    photographs: Sequence[Path], portraits: Sequence[Path], renders: int, steps: int, seed: int, work: Path
) -> tuple[GazeNetwork, Batches]:
    """Returns the network, and the batches of its last round."""
    faces = find_faces(photographs, portraits, work)
    if faces and not len(Shards(faces)):
        raise UserError("No face was found in the photographs. Give pictures with 30 pixels or more across the eyes.")
    rendered = render_shards(_heads(work, renders, seed), work / "renders", renders, seed, faces)
    torch.manual_seed(seed)
    network, batches = GazeNetwork().to(memory_format=torch.channels_last), Batches([rendered], (seed, 0))
    (work := work / f"steps-{steps}").mkdir(exist_ok=True)
    fit(network, batches, max(round(steps * RENDERS_ALONE), 1) if faces else steps, 1, work / "round-0.pt")
    decoys: list[Path] = []
    for number, share in enumerate(WITH_PHOTOGRAPHS if faces else (), 1):
        write_onnx(network, {"crops": batches[0][0][:2]}, ["answers"], graph := work / "teacher.onnx")
        labels = label(Shards(faces), GazeReader(graph, Calibration()), Shards(rendered), np.random.default_rng(seed))
        if not (readable := int(np.count_nonzero(labels.chance))):
            raise UserError("The teacher can read none of the faces. Give more --steps, or sharper photographs.")
        log.info("Round %d learns from %d of the %d faces", number, readable, len(labels.chance))
        count = min(round(renders * TURNED_PER_RENDER * share), MOST_TURNS_PER_FACE * readable)
        turned = turned_shards(faces, labels, work / f"turned-{number}", count, (seed, number))
        decoys += decoy_shards(faces + turned, graph, work / f"decoys-{number}", renders // 5, (seed, number))
        batches = Batches([rendered, turned], (seed, number), decoys)
        fit(network, batches, max(round(steps * share), 1), LATER_PACE, work / f"round-{number}.pt")
    return network, batches


def _heads(work: Path, renders: int, seed: int) -> Path:
    work.mkdir(parents=True, exist_ok=True)
    heads = work / "heads.npz"
    if not heads.exists():
        log.info("Shaping heads. Anny's first start takes a minute or two.")
        with contextlib.redirect_stdout(sys.stderr):
            from pepper_tools.train.anny_heads import bake_heads

            bake_heads(min(renders // RENDERS_PER_HEAD, MOST_HEADS), seed).save(work / "partial.npz")
        (work / "partial.npz").replace(heads)
    return heads
