"""Converts the face networks and a folder of gaze models to ncnn. bundle.py runs it among the converters."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import onnx

import face_networks
from pepper_tools.deploy.host import run
from pepper_tools.deploy.robot import checksum


def to_ncnn(pnnx: Path, graph: Path, stem: Path) -> list[Path]:
    _, *shape = (axis.dim_value for axis in onnx.load(graph).graph.input[0].type.tensor_type.shape.dim)
    files = [stem.with_name(stem.name + suffix) for suffix in (".param", ".bin")]
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copy(graph, Path(scratch) / "graph.onnx")
        run(pnnx, "graph.onnx", f"inputshape=[1,{','.join(map(str, shape))}]", "fp16=0", cwd=Path(scratch))
        for file in files:
            shutil.copy(Path(scratch) / f"graph.ncnn{file.suffix}", file)
    return files


def convert(pnnx: Path, faces: Path, models: Path, out: Path) -> None:
    face_networks.provide(faces)
    (out / "faces").mkdir(parents=True)
    for name in face_networks.NETWORKS:
        to_ncnn(pnnx, faces / name, out / "faces" / Path(name).stem)
    # From the float graph: ncnn's int8 path is slower on the Atom's instructions.
    manifest = json.loads((models / "manifest.json").read_bytes())
    files = to_ncnn(pnnx, models / "gaze.float.onnx", out / "gaze")
    manifest |= {"model": files[0].name, "sha256": {file.name: checksum(file) for file in files}}
    (out / "manifest.json").write_text(json.dumps(manifest, indent=2))


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:]))
