"""The commands that score, time and train the models."""

from pathlib import Path
from typing import Any

from pepper_app.cli.options import Parser, add_command, add_seed, number


def declare(commands: Any) -> None:
    for add in (_add_bench, _add_evaluation, _add_training):
        add(commands)


def _add_bench(commands: Any) -> None:
    bench = add_command(commands, "bench", "pepper_tools.bench.main:bench", "Measure speed and memory")
    bench.add_argument(
        "videos", nargs="*", type=Path, metavar="VIDEO", help="time these too, beside the simulated ones"
    )
    bench.add_argument("--peer-python", type=Path, metavar="PYTHON", help="an interpreter with mediapipe and openvino")
    bench.add_argument("--peer-models", type=Path, metavar="DIR", help="the folder of Intel's two networks")
    bench.add_argument("--bundle", type=Path, metavar="DIR", help="time this 32-bit bundle too, with AVX hidden")
    bench.add_argument("--store", action="store_true", help="time taps and a year's report too")
    sizes = "time every interface too, with folders of up to N photos"
    bench.add_argument("--interfaces", type=number(int, 10, 50_000), metavar="N", help=sizes)
    bench.add_argument("--l2cs", action="store_true", help="time L2CS's ResNet-50 too")


def _add_evaluation(commands: Any) -> None:
    evaluate = add_command(
        commands, "evaluate", "pepper_tools.evaluate.main:evaluate", "Score the models on labelled people"
    )
    evaluate.add_argument("dataset", metavar="DATASET", help="a dataset's folder, or `rendered` for held-out renders")
    compare = "another set of models, or `shipped`; may repeat"
    evaluate.add_argument("--compare", action="append", default=[], metavar="DIR", help=compare)
    evaluate.add_argument("--out", type=Path, metavar="DIR", help="for the page and the JSON (here)")
    _add_objects(evaluate)

    summary = "Score `analyze --scene` on labelled targets"
    scene = add_command(commands, "evaluate-scene", "pepper_tools.scene.evaluate:evaluate_scene", summary)
    scene.add_argument("dataset", type=Path, metavar="DATASET", help="ours, GazeFollow or VideoAttentionTarget")
    scene.add_argument("--compare", action="append", type=Path, default=[], metavar="DIR", help="another decoder")
    scene.add_argument("--camera", metavar="NAME", help="only this camera's frames")
    for parser in (evaluate, scene):
        parser.add_argument("--half", choices=["first", "second"], help="only every other person, by sorted name")


def _add_training(commands: Any) -> None:
    summary = "Fine-tune the models on a dataset, and export them"
    finetune = add_command(commands, "finetune", "pepper_tools.finetune.main:finetune", summary)
    finetune.add_argument("dataset", type=Path, metavar="DATASET")
    _add_out(finetune)
    recipes = ["default", "T1", "T2", "T3"]
    finetune.add_argument("--recipe", choices=recipes, default="default", help="T1 to T3 are the study's")
    finetune.add_argument("--camera", metavar="NAME", help="the robot's (default: the lens most like Pepper's)")
    finetune.add_argument("--fold", type=number(int, 1, 4), help="run only this fold, and export its network")
    finetune.add_argument("--cross-validate", action="store_true", help="keep each fold's models too, in fold-N")
    finetune.add_argument("--steps", type=number(int, 2), metavar="N", help="default: the recipe's own")
    finetune.add_argument("--renders", type=number(int, 16), metavar="N", help="rendered faces to keep in the mix")
    finetune.add_argument("--even-if-worse", action="store_true", help="export a model that tests worse than before")
    _add_objects(finetune)

    export = add_command(commands, "export", "pepper_tools.finetune.main:export", "Quantise models, and check them")
    export.add_argument("--weights", type=Path, metavar="FILE", help="float weights, in place of the models' own")
    export.add_argument("--dataset", type=Path, metavar="DIR", help="calibrate on this dataset's faces too")
    _add_out(export)

    summary = "Import your own copy of L2CS-Net, ETH-XGaze or ptgaze"
    imported = add_command(commands, "import-model", "pepper_tools.finetune.main:import_model", summary, models=False)
    imported.add_argument("checkpoint", type=Path, metavar="CHECKPOINT")
    _add_out(imported)

    train = add_command(commands, "train", "pepper_tools.train.main:train", "Train the gaze model", models=False)
    photographs: dict[str, Any] = {"action": "append", "default": [], "type": Path, "metavar": "DIR"}
    train.add_argument("--faces", **photographs, help="any photographs of people; they need no labels")
    train.add_argument("--portraits", **photographs, help="people who look into the lens; every third is left out")
    train.add_argument("--renders", type=number(int, 16), default=80_000, metavar="N", help="default: %(default)s")
    train.add_argument("--steps", type=number(int, 1), default=20_000, metavar="N", help="default: %(default)s")
    train.add_argument("--scene", action="store_true", help="then train the scene decoder too, as `train-scene` does")

    summary = "Train the decoder behind `analyze --scene`"
    scene = add_command(commands, "train-scene", "pepper_tools.scene.train:train_scene", summary, models=False)
    sets = "GazeFollow, then VideoAttentionTarget (default: rendered rooms)"
    scene.add_argument("datasets", nargs="*", type=Path, metavar="DATASET", help=sets)
    scene.add_argument("--rooms", type=number(int, 4), metavar="N", help="default: %(default)s")
    scene.add_argument("--epochs", type=number(int, 1), metavar="N", help="for each set (%(default)s)")
    scene.add_argument("--pixels", type=number(int, 56, 896), metavar="N", help="the encoder's side (%(default)s)")
    scene.add_argument("--width", type=number(int, 8, 1024), metavar="N", help="the decoder's channels (%(default)s)")
    parts = ["cone", "scene", "fusion"]
    scene.add_argument("--without", action="append", choices=parts, help="without the cone it is the published design")
    for parser in (train, scene):
        parser.set_defaults(datasets=[], rooms=1200, epochs=15, pixels=280, width=64, without=[])
        parser.add_argument("--out", type=Path, default=Path("runs/models"), metavar="DIR", help="default: %(default)s")
        parser.add_argument("--work", type=Path, default=Path("runs/work"), metavar="DIR", help="for what can resume")
        add_seed(parser)


def _add_out(parser: Parser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="for the new models")


def _add_objects(parser: Parser) -> None:
    among = "score the right object among these only, by their `object` or `marker`"
    parser.add_argument("--objects", type=lambda text: text.split(","), default=[], metavar="A,B,...", help=among)
