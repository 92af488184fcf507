"""Writes a folder of models: float weights, the float graph, the int8 graph that runs, and their manifest."""

import json
import logging
import shutil
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch import nn

from pepper_app.errors import UserError
from pepper_app.geometry import Array
from pepper_app.vision import crop, outputs
from pepper_app.vision.engine import Network
from pepper_app.vision.manifest import FORMAT, GazeModel, checksum, upgraded
from pepper_tools.deploy.ncnn_graph import to_ncnn

# isort: split
# After the engine, which turns onnxruntime's telemetry off before it loads.
from onnxruntime import quantization

GAZE, IMPORTED = "gaze", "imported"  # the stems of the two networks' files
WEIGHTS, FLOAT, INT8 = ".pt", ".float.onnx", ".int8.onnx"
MOST_DRIFT_DEGREES = 1.0
LEAST_AGREEMENT = 0.3  # a correlation
SIGNS = "Radians. Zero is at the camera. Yaw is positive to the picture's left, pitch is positive up."


class Batches(quantization.CalibrationDataReader):
    def __init__(self, crops: Array) -> None:
        self.batches = ({"crops": batch} for batch in np.array_split(crops, min(16, len(crops))))

    def get_next(self) -> dict[str, Array] | None:
        return next(self.batches, None)


@contextmanager
def staged(folder: Path, start: GazeModel | None = None) -> Iterator[Path]:
    """A folder to write in, holding a copy of `start`. Models in `folder` stay until the new ones have passed."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        stage = Path(scratch)
        for name in [*start.manifest["sha256"], "manifest.json"] if start else ():
            assert start
            shutil.copyfile(start.path.with_name(name), stage / name)
        yield stage
        for path in sorted(stage.iterdir(), key=lambda path: path.name == "manifest.json"):
            path.replace(folder / path.name)


def write_float(network: nn.Module, crops: Array, stem: Path) -> Path:
    torch.save(network.state_dict(), stem.with_suffix(WEIGHTS))
    write_onnx(network, {"crops": crops[:2]}, ["answers"], path := stem.with_suffix(FLOAT))
    return path


def write_onnx(network: nn.Module, inputs: dict[str, Array], names: list[str], path: Path) -> None:
    with warnings.catch_warnings(action="ignore"):  # torch's newer exporter would bring onnxscript for no gain
        torch.onnx.export(
            network.eval(),
            tuple(map(torch.from_numpy, inputs.values())),
            path,
            input_names=list(inputs),
            output_names=names,
            dynamic_axes={
                name: {0: "batch"} for name in [*inputs, *names] if name not in inputs or len(inputs[name]) > 1
            },
            opset_version=17,
            dynamo=False,
        )


def write_int8(network: nn.Module, crops: Array, stem: Path) -> float:
    """Returns the mean angle between the int8 and float gaze, in degrees, on crops that did not calibrate it."""
    exact, quantised = write_float(network, crops, stem), stem.with_suffix(INT8)
    logging.disable(logging.WARNING)  # the quantiser advises at length
    try:
        quantization.quant_pre_process(exact, exact, skip_symbolic_shape=True)
        quantization.quantize_static(
            exact,
            quantised,
            Batches(crops[::2]),
            quant_format=quantization.QuantFormat.QDQ,
            activation_type=quantization.QuantType.QUInt8,
            per_channel=True,
            reduce_range=True,  # full-range weights saturate on processors without VNNI
            nodes_to_exclude=[node.name for node in onnx.load(exact).graph.node if network.stays_float(node.name)],
            extra_options={"CalibMovingAverage": True},
        )
    finally:
        logging.disable(logging.NOTSET)
    drift = np.degrees(np.linalg.norm(gazes(exact, crops[1::2]) - gazes(quantised, crops[1::2]), axis=1)).mean()
    return float(drift)


def refuse_drift(drift: float) -> None:
    if not drift < MOST_DRIFT_DEGREES:
        raise UserError(f"The int8 gaze is {drift:.1f}° from the float one, so nothing was exported. Train for longer.")


def gazes(graph: Path, crops: Array) -> Array:
    network = Network(graph)
    return np.concatenate([network(np.array(crops[at : at + 8]))[0] for at in range(0, len(crops), 8)])[:, outputs.GAZE]


def sign_mistake(graph: Path, crops: Array, truth: Array) -> str | None:
    """A mirror must negate yaw and keep pitch, and both must rise with the truth."""
    direct, mirrored = gazes(graph, crops), gazes(graph, crops[..., ::-1]) * outputs.MIRROR[outputs.GAZE]
    for axis, name in enumerate(("yaw", "pitch")):
        with np.errstate(all="ignore"):
            with_mirror, with_truth = np.corrcoef([direct[:, axis], mirrored[:, axis], truth[:, axis]])[0, 1:]
        if not with_mirror > LEAST_AGREEMENT:
            return f"its {name} fails the mirror test, as when yaw and pitch are exchanged"
        if not with_truth > LEAST_AGREEMENT:
            return f"its {name} does not follow where rendered people look, as when a sign is wrong"
    return None


def check_for_the_robot(graph: Path) -> None:
    spec = find_spec("pnnx")
    assert spec and spec.origin
    with tempfile.TemporaryDirectory() as scratch:
        to_ncnn(Path(spec.origin).with_name("pnnx"), graph, Path(scratch) / GAZE)


def write_manifest(stage: Path, entries: dict[str, Any]) -> None:
    """`entries` go over those of the manifest that is there."""
    path = stage / "manifest.json"
    manifest = upgraded(json.loads(path.read_bytes())) if path.exists() else _first_manifest()
    manifest |= entries
    manifest["sha256"] = {file.name: checksum(file) for file in sorted(stage.iterdir()) if file != path}
    path.write_text(json.dumps(manifest, indent=2, default=_plain) + "\n")


def _plain(value: object) -> object:
    return value.round(6).tolist() if isinstance(value, np.ndarray) else vars(value)


def _first_manifest() -> dict[str, Any]:
    return {
        "format": FORMAT,
        "model": GAZE + INT8,
        "licence": "Apache-2.0",
        "input": {
            "shape": ["batch", 1, crop.HEIGHT, crop.WIDTH],
            "pixels": "grey, standardised by pepper_app.vision.crop",
            "eye_span_px": crop.SPAN_PX,
            "eyes_px": crop.EYES_PX,
        },
        "outputs": list(outputs.OUTPUTS),
        "signs": SIGNS,
        "irises": [],
    }
