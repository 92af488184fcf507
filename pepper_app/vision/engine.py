"""Runs a network: on onnxruntime on a workstation, and on ncnn on the robot. Nothing else knows which."""

import os
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from pepper_app.errors import UserError
from pepper_app.geometry import Array

# onnxruntime reports usage to Microsoft unless this is set before it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def _unloadable(path: Path) -> UserError:
    return UserError(f"{path} is not a model that can be loaded. Export it again, or reinstall.")


class OnnxNetwork:
    """It runs on one thread. Several threads may call it at once."""

    RUNTIME, SUFFIX = "onnxruntime", ".onnx"

    def __init__(self, path: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no base class
            raise _unloadable(path) from error
        self._inputs = [entry.name for entry in self._session.get_inputs()]

    def __call__(self, *batches: Array) -> list[Array]:
        return self._session.run(None, dict(zip(self._inputs, batches, strict=True)))


class NcnnNetwork:
    """The same, for a graph with one input that pnnx converted."""

    RUNTIME, SUFFIX = "ncnn", ".param"

    def __init__(self, path: Path) -> None:
        import ncnn

        self._net, self._matrix = ncnn.Net(), ncnn.Mat
        self._net.opt.num_threads = 1
        if self._net.load_param(str(path)) or self._net.load_model(str(path.with_suffix(".bin"))):
            raise _unloadable(path)
        self._outputs = sorted(self._net.output_names())

    def __call__(self, batch: Array) -> list[Array]:
        return [np.stack(output) for output in zip(*map(self._run, np.ascontiguousarray(batch)), strict=True)]

    def _run(self, image: Array) -> list[Array]:
        extractor = self._net.create_extractor()
        extractor.input("in0", self._matrix(image))
        return [np.array(extractor.extract(name)[1]) for name in self._outputs]


Network: type[OnnxNetwork | NcnnNetwork] = OnnxNetwork if find_spec("onnxruntime") else NcnnNetwork
