"""Adds one step to the package build: fetching and converting MediaPipe's face networks."""

import runpy
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).parent


class BuildWithFaceNetworks(build_py):
    def run(self) -> None:
        runpy.run_path(str(ROOT / "tools" / "face_networks.py"))["provide"](ROOT / "models" / "faces")
        super().run()


setup(cmdclass={"build_py": BuildWithFaceNetworks})
