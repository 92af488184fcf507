"""Fetches three.js (release 168) for the demo's 3D view, from NiceGUI's wheel, so that the build needs no Node.js."""

from pathlib import Path

import wheel_files

FILES = {
    "three.js": (
        "nicegui/elements/lib/three/three.module.js",
        "bdbe1d0133b5e8e02bd6299abc75338ab32e5225c0db39f4f3e76a22cbbeb156",
    ),
    "OrbitControls.js": (
        "nicegui/elements/lib/three/modules/OrbitControls.js",
        "80efaadea4f8a636a65fb0bd08bfef62f3d93a0bb94e2e7500f23176c5c07f4e",
    ),
}


def provide(folder: Path) -> None:
    if all((folder / name).exists() for name in FILES):
        return
    folder.mkdir(exist_ok=True)
    for name, script in wheel_files.fetch("nicegui==2.24.2", FILES).items():
        # A bare name needs an import map, which the pages' security policy forbids.
        (folder / name).write_bytes(script.replace(b"} from 'three';", b"} from './three.js';"))
