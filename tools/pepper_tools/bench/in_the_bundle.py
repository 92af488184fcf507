"""Runs on the bundle's own 32-bit Python, and prints milliseconds of CPU time."""

import json
import re
import sys
import time
from collections.abc import Callable
from functools import partial

import cv2
import ncnn
import numpy as np

from pepper_app.geometry import Intrinsics
from pepper_app.vision.finder import FaceFinder
from pepper_app.vision.manifest import SHIPPED
from pepper_app.vision.picture import Picture
from pepper_app.vision.tracker import FaceTracker

NETWORKS = {
    "gaze": (1, 80, 96),
    "faces/detector": (3, 192, 192),
    "faces/mesh": (3, 192, 192),
    "faces/iris": (3, 64, 64),
}


def best_ms(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times) * 1000


def track(finder: FaceFinder, frames: np.ndarray, fps: float) -> None:
    tracker = FaceTracker(finder)
    for index, yuv in enumerate(frames):
        tracker.update(Picture(yuv, Intrinsics.pepper()), index / fps)


def network_ms(name: str, int8: bool) -> float:
    """Times one network with empty weights, as ncnn's own benchmark does."""
    layers = (SHIPPED / f"{name}.param").read_text()
    net, image = ncnn.Net(), np.zeros(NETWORKS[name], np.float32)
    net.opt.num_threads = 1
    layers = re.sub(r"(?m)^(Convolution|InnerProduct).*", r"\g<0> 8=1", layers) if int8 else layers
    net.load_param_mem(layers)
    net.load_model(ncnn.DataReaderFromEmpty())

    def run() -> None:
        extractor = net.create_extractor()
        extractor.input("in0", ncnn.Mat(image))
        for output in net.output_names():
            extractor.extract(output)

    return best_ms(run, 20)


if __name__ == "__main__":
    assert not ncnn.cpu_support_x86_avx(), "AVX is not hidden"
    cv2.setNumThreads(1)
    clips, fps, finder = np.load(sys.argv[1]), float(sys.argv[2]), FaceFinder()
    figures = {
        f"bundle_{name}_ms": best_ms(partial(track, finder, clips[name], fps), 3) / len(clips[name]) for name in clips
    }
    for name in NETWORKS:
        for kind in ("float", "int8"):
            figures[f"ncnn_{name.rpartition('/')[2]}_{kind}_ms"] = network_ms(name, kind == "int8")
    print(json.dumps(figures))
