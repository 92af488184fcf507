"""The cost of the study's model: L2CS's ResNet-50 at 448 px. Weights do not change its speed, so they are random."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from pepper_app.vision.engine import Network

SHAPE = (1, 3, 448, 448)


def resnet50() -> Callable[[], object]:
    rng = np.random.default_rng(0)
    nodes: list[onnx.NodeProto] = []
    weights: list[onnx.TensorProto] = []

    def node(kind: str, *inputs: str, **attributes: Any) -> str:
        nodes.append(helper.make_node(kind, inputs, [f"value_{len(nodes)}"], **attributes))
        return nodes[-1].output[0]

    def convolve(source: str, inputs: int, channels: int, size: int, stride: int = 1) -> str:
        kernel = rng.standard_normal((channels, inputs, size, size), np.float32) / (size * inputs**0.5)
        weights.append(numpy_helper.from_array(kernel, f"weight_{len(weights)}"))
        return node("Conv", source, weights[-1].name, strides=[stride] * 2, pads=[size // 2] * 4)

    stem = node("Relu", convolve("image", 3, 64, 7, 2))
    features, inputs = node("MaxPool", stem, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4), 64
    for width, blocks in ((64, 3), (128, 4), (256, 6), (512, 3)):
        for block in range(blocks):
            stride = 2 if block == 0 and width > 64 else 1
            narrow = node("Relu", convolve(node("Relu", convolve(features, inputs, width, 1)), width, width, 3, stride))
            shortcut = features if block else convolve(features, inputs, 4 * width, 1, stride)
            features, inputs = node("Relu", node("Add", convolve(narrow, width, 4 * width, 1), shortcut)), 4 * width

    image = helper.make_tensor_value_info("image", onnx.TensorProto.FLOAT, SHAPE)
    pooled = helper.make_tensor_value_info(node("GlobalAveragePool", features), onnx.TensorProto.FLOAT, None)
    graph = helper.make_graph(nodes, "resnet50", [image], [pooled], weights)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "resnet50.onnx"
        onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8), path)
        network = Network(path)
    return lambda: network(rng.standard_normal(SHAPE, np.float32))
