"""Adds one step to the package build: fetching MediaPipe's face networks and three.js."""

import sys
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).parent


class BuildWithFetchedFiles(build_py):
    def run(self) -> None:
        sys.path.append(str(ROOT / "tools"))
        import face_networks
        import three_js

        face_networks.provide(ROOT / "models" / "faces")
        three_js.provide(ROOT / "tools" / "pepper_tools" / "demo" / "static" / "three")
        super().run()


setup(cmdclass={"build_py": BuildWithFetchedFiles})
