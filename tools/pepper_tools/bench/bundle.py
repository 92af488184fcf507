"""Times the robot's 32-bit runtime on this machine, on the Atom's instructions."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import cv2
import numpy as np

from pepper_app.errors import UserError
from pepper_app.geometry import Array

# ncnn has no switch for AVX. It asks the system through XGETBV, so in a copy that answers "none".
XGETBV, CLEAR_EAX = b"\x0f\x01\xd0", b"\x31\xc0\x90"
WITHOUT_AVX = {"OPENCV_CPU_DISABLE": "AVX,FP16,FMA3,AVX2", "NPY_DISABLE_CPU_FEATURES": "AVX F16C FMA3 AVX2"}


def bundle_figures(bundle: Path, clips: dict[str, list[Array]], fps: float) -> dict[str, float]:
    if not (bundle / "packages" / "ncnn").is_dir():
        raise UserError(f"{bundle} is no bundle. Make one with ./deploy.sh --build-only.")
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(bundle, Path(scratch) / "bundle")
        for library in (copy / "packages" / "ncnn").glob("*.so"):
            library.write_bytes(library.read_bytes().replace(XGETBV, CLEAR_EAX))
        yuv: dict = {
            name: [cv2.cvtColor(image, cv2.COLOR_BGR2YUV_YUY2) for image in images] for name, images in clips.items()
        }
        np.savez(copy / "clips.npz", **yuv)
        script = Path(__file__).with_name("in_the_bundle.py")
        return json.loads(
            subprocess.check_output([copy / "bin" / "python", script, copy / "clips.npz", str(fps)], env=WITHOUT_AVX)
        )
