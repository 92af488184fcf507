"""The frozen encoder. Meta's weights are downloaded on first use, and made an ONNX graph without torch."""

import logging
import os
from pathlib import Path

import cv2
import numpy as np

from pepper_app.errors import UserError
from pepper_app.files import cache_folder, write_whole
from pepper_app.geometry import Array
from pepper_app.vision.engine import Network
from pepper_app.vision.manifest import checksum

log = logging.getLogger(__name__)

REPOSITORY, WEIGHTS = "facebook/dinov2-small", "model.safetensors"
SHA256 = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"
PATCH_PX, CHANNELS, HEADS, LAYERS = 14, 384, 6, 12
MEAN, DEVIATION = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32) * 255

# In ONNX's text syntax. `@` stands for a layer's prefix, and the weights keep their published names.
START = """
    patches = Conv<strides=[14, 14]>(picture, patch_embeddings_projection_weight, patch_embeddings_projection_bias)
    flat = Reshape(patches, by_channel)
    rows = Transpose(flat)
    sequence = Concat<axis=0>(cls_token, rows)
    L0_in = Add(sequence, position_embeddings)
"""
ATTENDED = """
    @#_rows = Gemm<transB=1>(@n1, @attention_attention_#_weight, @attention_attention_#_bias)
    @#_heads = Reshape(@#_rows, by_head)
    @# = Transpose<perm=ORDER>(@#_heads)
"""
LAYER = """
    @n1 = LayerNormalization<epsilon=1e-6>(@in, @norm1_weight, @norm1_bias)
    ATTENDED
    @scaled = Mul(@query, temperature)
    @affinity = MatMul(@scaled, @key)
    @shares = Softmax(@affinity)
    @mixed = MatMul(@shares, @value)
    @joined = Transpose<perm=[1, 0, 2]>(@mixed)
    @heard = Reshape(@joined, by_token)
    @said = Gemm<transB=1>(@heard, @attention_output_dense_weight, @attention_output_dense_bias)
    @step1 = Mul(@said, @layer_scale1_lambda1)
    @middle = Add(@in, @step1)
    @n2 = LayerNormalization<epsilon=1e-6>(@middle, @norm2_weight, @norm2_bias)
    @wide = Gemm<transB=1>(@n2, @mlp_fc1_weight, @mlp_fc1_bias)
    @bent = Gelu(@wide)
    @narrow = Gemm<transB=1>(@bent, @mlp_fc2_weight, @mlp_fc2_bias)
    @step2 = Mul(@narrow, @layer_scale2_lambda1)
    NEXT = Add(@middle, @step2)
"""
END = "tokens = LayerNormalization<epsilon=1e-6>(L12_in, layernorm_weight, layernorm_bias)"


class Encoder:
    def __init__(self, side_px: int) -> None:
        self._side_px, path = side_px, cache_folder() / f"dinov2-small-{side_px}.onnx"
        if not path.exists():
            graph = _graph(_published_weights(), side_px)
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, graph)
        self._network = Network(path)

    def __call__(self, image: Array) -> Array:
        """The features of a BGR picture that is squashed square, by channel, row and column."""
        square, side = cv2.resize(image, (self._side_px,) * 2, interpolation=cv2.INTER_AREA), self._side_px // PATCH_PX
        (tokens,) = self._network(np.array([((square[..., ::-1] - MEAN) / DEVIATION).transpose(2, 0, 1)]))
        return np.ascontiguousarray(tokens[1:].T.reshape(CHANNELS, side, side))


def _published_weights() -> dict[str, Array]:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download
    from safetensors.numpy import load_file

    if not (path := os.environ.get("PEPPER_DINOV2")):
        log.info("Fetching %s (88 MB, Apache-2.0) from Hugging Face, once", REPOSITORY)
        try:
            path = hf_hub_download(REPOSITORY, WEIGHTS)
        except Exception as error:  # its errors and its HTTP client's share no base class
            mend = f"Connect to the internet once, or name a copy of its {WEIGHTS} in PEPPER_DINOV2."
            raise UserError(f"Cannot download {REPOSITORY} ({type(error).__name__}). {mend}") from error
    if checksum(Path(path)) != SHA256:
        raise UserError(f"{path} is not the {WEIGHTS} of {REPOSITORY}. Delete it, and download it again.")
    return load_file(path)


def _graph(published: dict[str, Array], side_px: int) -> bytes:
    import onnx
    import onnx.parser

    weights = {
        name.removeprefix("embeddings.").replace("encoder.layer.", "L").replace(".", "_"): values
        for name, values in published.items()
        if "mask_token" not in name
    }
    side, learned = side_px // PATCH_PX, weights["position_embeddings"][0]
    planes = learned[1:].T.reshape(CHANNELS, 37, 37)
    resized = np.array([cv2.resize(plane, (side, side), interpolation=cv2.INTER_CUBIC).ravel() for plane in planes])
    weights |= {
        "position_embeddings": np.vstack([learned[:1], resized.T]),
        "cls_token": weights["cls_token"][0],
        "temperature": np.array((CHANNELS / HEADS) ** -0.5, np.float32),
        "by_channel": np.array([CHANNELS, -1]),
        "by_token": np.array([-1, CHANNELS]),
        "by_head": np.array([-1, HEADS, CHANNELS // HEADS]),
    }
    orders = {"query": "[1, 0, 2]", "key": "[1, 2, 0]", "value": "[1, 0, 2]"}
    attended = "".join(ATTENDED.replace("#", part).replace("ORDER", order) for part, order in orders.items())
    layer = LAYER.replace("ATTENDED", attended)
    layers = "".join(layer.replace("@", f"L{index}_").replace("NEXT", f"L{index + 1}_in") for index in range(LAYERS))
    signature = f"dinov2 (float[1, 3, {side_px}, {side_px}] picture) => (float[{side * side + 1}, {CHANNELS}] tokens)"
    model = onnx.parser.parse_model(f'<ir_version: 9, opset_import: ["": 20]> {signature} {{{START}{layers}{END}}}')
    model.graph.initializer.extend(onnx.numpy_helper.from_array(values, name) for name, values in weights.items())
    return model.SerializeToString()
