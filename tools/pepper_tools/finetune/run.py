"""One fine-tune: from a split of the people to an exported folder."""

import hashlib
import logging
import math
from argparse import Namespace
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from pepper_app.errors import UserError
from pepper_app.geometry import Intrinsics
from pepper_app.vision.finder import FaceFinder
from pepper_app.vision.manifest import SIGMAS, Calibration
from pepper_tools.dataset import Camera, Sample, people
from pepper_tools.evaluate.frames import Layout, score_frames
from pepper_tools.evaluate.measures import REGION_90
from pepper_tools.evaluate.study import summary
from pepper_tools.finetune.learning import is_worse, learner_for, photographs, write_graphs
from pepper_tools.finetune.recipes import training_plan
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

    @classmethod
    def of(cls, samples: list[Sample], fold: int, camera: Camera, one_camera: bool) -> "Split":
        everyone = people(samples)
        if len(everyone) < max(fold, 2):
            cause = f"The dataset has {len(everyone)} participant{'s' * (len(everyone) != 1)}"
            raise UserError(f"{cause}, and some must be kept out to test on. Collect {max(fold, 2)} or more.")
        held_out = set(everyone[fold - 1 :: FOLDS])
        training = [s for s in samples if s.subject not in held_out and (s.camera == camera or not one_camera)]
        test = [s for s in samples if s.subject in held_out and s.camera == camera]
        if not (training and test):
            raise UserError(f"Too few people were seen by '{camera.name}'. Choose another --camera or --fold.")
        return cls(training[:: 1 + len(training) // MOST_PHOTOGRAPHS], test)


def robots_camera(samples: list[Sample], name: str | None) -> Camera:
    """The one named, or else the one whose lens is most like Pepper's."""
    cameras = dict.fromkeys(sample.camera for sample in samples)
    named = [camera for camera in cameras if name is None or camera.name.casefold() == name.casefold()]
    if not named:
        raise UserError(f"The dataset has no camera '{name}'. Name one of {', '.join(c.name for c in cameras)}.")
    pepper = Intrinsics.pepper()
    return min(named, key=lambda camera: abs((camera.intrinsics or pepper).fx - pepper.fx))


def fine_tune(options: Namespace, split: Split, layout: Layout, finder: FaceFinder, out: Path) -> pd.DataFrame | None:
    """Returns the test frames' scores, before and after; under torchrun, to the first process alone."""
    start, work = finder.model, options.out / "work"
    learner = learner_for(start)
    real = photographs(learner, finder, split.training)
    log.info(
        "Training on %d faces in %d frames of %d people", len(real), len(split.training), len(people(split.training))
    )
    work.mkdir(parents=True, exist_ok=True)
    with rank_zero_first():
        learner.render(work, options.renders or learner.RENDERS)
    # A checkpoint resumes only the very run that wrote it.
    run = (start.manifest, options.recipe, options.steps, options.renders, split.training)
    checkpoint = work / f"{hashlib.sha256(repr(run).encode()).hexdigest()[:12]}.pt"
    with training_plan(options.recipe, learner, real, options.steps) as plan:
        losses = optimise(learner.network, plan, checkpoint)
    if RANK:
        return None

    with staged(out, start) as stage:
        (out / "loss.svg").write_text(loss_plot(losses), "utf-8")
        drift = write_graphs(learner, real, stage)
        graph = learner.STEM + INT8
        if start.imported and not drift < MOST_DRIFT_DEGREES:  # some ResNets quantise badly, and need not
            log.info("Its int8 gaze is %.1f° from the float one, so it will run in float", drift)
            graph = learner.STEM + FLOAT
        else:
            refuse_drift(drift)
        step = {"recipe": options.recipe, "dataset": options.dataset.resolve().name, "frames": len(real)}
        entries = {
            "licence": f"{start.manifest.get('licence', '').rstrip('.')}. The terms of {step['dataset']} apply too.",
            "fine_tuned": [*start.manifest.get("fine_tuned", []), step | {"int8_drift_degrees": round(drift, 2)}],
            **({"imported": {"kind": start.imported.kind, "model": graph}} if start.imported else {}),
        }
        irises = start.irises + (learner.irises(real) if options.recipe == "default" else [])
        calibration = start.calibration if start.imported else without_gaze_terms(start.calibration)
        write_manifest(stage, entries | {"calibration": calibration, "irises": irises})
        before = score_frames(split.test, layout, finder, "before")
        after = score_frames(split.test, layout, FaceFinder(stage), "after")
        if (worse := is_worse(summary(after), summary(before))) and not options.even_if_worse:
            cause = f"The fine-tuned model is worse on people that it did not train on: {worse}"
            raise UserError(f"{cause}. Collect more people, or export it with --even-if-worse.")
        if not start.imported and after.sigmas_off.notna().sum() >= FEWEST_TO_CALIBRATE:
            # A network is surest of the people that it trained on. Scaling every sigma alike leaves the gaze as it is.
            wider = after.sigmas_off.quantile(0.9) / REGION_90
            bias = calibration.bias
            bias = bias | {name: round(bias.get(name, 0) + math.log(wider), 4) for name in SIGMAS}
            irises = [replace(fit, sigma=fit.sigma * wider) for fit in irises]
            write_manifest(stage, {"calibration": replace(calibration, bias=bias), "irises": irises})
    return pd.concat([before, after])


def without_gaze_terms(calibration: Calibration) -> Calibration:
    """A network that has learned from true labels no longer has the error that those terms took off."""
    kept = (
        {name: terms[name] for name in terms if not name.startswith("gaze")} for terms in vars(calibration).values()
    )
    return Calibration(*kept)


def loss_plot(losses: list[float]) -> str:
    with figure(7, 3.5) as drawing:
        axes = drawing.subplots()
        axes.plot(losses, alpha=0.3, linewidth=0.7)
        axes.plot(pd.Series(losses).rolling(25, 1, center=True).mean(), "C0")
        axes.set(xlabel="step", ylabel="training loss", ylim=(0, 1.2 * np.max(losses)))
        return svg(drawing)
