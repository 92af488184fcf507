"""`pepper-app train-scene`: trains the scene decoder, on rendered rooms or on datasets."""

import hashlib
import json
from argparse import Namespace

import numpy as np

from pepper_app.analysis.scene.dinov2 import PATCH_PX
from pepper_app.analysis.scene.reader import FORMAT, GRAPH, MANIFEST, Decoder
from pepper_app.cli.options import print_json
from pepper_app.errors import UserError
from pepper_app.vision.manifest import GazeModel, checksum
from pepper_tools.optional_packages import need_train_extra
from pepper_tools.scene.annotations import reader_for
from pepper_tools.scene.training_set import photographed_looks, rendered_looks


def train_scene(options: Namespace) -> None:
    need_train_extra("torch")
    if options.pixels % (4 * PATCH_PX) or options.width % 4:
        raise UserError("--pixels must be a multiple of 56, such as 280 or 448, and --width one of 4.")
    sets = [reader_for(folder)(folder, "train") for folder in options.datasets]
    import torch

    from pepper_tools.scene.decoder import SceneDecoder
    from pepper_tools.scene.fit import Batches, fit_stage
    from pepper_tools.train.export import staged, write_onnx
    from pepper_tools.train.loop import RANK, rank_zero_first

    rooms = (options.rooms, options.seed, options.pixels)
    with rank_zero_first():
        stages = [
            photographed_looks(pictures, options.pixels, options.work / _name("photographs", pictures, options.pixels))
            for pictures in sets
        ] or [rendered_looks(*rooms, options.work / _name("rooms", rooms))]
    if not all(stages):
        raise UserError("There is no head to learn from. Check the annotations, or give more --rooms.")
    torch.manual_seed(options.seed)
    decoder = SceneDecoder(options.pixels // PATCH_PX, options.width, options.without)
    recipe = {name: vars(options)[name] for name in ("rooms", "epochs", "width", "without", "seed")}
    for index, looks in enumerate(stages):
        checkpoint = options.work / _name("decoder", recipe, [stage[0].features for stage in stages], index)
        batches = Batches(looks, with_cone="cone" not in options.without)
        fit_stage(decoder, batches, options.epochs, index == 0, index == len(stages) - 1, checkpoint)
    if RANK:
        return

    features, prompts, _, _ = batches[0]
    # A folder with no gaze model gets the shipped one, so that it is ready for --models.
    with staged(options.out, None if (options.out / "manifest.json").exists() else GazeModel.load()) as stage:
        inputs = {"features": features[:1].astype(np.float32), "prompts": prompts[:2]}
        write_onnx(decoder, inputs, ["heatmaps", "inside"], stage / GRAPH)
        data = [folder.resolve().name for folder in options.datasets]
        manifest = {
            "format": FORMAT,
            "side_px": options.pixels,
            "in_frame_by_ray": not (data or "cone" in options.without),
            "licence": f"The terms of {' and '.join(data)} apply." if data else "Apache-2.0",
            "training": {"data": data or "Rooms rendered by this project. No photographs.", **recipe},
            "sha256": checksum(stage / GRAPH),
        }
        (stage / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n")
        Decoder.load(stage).network(inputs["features"], prompts[:3])
    print_json({"models": str(options.out)}) if options.json else print(f"Wrote {options.out}, for --scene --models.")


def _name(kind: str, *recipe: object) -> str:
    return f"{kind}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:10]}"
