"""One fine-tune: from folds of the people to an exported folder."""

import hashlib
import logging
import math
from argparse import Namespace
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd
import torch

from pepper_app.errors import UserError
from pepper_app.geometry import Intrinsics
from pepper_app.vision.finder import FaceFinder
from pepper_app.vision.manifest import SIGMAS, Calibration, GazeModel
from pepper_tools.dataset import Camera, Sample, people
from pepper_tools.evaluate.frames import Layout, score_frames
from pepper_tools.evaluate.measures import REGION_90
from pepper_tools.finetune.learning import learner_for, photographs, write_graphs
from pepper_tools.finetune.recipes import Learner, training_plan
from pepper_tools.finetune.verdict import is_worse
from pepper_tools.plots import figure, svg
from pepper_tools.train.export import FLOAT, INT8, MOST_DRIFT_DEGREES, refuse_drift, staged, write_manifest
from pepper_tools.train.loop import RANK, optimise, rank_zero_first

log = logging.getLogger(__name__)

FOLDS, FEWEST_TO_CALIBRATE = 4, 40
MOST_PHOTOGRAPHS = 20_000  # spread evenly; a study's ten frames of one dot are nearly one picture


@dataclass(frozen=True)
class Split:
    training: list[Sample]
    test: list[Sample]  # other people, on the robot's camera


