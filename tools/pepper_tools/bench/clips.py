"""Frames to time, and the clocks to time them with."""

import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from pepper_app.analysis.video import Video
from pepper_app.geometry import Array, unit
from pepper_app.kinematics import Joints
from pepper_app.site.model import Site
from pepper_tools.sim.scene import HEIGHT, WIDTH, Scene
from pepper_tools.sim.visitor import Visitor

FRAMES, FPS, REPEATS = 150, 30, 3
COMMAND = [sys.executable, "-m", "pepper_app"]
# A child's peak memory starts from its parent's, so a small process in between does the measuring.
MEASURE_CHILD = (
    "import resource, subprocess, sys, time; started = time.perf_counter();"
    "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True);"
    "print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


@dataclass(frozen=True)
class Clip:
    images: list[Array]
    fps: float
    truths: list[list[tuple[Array, Array]]] | None = None  # each person's eyes and gaze, in each frame

    @classmethod
    def of_video(cls, path: Path) -> "Clip":
        video = Video(path)
        return cls([_fitted(image) for image in islice(video, FRAMES)], video.fps)

    @classmethod
    def simulated(cls, people: int, site: Site) -> "Clip":
        """A rendered clip in which each person looks at another object every second."""
        rng, images, truths = np.random.default_rng(people), [], []
        scene, joints = Scene(site, rng), Joints(*Joints().aim(site.visitor_eyes))
        scene.visitors = [Visitor(np.add(site.visitor, [-0.2, y]), 1.5, rng) for y in (0, -0.35, 0.35)[:people]]
        for index in range(FRAMES):
            for visitor in scene.visitors if index % FPS == 0 else ():
                visitor.look_at(index / FPS, rng.choice(site.positions) if index else joints.eyes)
            images.append(scene.photograph(index / FPS, joints.robot_from_camera, np.zeros(2)))
            poses = [visitor.pose(index / FPS) for visitor in scene.visitors]
            heads = [(joints.robot_from_camera.inverse() @ pose.robot_from_head, pose.look) for pose in poses]
            truths.append([(head.translation, head.rotation @ unit(look.target_mm)) for head, look in heads])
        return cls(images, FPS, truths)


def _fitted(image: Array) -> Array:
    """Scales a picture to cover the camera's frame, and cuts it to that size."""
    zoom = max(WIDTH / image.shape[1], HEIGHT / image.shape[0])
    scaled = cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    top, left = (scaled.shape[0] - HEIGHT) // 2, (scaled.shape[1] - WIDTH) // 2
    return scaled[top : top + HEIGHT, left : left + WIDTH].copy()


def cpu_ms(work: Callable[[], object], frames: int = 1) -> float:
    def once() -> float:
        started = time.process_time()
        work()
        return time.process_time() - started

    return min(once() for _ in range(REPEATS)) * 1000 / frames


def command_cost(*arguments: str | Path) -> dict[str, float]:
    printed = subprocess.check_output([sys.executable, "-c", MEASURE_CHILD, *COMMAND, *arguments])
    seconds, peak = map(float, printed.split())
    return {"seconds": seconds, "memory_mb": peak / (2**20 if sys.platform == "darwin" else 2**10)}
