"""The three commands. Each loads torch only after it has checked what it was given."""

import logging
import tempfile
from argparse import Namespace
from pathlib import Path

import numpy as np

from pepper_app.cli.options import print_json
from pepper_app.errors import UserError
from pepper_app.vision.finder import FaceFinder
from pepper_app.vision.manifest import GazeModel
from pepper_tools.collect.uses import note_use
from pepper_tools.dataset import load_dataset, people
from pepper_tools.optional_packages import need_train_extra
from pepper_tools.table import print_table

log = logging.getLogger(__name__)

CHECK_RENDERS, CALIBRATION_FRAMES = 64, 400


def finetune(options: Namespace) -> None:
    need_train_extra("torch", "pnnx", "pandas", "matplotlib")
    finder = FaceFinder(options.models)
    _keep_apart(options.out, finder.model)
    samples = [sample for sample in load_dataset(options.dataset) if sample.attentive]
    from pepper_tools.evaluate.frames import Layout
    from pepper_tools.evaluate.study import COLUMNS, summary
    from pepper_tools.finetune.run import FineTune, robots_camera, splits

    if not samples:
        raise UserError(f"Every frame of {options.dataset} is marked as not attentive. Check that column.")
    layout, camera = Layout(samples, options.objects), robots_camera(samples, options.camera)
    folds = splits(samples, camera, options.recipe == "T3", None if options.cross_validate else options.fold)
    note_use(options.dataset, people(samples), options.out)  # first, since a run that is stopped leaves checkpoints
    if (frames := FineTune(options, folds, layout, finder).run()) is None:
        return
    frames = frames.assign(sigma=np.nan, sigmas_off=np.nan)  # since rescaled
    rows = {when: summary(some) for when, some in frames.groupby("model", sort=False)}
    kept = [options.out / f"fold-{fold}" for fold in folds if options.cross_validate]
    tested, models = sorted(set(frames.subject)), list(map(str, [*kept, options.out]))
    if options.json:
        print_json({"models": models, "camera": camera.name, "tested_on": tested, **rows})
    else:
        print(f"On '{camera.name}', and {len(tested)} people, each scored by a network that did not train on them:")
        print_table(rows, COLUMNS)
        print(f"Wrote {', '.join(models)}, for --models and deploy.sh. loss.svg there plots the training.")


def export(options: Namespace) -> None:
    need_train_extra("torch", "pnnx")
    finder = FaceFinder(options.models)
    _keep_apart(options.out, start := finder.model)
    samples = load_dataset(options.dataset) if options.dataset else []
    from pepper_tools.finetune.learning import learner_for, photographs, write_graphs
    from pepper_tools.train.export import INT8, refuse_drift, staged, write_manifest

    learner = learner_for(start, options.weights)
    some = samples[:: 1 + len(samples) // CALIBRATION_FRAMES]
    real = list(photographs(learner, finder, some).values()) if some else []
    with tempfile.TemporaryDirectory() as work, staged(options.out, start) as stage:
        learner.render(Path(work), 4 * learner.BATCH)
        refuse_drift(drift := write_graphs(learner, real, stage))
        imported = start.imported and {"imported": {"kind": start.imported.kind, "model": learner.STEM + INT8}}
        write_manifest(stage, imported or {})
    report = {"models": str(options.out), "int8_drift_degrees": drift, "real_crops": len(real)}
    print_json(report) if options.json else print(f"Wrote {options.out}. Its int8 gaze is {drift:.2f}° from float.")


def import_model(options: Namespace) -> None:
    need_train_extra("torch")
    _keep_apart(options.out, shipped := GazeModel.load())
    from pepper_tools.finetune.imported_learner import ImportedLearner
    from pepper_tools.finetune.recipes import stacked
    from pepper_tools.finetune.research import LICENCES, load_research_model
    from pepper_tools.train.export import IMPORTED, sign_mistake, staged, write_float, write_manifest

    learner, rng = ImportedLearner(network := load_research_model(options.checkpoint)), np.random.default_rng(0)
    learner.render(options.out, CHECK_RENDERS // 2)
    crops, truth = stacked([learner.rendered_example(rng) for _ in range(CHECK_RENDERS // 4)])
    with staged(options.out, shipped) as stage:
        graph = write_float(network, crops, stage / IMPORTED)
        mistake = sign_mistake(graph, crops, truth)
        imported = {"kind": network.KIND, "model": graph.name}
        write_manifest(stage, {"imported": imported, "licence": LICENCES[network.KIND]})
    if mistake:
        log.warning("warning: on rendered people, %s. Check that this is a trained model.", mistake)
    if options.json:
        print_json({"models": str(options.out), "kind": network.KIND, "licence": LICENCES[network.KIND]})
    else:
        print(f"Wrote {options.out}, for --models on a workstation.\nLicence: {LICENCES[network.KIND]}")


def _keep_apart(out: Path, start: GazeModel) -> None:
    if out.resolve() == start.path.parent.resolve():
        raise UserError(f"{out} holds the models to start from, which would be lost. Give --out another folder.")
