"""Runs a network. Nothing else knows which runtime does it."""

import os
from pathlib import Path

from pepper_app.errors import UserError
from pepper_app.geometry import Array

# onnxruntime reports usage to Microsoft unless this is set before it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime


class Network:
    """An ONNX graph with one input, on one thread."""

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no base class
            raise UserError(f"{path} is not a model that can be loaded. Export it again, or reinstall.") from error
        self._input = self._session.get_inputs()[0].name

    def __call__(self, batch: Array) -> list[Array]:
        return self._session.run(None, {self._input: batch})
