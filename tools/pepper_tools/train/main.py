"""`pepper-app train`: trains the gaze network from nothing, and writes a folder of models."""

import hashlib
from argparse import Namespace
from pathlib import Path
from pkgutil import resolve_name

import numpy as np

from pepper_app.analysis.media import gather, is_video
from pepper_app.cli.options import print_json
from pepper_app.vision.manifest import Calibration
from pepper_tools.optional_packages import need_train_extra

CALIBRATION_BATCHES = 8
# The only numbers that were set on labelled people; the model card says how.
CALIBRATION = Calibration(
    scale={"gaze_yaw": 0.94, "face_logit": 1.5},
    bias={"log_sigma_yaw": 0.06, "eye_contact_logit": 0.45, "face_logit": -3.9},
)


def train(options: Namespace) -> None:
    need_train_extra("torch", "anny")
    from pepper_tools.train.export import GAZE, refuse_drift, staged, write_int8, write_manifest
    from pepper_tools.train.rounds import train_network

    photographs, portraits = _pictures(options.faces), _pictures(options.portraits)
    del portraits[::3]  # they are left to score on
    sources = repr([[(path.name, path.stat().st_size) for path in paths] for paths in (photographs, portraits)])
    name = f"seed-{options.seed}-renders-{options.renders}-faces-{hashlib.sha256(sources.encode()).hexdigest()[:8]}"
    network, batches = train_network(
        photographs, portraits, options.renders, options.steps, options.seed, options.work / name
    )
    crops = np.concatenate([batches[step][0] for step in range(CALIBRATION_BATCHES)])
    with staged(options.out) as stage:
        refuse_drift(drift := write_int8(network, np.random.default_rng(0).permutation(crops), stage / GAZE))
        training = _provenance(options, len(photographs) + len(portraits))
        write_manifest(stage, {"calibration": CALIBRATION, "training": training})
    if options.json:
        print_json({"models": str(options.out), "int8_drift_degrees": drift})
    else:
        print(f"Wrote {options.out}, for --models. Its int8 gaze is {drift:.2f}° from the float one.")
    if options.scene:
        resolve_name("pepper_tools.scene.train:train_scene")(options)


def _pictures(folders: list[Path]) -> list[Path]:
    return [path for path in gather(folders) if not is_video(path)]


def _provenance(options: Namespace, photographs: int) -> dict[str, str]:
    data = "People rendered by this project, on heads from Anny (Apache-2.0) and MakeHuman (CC0)."
    folders = [(kind, folder.resolve().name) for kind in ("faces", "portraits") for folder in getattr(options, kind)]
    if folders:
        names = " and ".join(name for _, name in folders)
        data += f" {photographs} photographs from {names}, which were model-labelled. Their own terms apply."
    flags = [*folders, ("renders", options.renders), ("steps", options.steps), ("seed", options.seed)]
    return {"data": data, "command": " ".join(["pepper-app train", *(f"--{flag} {value}" for flag, value in flags)])}
