"""Adds the workstation's subcommands to `pepper-app`."""

from pathlib import Path
from typing import Any

from pepper_app.cli.options import Parser, add_command, number, numbers


def add_commands(commands: Any) -> None:
    for add in (_add_simulation, _add_study, _add_training):
        add(commands)


def _add_simulation(commands: Any) -> None:
    demo = add_command(
        commands, "demo", "pepper_tools.demo.main:demo", "A simulated Pepper, the application and a live page"
    )
    demo.add_argument("--headless", action="store_true", help="print events, and serve no page")
    demo.add_argument("--seconds", type=number(float, 0), metavar="N", help="stop after N seconds of the robot's time")
    person = demo.add_mutually_exclusive_group()
    person.add_argument("--camera", type=number(int, 0, 99), metavar="N", help="put webcam N in front of the robot")
    person.add_argument("--video", type=Path, metavar="FILE", help="put a video in front of the robot")
    demo.add_argument("--port", type=number(int, 0, 65535), help="the page's port (default: 8765, if that is free)")
    demo.add_argument("--no-browser", action="store_true", help="print the page's address without opening it")
    demo.add_argument("--scene", action="store_true", help="show heatmaps of where looks end; downloads DINOv2 once")
    _add_room(demo)

    sim = add_command(
        commands, "sim", "pepper_tools.sim.host:host", "The simulated Pepper alone", json=False, models=False
    )
    sim.add_argument("--listen", default="tcp://127.0.0.1:9559", metavar="URL", help="default: %(default)s")
    sim.add_argument("--naoqi", choices=["2.5", "2.9"], default="2.5", help="which services it has (2.5)")
    sim.add_argument("--close-flap", action="store_true", help="close the charging flap, so that the wheels drive")
    _add_room(sim)

    trials = add_command(
        commands, "trials", "pepper_tools.sim.score:trials", "Closed-loop joint attention in simulation"
    )
    trials.add_argument("--site", action="append", metavar="FILE", help="may repeat (default: table, study and store)")
    situations = "score whole visits, with questions and corrections, in every situation or in those that are named"
    trials.add_argument("--situations", nargs="*", metavar="WORD", help=situations)
    count = "looks at an object for each site (60), or visits for each situation (12)"
    trials.add_argument("--count", type=number(int, 1, 10_000), help=count)
    trials.add_argument("--no-target", type=number(int, 0, 10_000), default=50, help="trials with no such look (50)")
    trials.add_argument("--fps", type=number(int, 3, 30), default=10, help="frames a second (10)")
    error = "give each person a fixed gaze error with these standard deviations, in degrees"
    error += " (none, or 3,4.5 with --situations)"
    trials.add_argument("--person-error", type=numbers(2, 0, 30), metavar="YAW,PITCH", help=error)
    slowdown = "advance the robot's clock by N times the CPU time that the application takes; Pepper's Atom is about 30"
    trials.add_argument("--slowdown", type=number(float, 0, 1000), default=0, metavar="N", help=slowdown)
    _add_seed(trials)

    soak = add_command(commands, "soak", "pepper_tools.soak.main:soak", "A simulated day in a store, with every fault")
    soak.add_argument("--hours", type=number(float, 0.01, 1000), default=12, help="default: %(default)s")
    soak.add_argument("--fps", type=number(int, 3, 30), default=3, help="frames a second (%(default)s)")
    soak.add_argument("--site", default="store", metavar="FILE", help="whose objects are on display (%(default)s)")
    _add_seed(soak)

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


def _add_study(commands: Any) -> None:
    summary = "Record people who look where they are asked to"
    collect = add_command(commands, "collect", "pepper_tools.collect.main:collect", summary, json=False, models=False)
    collect.add_argument("dataset", type=Path, metavar="DATASET", help="the folder to make, or to carry on in")
    collect.add_argument("--robot", metavar="URL", help="as for `run`")
    collect.add_argument("--protocol", choices=["table", "screen"], default="table", help="default: %(default)s")
    collect.add_argument("--site", metavar="FILE", help="the objects and the mark of the table protocol")
    collect.add_argument("--lab", type=Path, metavar="FILE", help="screen, spots and second camera (the study's)")
    collect.add_argument("--rounds", type=number(int, 1, 50), metavar="N", help="looks at each target (3; screen: 1)")
    collect.add_argument("--consent", type=Path, metavar="FILE", help="your own text for participants to agree to")
    collect.add_argument("--port", type=number(int, 0, 65535), default=0, help="the page's port (any free one)")
    collect.add_argument("--erase", metavar="CODE", help="remove this participant from the dataset, and stop")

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
    finetune.add_argument("--fold", type=number(int, 1, 4), default=1, help="the quarter of the people to test on (1)")
    finetune.add_argument("--cross-validate", action="store_true", help="run all four folds, and pool their scores")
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

    train = add_command(
        commands, "train", "pepper_tools.train.main:train", "Train the gaze model from nothing", models=False
    )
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
        _add_seed(parser)


def _add_out(parser: Parser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="for the new models")


def _add_objects(parser: Parser) -> None:
    among = "score the right object among these only, by their `object` or `marker`"
    parser.add_argument("--objects", type=lambda text: text.split(","), default=[], metavar="A,B,...", help=among)


def _add_room(parser: Parser) -> None:
    parser.add_argument(
        "--site", default="table", metavar="FILE", help="a site file, or table (default), study or store"
    )
    _add_seed(parser)


def _add_seed(parser: Parser) -> None:
    parser.add_argument("--seed", type=number(int, 0, 999_999), default=0, help="default: %(default)s")
