"""Takes MediaPipe's face networks from Google's own wheel and converts them from TFLite to ONNX.

The package build runs this, so an installed package needs no network. The general converters fail on these
graphs, which between them use only the operators below.
"""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import tflite
from onnx import TensorProto, helper, numpy_helper

import wheel_files

NETWORKS = {
    "detector.onnx": (
        "mediapipe/modules/face_detection/face_detection_full_range_sparse.tflite",
        "2c3728e6da56f21e21a320433396fb06d40d9088f2247c05e5635a688d45dfe1",
    ),
    "mesh.onnx": (
        "mediapipe/modules/face_landmark/face_landmark.tflite",
        "1055cb9d4a9ca8b8c688902a3a5194311138ba256bcc94e336d8373a5f30c814",
    ),
    "iris.onnx": (
        "mediapipe/modules/iris_landmark/iris_landmark.tflite",
        "d1744d2a09c25f501d39eba4faff47e53ecca8852c5ce19bce8eeac39357521f",
    ),
}
DTYPES = {
    tflite.TensorType.FLOAT32: np.float32,
    tflite.TensorType.FLOAT16: np.float16,
    tflite.TensorType.INT32: np.int32,
}
CHANNELS_FIRST = (0, 3, 1, 2)


def provide(folder: Path, for_ncnn: bool = False) -> None:
    """Files that another version of this script wrote are replaced."""
    stamp, version = folder / "converter.sha256", hashlib.sha256(Path(__file__).read_bytes()).hexdigest()
    if all((folder / name).exists() for name in (*NETWORKS, stamp.name)) and stamp.read_text() == version:
        return
    folder.mkdir(exist_ok=True)
    for name, flatbuffer in wheel_files.fetch("mediapipe==0.10.21", NETWORKS).items():
        onnx.save(Converter(flatbuffer, for_ncnn).convert(any_size=name == "detector.onnx"), folder / name)
    stamp.write_text(version)


def densify(values: np.ndarray, shape: np.ndarray, sparsity: Any) -> np.ndarray:
    """Expands TFLite's sparse weights: dense leading dimensions, then compressed rows."""
    rows = sparsity.DimMetadata(sparsity.DimMetadataLength() - 1)

    def vector(kind: int, table: Any) -> np.ndarray:
        reader = {1: tflite.Int32Vector, 2: tflite.Uint16Vector, 3: tflite.Uint8Vector}[kind]()
        reader.Init(table.Bytes, table.Pos)
        return reader.ValuesAsNumpy().astype(int)

    counts = np.diff(vector(rows.ArraySegmentsType(), rows.ArraySegments()))
    dense = np.zeros((len(counts), shape[-1]), values.dtype)
    dense[np.repeat(np.arange(len(counts)), counts), vector(rows.ArrayIndicesType(), rows.ArrayIndices())] = values
    return dense.reshape(shape)


