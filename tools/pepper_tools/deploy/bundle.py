"""Builds the tree that runs on the robot."""

from __future__ import annotations

import json
import os
import platform
import shutil
import sys
import zipfile
from pathlib import Path

from pepper_app.errors import UserError
from pepper_tools.deploy.host import CHECKOUT, cached, need_programs, run, wheels
from pepper_tools.deploy.robot import LISTING, checksum
from pepper_tools.deploy.runtime import compile_python, runtime, write_script

CONVERTERS = ("numpy", "onnx>=1.16", "tflite>=2.10")
PNNX = "pnnx==20261020"  # its Python side would bring torch, and only its program is needed
COMMAND = '#!/bin/sh\nexec "${0%/*}/python" -m pepper_app "$@"\n'


def build(root: Path, models: Path | None) -> None:
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        raise UserError(
            "The bundle builds only on x86-64 Linux. Build it there with --build-only, and use --bundle here."
        )
    need_programs(mmdebstrap="mmdebstrap")
    if root.exists() and any(root.iterdir()) and not (root / LISTING).exists():
        raise UserError(f"{root} holds other files. Name a new or empty folder.")
    root = root.resolve()
    converted, base = _ncnn_models((models or CHECKOUT / "models").resolve()), runtime()
    shutil.rmtree(root, ignore_errors=True)
    root.mkdir(parents=True, exist_ok=True)
    (root / LISTING).write_text("{}")  # marks the folder as ours, should the build stop half way
    shutil.copytree(base, root, dirs_exist_ok=True)

    application = root / "packages" / "pepper_app"
    shutil.copytree(CHECKOUT / "pepper_app", application, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(CHECKOUT / "behaviors", application / "behaviors", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(converted, application / "models")
    shutil.copy(CHECKOUT / "models" / "__init__.py", application / "models")
    for name in ("LICENSE", "NOTICE"):
        shutil.copy(CHECKOUT / name, root / "licences" / f"pepper-app.{name}")
    with zipfile.ZipFile(root / "pepper-app.pkg", "w") as package:
        for path in sorted((CHECKOUT / "behaviors" / "naoqi").iterdir()):
            package.writestr(zipfile.ZipInfo(path.name), path.read_bytes())
    write_script(root / "bin" / "pepper-app", COMMAND)
    compile_python(root, application)
    _drop_unused_locales(root)

    run(root / "bin" / "pepper-app", "doctor", "--self-test")
    files = sorted(path for path in root.rglob("*") if path.is_file() and path != root / LISTING)
    (root / LISTING).write_text(json.dumps({str(path.relative_to(root)): checksum(path) for path in files}, indent=0))


def _drop_unused_locales(root: Path) -> None:
    """Babel knows hundreds of languages, and Pepper about twenty."""
    script = "from pepper_app.languages import LANGUAGES; print(*(one.code for one in LANGUAGES.values()))"
    spoken = {code.partition("-")[0] for code in run(root / "bin" / "python", "-c", script).split()}
    for path in (root / "packages" / "babel" / "locale-data").glob("*.dat"):
        if path.stem.partition("_")[0] not in {"root", *spoken}:
            path.unlink()


def _ncnn_models(models: Path) -> Path:
    try:
        manifest = json.loads((models / "manifest.json").read_bytes())
        intact = checksum(models / "gaze.float.onnx") == manifest["sha256"]["gaze.float.onnx"]
    except (OSError, ValueError, LookupError, TypeError):
        intact = False
    if not intact:
        raise UserError(f"{models} is no whole set of models. Give --models a folder that `pepper-app finetune` wrote.")
    if "imported" in manifest:
        raise UserError(f"{models} holds an imported model, which is too slow for the robot. Run it on a workstation.")

    def convert(out: Path) -> None:
        pip = (sys.executable, "-m", "pip", "install", "--target")
        libraries = cached("converters", (CONVERTERS, sys.version), lambda folder: run(*pip, folder, *CONVERTERS))
        faces = cached("face-networks", scripts[0], Path.mkdir)
        path = os.pathsep.join(map(str, (libraries, CHECKOUT, CHECKOUT / "tools")))
        command = (sys.executable, "-B", "-m", "pepper_tools.deploy.convert", wheels("pnnx", PNNX) / "pnnx" / "pnnx")
        run(*command, faces, models, out, env={**os.environ, "PYTHONPATH": path})

    converters = (Path(__file__).with_name(name) for name in ("convert.py", "ncnn_graph.py"))
    scripts = [checksum(path) for path in (CHECKOUT / "tools" / "face_networks.py", *converters)]
    return cached("models", (checksum(models / "manifest.json"), scripts, PNNX), convert)
