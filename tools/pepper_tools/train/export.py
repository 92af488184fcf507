"""Writes a folder of models: float weights, the float graph, the int8 graph that runs, and their manifest."""

import json
import tempfile
import warnings
from pathlib import Path

import numpy as np
import torch

from pepper_app.errors import UserError
from pepper_app.geometry import Array
from pepper_app.vision import crop, outputs
from pepper_app.vision.engine import Network
from pepper_app.vision.manifest import FORMAT, checksum
from pepper_tools.train.network import GazeNetwork

# isort: split
# After the engine, which turns onnxruntime's telemetry off before it loads.
from onnxruntime import quantization

WEIGHTS, FLOAT, INT8 = "gaze.pt", "gaze.float.onnx", "gaze.int8.onnx"
MOST_DRIFT_DEGREES = 1.0
# The only numbers that were set on real people; the model card says how.
CALIBRATION = {"sigma_scale": 0.7, "eye_contact_scale": 0.72, "eye_contact_bias": 0.46}


class Calibration(quantization.CalibrationDataReader):
    def __init__(self, crops: Array) -> None:
        self.batches = ({"crops": batch} for batch in np.array_split(crops, 8))

    def get_next(self) -> dict[str, Array] | None:
        return next(self.batches, None)


def export(network: GazeNetwork, landmarks: Array, crops: Array, training: dict[str, str], folder: Path) -> float:
    """Returns the mean angle between the int8 and float gaze, in degrees, on crops that did not calibrate it."""
    calibration, check = np.array_split(crops, 2)
    folder.mkdir(parents=True, exist_ok=True)
    # Models already in the folder stay until the new ones have passed.
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        staged = Path(scratch)
        torch.save(network.state_dict(), staged / WEIGHTS)
        write_graphs(network, calibration, staged)
        exact, quantised = (Network(staged / name)(check)[0][:, outputs.GAZE] for name in (FLOAT, INT8))
        drift = float(np.degrees(np.linalg.norm(exact - quantised, axis=1)).mean())
        if not drift < MOST_DRIFT_DEGREES:
            raise UserError(
                f"The int8 gaze is {drift:.1f}° from the float one, so nothing was exported. Train for longer."
            )
        (staged / "manifest.json").write_text(json.dumps(manifest(staged, landmarks, training), indent=2) + "\n")
        for path in sorted(staged.iterdir()):
            path.replace(folder / path.name)
    return drift


def write_graphs(network: GazeNetwork, crops: Array, folder: Path) -> None:
    with warnings.catch_warnings(action="ignore"):  # torch's newer exporter would bring onnxscript for no gain
        torch.onnx.export(
            network,
            (torch.from_numpy(crops[:2]),),
            folder / FLOAT,
            input_names=["crops"],
            output_names=["answers"],
            dynamic_axes={"crops": {0: "batch"}, "answers": {0: "batch"}},
            opset_version=13,
            dynamo=False,
        )
    quantization.quant_pre_process(folder / FLOAT, folder / FLOAT, skip_symbolic_shape=True)
    quantization.quantize_static(
        folder / FLOAT,
        folder / INT8,
        Calibration(crops),
        quant_format=quantization.QuantFormat.QDQ,
        activation_type=quantization.QuantType.QUInt8,
        per_channel=True,
        reduce_range=True,  # full-range weights saturate on processors without VNNI
        nodes_to_exclude=["/answer/Gemm", "/Mul"],  # 256 levels are too few for an angle
        extra_options={"CalibMovingAverage": True},
    )


def manifest(folder: Path, landmarks: Array, training: dict[str, str]) -> dict[str, object]:
    return {
        "format": FORMAT,
        "model": INT8,
        "licence": "Apache-2.0",
        "input": {
            "shape": ["batch", 1, crop.HEIGHT, crop.WIDTH],
            "pixels": "grey, standardised by pepper_app.vision.crop",
            "eye_span_px": crop.SPAN_PX,
            "eyes_px": crop.EYES_PX,
        },
        "outputs": list(outputs.OUTPUTS),
        "signs": "Radians. Zero is at the camera. Yaw is positive to the picture's left, pitch is positive up.",
        "calibration": CALIBRATION,
        "training": training,
        "sha256": {name: checksum(folder / name) for name in (INT8, FLOAT, WEIGHTS)},
        "landmark_weights": landmarks.T.round(5).tolist(),
    }