class Converter:
    """Writes each TFLite operator as ONNX nodes, with channels first instead of last."""

    def __init__(self, flatbuffer: bytes, for_ncnn: bool) -> None:
        self.for_ncnn = for_ncnn
        self.model = tflite.Model.GetRootAsModel(flatbuffer, 0)
        self.graph = self.model.Subgraphs(0)
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[TensorProto] = []
        self.names = {self.graph.Inputs(0): "image"}
        self.added: list[int] = []
        self.margins: dict[int, int] = {}
        self.rearranged: dict[int, int] = {}
        self.unpacked: dict[int, np.ndarray] = {}

    def convert(self, any_size: bool) -> onnx.ModelProto:
        """ncnn takes pictures of any size unasked, and its converter wants to be given one."""
        for index in range(self.graph.OperatorsLength()):
            operator = self.graph.Operators(index)
            kind = tflite.opcode2name(self.model.OperatorCodes(operator.OpcodeIndex()).BuiltinCode())
            if kind in ("DEQUANTIZE", "DENSIFY"):
                self.unpacked[operator.Outputs(0)] = self.constant(operator.Inputs(0)).astype(np.float32)
            elif kind in ("DEPTH_TO_SPACE", "RESHAPE", "CONCATENATION"):
                # These only rearrange the detector's outputs, and ncnn lacks the first. The decoder indexes instead.
                self.rearranged[operator.Outputs(0)] = self.rearranged.get(operator.Inputs(0), operator.Inputs(0))
            else:
                self.names[operator.Outputs(0)] = self.translate(kind, operator)

        def describe(tensor: int) -> onnx.ValueInfoProto:
            shape = self.shape(tensor)[list(CHANNELS_FIRST)].tolist()
            if any_size and not self.for_ncnn:
                shape[2:] = f"rows_{shape[2]}", f"columns_{shape[3]}"
            return helper.make_tensor_value_info(self.names[tensor], TensorProto.FLOAT, shape)

        outputs = [describe(self.rearranged.get(tensor, tensor)) for tensor in self.graph.OutputsAsNumpy()]
        graph = helper.make_graph(self.nodes, "mediapipe", [describe(self.graph.Inputs(0))], outputs, self.weights)
        if any_size:  # onnxruntime fuses an addition only if it knows that both sides are of one size
            graph.value_info.extend(map(describe, self.added))
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
        onnx.checker.check_model(model, full_check=True)
        return model

    def translate(self, kind: str, operator: Any) -> str:
        inputs = operator.InputsAsNumpy()
        source = self.names[inputs[0]]

        def options(reader: Any) -> Any:
            table, opened = operator.BuiltinOptions(), reader()
            opened.Init(table.Bytes, table.Pos)
            return opened

        match kind:
            case "CONV_2D":
                return self.convolve(inputs, options(tflite.Conv2DOptions), depthwise=False)
            case "DEPTHWISE_CONV_2D":
                return self.convolve(inputs, options(tflite.DepthwiseConv2DOptions), depthwise=True)
            case "ADD":
                self.added += inputs.tolist()
                return self.activate(self.node("Add", source, self.names[inputs[1]]), options(tflite.AddOptions))
            case "RELU":
                return self.node("Relu", source)
            case "PRELU":
                return self.leak(source, self.constant(inputs[1]).reshape(-1, 1, 1))
            case "PAD":
                pads = self.constant(inputs[1])[list(CHANNELS_FIRST)].T.ravel().astype("i8")
                if pads[-1]:  # the next convolution adds this margin itself, at no cost
                    self.margins[operator.Outputs(0)] = int(pads[-1])
                    return source
                return self.node("Pad", source, pads, np.array(0, np.float32), mode="constant")
            case "MAX_POOL_2D":
                pool = options(tflite.Pool2DOptions)
                return self.node(
                    "MaxPool", source, kernel_shape=[pool.FilterHeight()] * 2, strides=[pool.StrideH()] * 2
                )
            case "RESIZE_BILINEAR":
                factor = self.shape(operator.Outputs(0))[1] / self.shape(inputs[0])[1]
                mode = "half_pixel" if options(tflite.ResizeBilinearOptions).HalfPixelCenters() else "asymmetric"
                scales = np.array([1, 1, factor, factor], np.float32)
                return self.node("Resize", source, "", scales, mode="linear", coordinate_transformation_mode=mode)
        raise NotImplementedError(f"TFLite operator {kind}")

    def convolve(self, inputs: np.ndarray, options: Any, depthwise: bool) -> str:
        kernel = self.constant(inputs[1]).transpose((3, 0, 1, 2) if depthwise else CHANNELS_FIRST)
        size, stride, extent = kernel.shape[-1], options.StrideH(), int(self.shape(inputs[0])[1])
        padding = max(size - (extent % stride or stride), 0) if options.Padding() == tflite.Padding.SAME else 0
        padding += 2 * self.margins.get(inputs[0], 0)
        bias = self.constant(inputs[2])
        if not self.for_ncnn:  # onnxruntime is faster on 16 channels than on 8
            kernel, bias = (np.pad(one, [(0, 8 * (count == 8)) for count in one.shape]) for one in (kernel, bias))
        convolved = self.node(
            "Conv",
            self.names[inputs[0]],
            kernel,
            bias,
            kernel_shape=[size] * 2,
            strides=[stride] * 2,
            pads=[padding // 2] * 2 + [padding - padding // 2] * 2,
            group=len(kernel) if depthwise else 1,
        )
        return self.activate(convolved, options)

    def leak(self, source: str, slopes: np.ndarray) -> str:
        """onnxruntime leaves its blocked layout for every PRelu, which takes half the time. Convolutions stay in it."""
        if self.for_ncnn:
            return self.node("PRelu", source, slopes)
        below_zero = self.node("Relu", self.node("Conv", source, -np.ones_like(slopes[:, None]), group=len(slopes)))
        return self.node("Add", self.node("Conv", below_zero, 1 - slopes[:, None], group=len(slopes)), source)

    def activate(self, source: str, options: Any) -> str:
        fused = options.FusedActivationFunction() == tflite.ActivationFunctionType.RELU
        return self.node("Relu", source) if fused else source

    def node(self, kind: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = []
        for value in inputs:
            if isinstance(value, np.ndarray):
                self.weights.append(numpy_helper.from_array(value, f"weight_{len(self.weights)}"))
                value = self.weights[-1].name
            names.append(value)
        output = f"{kind.lower()}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], name=output, **attributes))
        return output

    def shape(self, tensor: int) -> np.ndarray:
        return self.graph.Tensors(tensor).ShapeAsNumpy()

    def constant(self, index: int) -> np.ndarray:
        if index in self.unpacked:
            return self.unpacked[index]
        tensor = self.graph.Tensors(index)
        values = self.model.Buffers(tensor.Buffer()).DataAsNumpy().view(DTYPES[tensor.Type()])
        if tensor.Sparsity():
            return densify(values, self.shape(index), tensor.Sparsity())
        return values.reshape(self.shape(index))
