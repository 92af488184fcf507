"""Converts the face networks and a folder of gaze models to ncnn. bundle.py runs it among the converters."""

import json
import sys
from pathlib import Path

import face_networks
from pepper_tools.deploy.ncnn_graph import to_ncnn
from pepper_tools.deploy.robot import checksum


def convert(pnnx: Path, faces: Path, models: Path, out: Path) -> None:
    face_networks.provide(faces, for_ncnn=True)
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
