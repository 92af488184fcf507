"""The steps that fine-tuning and exporting share."""

from pathlib import Path
from typing import Any

import numpy as np

from pepper_app.errors import UserError
from pepper_app.vision import outputs
from pepper_app.vision.finder import FaceFinder
from pepper_app.vision.manifest import GazeModel
from pepper_tools.dataset import Sample
from pepper_tools.finetune.gaze_learner import GazeLearner
from pepper_tools.finetune.imported_learner import ImportedLearner
from pepper_tools.finetune.recipes import Learner, stacked
from pepper_tools.finetune.research import load_research_model
from pepper_tools.parallel import on_threads
from pepper_tools.train.export import FLOAT, IMPORTED, WEIGHTS, check_for_the_robot, sign_mistake, write_int8

CALIBRATION_BATCHES = 4


def learner_for(start: GazeModel, weights: Path | None = None) -> Learner:
    if not start.imported:
        return GazeLearner(start, weights)
    network = load_research_model(weights or start.path.with_name(IMPORTED + WEIGHTS))
    if start.imported.kind != network.KIND:
        raise UserError(f"{weights} is {network.KIND}, and the models are {start.imported.kind}. Use import-model.")
    return ImportedLearner(network)


def photographs(learner: Learner, finder: FaceFinder, samples: list[Sample]) -> dict[str, Any]:
    """Crops of the labelled faces, by source. They stay in memory, so that only the dataset holds pictures."""

    def photograph(sample: Sample) -> object:
        reading = sample.reading(finder, picture := sample.picture())
        return reading and learner.photograph(sample, picture, reading)

    crops = on_threads(photograph, samples, "finding faces")
    found = {sample.source: crop for sample, crop in zip(samples, crops, strict=True) if crop}
    if 2 * len(found) < len(samples) or not found:
        cause = f"Only {len(found)} of {len(samples)} frames have a face where their label says"
        raise UserError(f"{cause}. Check face_x, _y and _z, and the lens in cameras.yaml.")
    return found


def write_graphs(learner: Learner, real: list[Any], stage: Path) -> float:
    """Calibrates on real crops as well as rendered ones, and checks the result. Returns the int8 drift in degrees."""
    rng, count, stem = np.random.default_rng(0), CALIBRATION_BATCHES * learner.BATCH, stage / learner.STEM
    crops, truth = stacked([learner.rendered_example(rng) for _ in range(count)])
    chosen = rng.integers(len(real), size=count).tolist() if real else []
    calibration = np.array([*crops, *(learner.real_example(real[index], rng)[0] for index in chosen)])
    drift = write_int8(learner.network, rng.permutation(calibration), stem)
    known = ~np.isnan(truth[:, outputs.GAZE]).any(1)
    if mistake := sign_mistake(stem.with_suffix(FLOAT), crops[known], truth[known, outputs.GAZE]):
        raise UserError(f"Nothing was exported, because {mistake}. Check the weights, and the labels' axes.")
    if isinstance(learner, GazeLearner):
        check_for_the_robot(stem.with_suffix(FLOAT))
    return drift