def splits(samples: list[Sample], camera: Camera, one_camera: bool, only: int | None = None) -> dict[int, Split]:
    """By fold. Only those whom the robot's camera saw can be tested on."""
    seen = people([sample for sample in samples if sample.camera == camera])
    if len(seen) < (fewest := max(only or 0, 2)):
        cause = f"The dataset has {len(seen)} participant{'s' * (len(seen) != 1)}, as seen by '{camera.name}'"
        raise UserError(f"{cause}, and some must be kept out to test on. Collect {fewest} or more.")
    usable = [sample for sample in samples if sample.camera == camera or not one_camera]
    usable, found = usable[:: 1 + len(usable) // MOST_PHOTOGRAPHS], {}
    for fold in [only] if only else range(1, min(FOLDS, len(seen)) + 1):
        held_out = set(seen[fold - 1 :: FOLDS])
        test = [sample for sample in samples if sample.subject in held_out and sample.camera == camera]
        found[fold] = Split([sample for sample in usable if sample.subject not in held_out], test)
    return found


def robots_camera(samples: list[Sample], name: str | None) -> Camera:
    """The one named, or else the one whose lens is most like Pepper's."""
    cameras = dict.fromkeys(sample.camera for sample in samples)
    named = [camera for camera in cameras if name is None or camera.name.casefold() == name.casefold()]
    if not named:
        raise UserError(f"The dataset has no camera '{name}'. Name one of {', '.join(c.name for c in cameras)}.")
    pepper = Intrinsics.pepper()
    return min(named, key=lambda camera: abs((camera.intrinsics or pepper).fx - pepper.fx))


class FineTune:
    """Each fold trains a network, and tests it on the people whom it left out. The mean of those networks is exported.

    So everyone is tested on, and everyone is learned from, with no further training.
    """

    def __init__(self, options: Namespace, splits: dict[int, Split], layout: Layout, finder: FaceFinder) -> None:
        self._options, self._splits, self._layout, self._finder = options, splits, layout, finder
        self._start, self._work = finder.model, options.out / "work"
        everyone = {sample.source: sample for split in splits.values() for sample in split.training}
        self._photographs = photographs(learner_for(self._start), finder, list(everyone.values()))
        self._work.mkdir(parents=True, exist_ok=True)

    def run(self) -> pd.DataFrame | None:
        """Returns the test frames' scores, before and after; under torchrun, to the first process alone."""
        weights, curves, scores = [], [], []
        for fold, split in self._splits.items():
            real = [self._photographs[one.source] for one in split.training if one.source in self._photographs]
            log.info("Fold %d trains on %d faces of %d people", fold, len(real), len(people(split.training)))
            learner, losses = self._train(split, real)
            weights.append(learner.network.state_dict())
            curves.append(losses)
            if RANK == 0:
                scores.append(self._test(fold, learner, real))
        if RANK:
            return None

        frames = pd.concat(scores, ignore_index=True)
        (self._options.out / "loss.svg").write_text(loss_plot(curves), "utf-8")
        if (worse := is_worse(frames)) and not self._options.even_if_worse:
            cause = f"The fine-tuned model is worse on people that it did not train on: {worse}"
            raise UserError(f"{cause}. Collect more people, or add --even-if-worse, which does not train again.")
        learner.network.load_state_dict({name: _mean([one[name] for one in weights]) for name in weights[0]})
        with staged(self._options.out, self._start) as stage:
            self._write(learner, list(self._photographs.values()), stage)
            _set_sigma(stage, frames[frames.model == "after"])
        return frames

    def _train(self, split: Split, real: list[Any]) -> tuple[Learner, list[float]]:
        options, learner = self._options, learner_for(self._start)
        with rank_zero_first():
            learner.render(self._work, options.renders or learner.RENDERS)
        # A checkpoint resumes only the very run that wrote it.
        run = (self._start.manifest, options.recipe, options.steps, options.renders, split.training)
        checkpoint = self._work / f"{hashlib.sha256(repr(run).encode()).hexdigest()[:12]}.pt"
        with training_plan(options.recipe, learner, real, options.steps) as plan:
            return learner, optimise(learner.network, plan, checkpoint)

    def _test(self, fold: int, learner: Learner, real: list[Any]) -> pd.DataFrame:
        test, parent = self._splits[fold].test, self._options.out if self._options.cross_validate else self._work
        with staged(parent / f"fold-{fold}", self._start) as stage:
            self._write(learner, real, stage)
            after = score_frames(test, self._layout, FaceFinder(stage), "after")
            _set_sigma(stage, after)
        return pd.concat([score_frames(test, self._layout, self._finder, "before"), after]).assign(fold=fold)

    def _write(self, learner: Learner, real: list[Any], stage: Path) -> None:
        options, start = self._options, self._start
        drift, graph = write_graphs(learner, real, stage), learner.STEM + INT8
        if start.imported and not drift < MOST_DRIFT_DEGREES:  # some ResNets quantise badly, and need not
            log.info("Its int8 gaze is %.1f° from the float one, so it will run in float", drift)
            graph = learner.STEM + FLOAT
        else:
            refuse_drift(drift)
        step = {"recipe": options.recipe, "dataset": options.dataset.resolve().name, "frames": len(real)}
        entries = {
            "licence": f"{start.manifest.get('licence', '').rstrip('.')}. The terms of {step['dataset']} apply too.",
            "fine_tuned": [*start.manifest.get("fine_tuned", []), step | {"int8_drift_degrees": round(drift, 2)}],
            "calibration": start.calibration if start.imported else without_gaze_terms(start.calibration),
            "irises": start.irises + (learner.irises(real) if options.recipe == "default" else []),
            **({"imported": {"kind": start.imported.kind, "model": graph}} if start.imported else {}),
        }
        write_manifest(stage, entries)


def _mean(tensors: list[torch.Tensor]) -> torch.Tensor:
    """Networks that were fine-tuned from one start stay so near each other that their weights can be averaged."""
    return torch.stack(tensors).double().mean(0).to(tensors[0].dtype)


def _set_sigma(stage: Path, held_out: pd.DataFrame) -> None:
    """A network is surest of the people that it trained on. Scaling every sigma alike leaves the gaze as it is."""
    model = GazeModel.load(stage)
    if not model.imported and held_out.sigmas_off.notna().sum() >= FEWEST_TO_CALIBRATE:
        wider, bias = held_out.sigmas_off.quantile(0.9) / REGION_90, model.calibration.bias
        bias = bias | {name: round(bias.get(name, 0) + math.log(wider), 4) for name in SIGMAS}
        irises = [replace(fit, sigma=fit.sigma * wider) for fit in model.irises]
        write_manifest(stage, {"calibration": replace(model.calibration, bias=bias), "irises": irises})


def without_gaze_terms(calibration: Calibration) -> Calibration:
    """A network that has learned from true labels no longer has the error that those terms took off."""
    kept = (
        {name: terms[name] for name in terms if not name.startswith("gaze")} for terms in vars(calibration).values()
    )
    return Calibration(*kept)


def loss_plot(folds: list[list[float]]) -> str:
    with figure(7, 3.5) as drawing:
        axes = drawing.subplots()
        for index, losses in enumerate(folds):
            axes.plot(losses, f"C{index}", alpha=0.2, linewidth=0.7)
            axes.plot(pd.Series(losses).rolling(25, 1, center=True).mean(), f"C{index}")
        axes.set(xlabel="step", ylabel="training loss", ylim=(0, 1.2 * max(map(max, folds))))
        return svg(drawing)
