"""Converts an ONNX graph for the robot's engine."""

import shutil
import tempfile
from pathlib import Path

import onnx

from pepper_app.errors import UserError
from pepper_tools.deploy.host import run


def to_ncnn(pnnx: Path, graph: Path, stem: Path) -> list[Path]:
    _, *shape = (axis.dim_value for axis in onnx.load(graph).graph.input[0].type.tensor_type.shape.dim)
    files = [stem.with_name(stem.name + suffix) for suffix in (".param", ".bin")]
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copy(graph, Path(scratch) / "graph.onnx")
        run(pnnx, "graph.onnx", f"inputshape=[1,{','.join(map(str, shape))}]", "fp16=0", cwd=Path(scratch))
        for file in files:
            shutil.copy(Path(scratch) / f"graph.ncnn{file.suffix}", file)
    # What pnnx cannot convert keeps a name like torch.sort, and ncnn then refuses the file.
    layers = [line.split()[0] for line in files[0].read_text().splitlines()[2:]]
    if foreign := [layer for layer in layers if not layer.isalnum()]:
        raise UserError(
            f"The robot's engine, ncnn, cannot load {graph.name}: it has no {foreign[0]}. Change that layer."
        )
    return files
