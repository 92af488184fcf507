"""Finds what a network mistakes for eyes, so that its next round can learn to refuse it.

A network that centres its own crop seeks out whatever looks most like eyes: a hairline, a mouth, or an upside-down
face. Crops at random are much easier than those.
"""

from pathlib import Path

import numpy as np

from pepper_app.geometry import EYE_SPAN, Array
from pepper_app.vision.gaze import GazeReader
from pepper_app.vision.manifest import Calibration
from pepper_tools.photographs.faces import CAMERA, FAR, VIEW
from pepper_tools.render import framing
from pepper_tools.shards import Shards, shard_sizes, write_shards
from pepper_tools.train.examples import WITHIN_REACH
from pepper_tools.train.renders import RENDER

TEMPTING = -1.0  # the network's logit
MARGIN_PX = 64


def decoy_shards(pictures: list[Path], graph: Path, folder: Path, tries: int, seed: tuple[int, ...]) -> list[Path]:
    jobs = [(pictures, graph, (*seed, number), size) for number, size in enumerate(shard_sizes(tries))]
    return write_shards(_mistakes, jobs, folder, "finding decoys")


def _mistakes(paths: list[Path], graph: Path, seed: tuple[int, ...], tries: int) -> Array:
    pictures, reader, rng = Shards(paths), GazeReader(graph, Calibration()), np.random.default_rng(seed)
    camera, found = CAMERA.window(-MARGIN_PX, -MARGIN_PX, 1), []
    for index in rng.integers(len(pictures), size=tries):
        image = np.pad(pictures[index]["image"], MARGIN_PX, "symmetric")
        if rng.random() < 0.4:
            start = VIEW.shifted(*rng.normal([0, 10, 0, np.pi], [6, 18, 0.2, 0.8]))
        else:
            start = VIEW.shifted(*rng.uniform([-60, -65, -1.2, -np.pi], [60, 60, -0.2, np.pi]))
        reading = reader.settle(image, camera, start)
        if reading.certainty > TEMPTING and (abs(reading.view.shift_to(VIEW)) > 1.2 * WITHIN_REACH).any():
            found.append(reading.view.photograph(image, camera, framing.SPAN_PX, framing.EYES_PX, framing.SIZE))
    shard = np.zeros(len(found), RENDER)
    shard["image"], shard["distance"], shard["span"] = np.reshape(found, (-1, *framing.SIZE)), FAR, EYE_SPAN
    return shard
