import json
import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from pepper_app.analysis import Analyzer
from pepper_app.body import Joints
from pepper_app.errors import UserError
from pepper_app.geometry import Array, angle_between
from pepper_app.media import Video
from pepper_app.options import print_json
from pepper_app.robot.camera import Frame
from pepper_app.site import Site, load_site
from pepper_app.vision.finder import FaceFinder
from pepper_tools.bench.bundle import bundle_figures
from pepper_tools.bench.store import store_figures
from pepper_tools.sim.rig import Rig
from pepper_tools.sim.scene import HEIGHT, WIDTH, Scene
from pepper_tools.sim.visitor import Visitor
from pepper_tools.table import print_table

FRAMES, FPS, REPEATS = 150, 30, 3
COLUMNS = {
    "faces": ("faces", ".1f"),
    "analyze_ms": ("analyze", ".2f"),
    "live_loop_ms": ("live loop", ".2f"),
    "untracked_ms": ("as pictures", ".2f"),
    "tracking_degrees": ("tracking moves gaze, °", ".2f"),
    "peer_faces": ("peer's faces", ".1f"),
    "peer_ms": ("peer", ".2f"),
    "speed_up": ("times faster", ".1f"),
}


def bench(options: Namespace) -> None:
    if bool(options.peer_python) != bool(options.peer_models):
        raise UserError("The peer needs both --peer-python and --peer-models. See docs/figures.md.")
    site, rows = load_site("table"), {}
    for path in options.videos:
        video = Video(path)
        rows[path.name] = measure([fitted(image) for image in islice(video, FRAMES)], video.fps, site, options)
    clips = {people: simulated(people, site) for people in (0, 1, 3)}
    for people, images in clips.items():
        rows[f"simulated, {people} people"] = measure(images, FPS, site, options)
    extras = {"memory_mb": memory_mb(clips[3][-1], options.models)}
    if options.bundle:
        extras |= bundle_figures(options.bundle, {"empty_room": clips[0][::3], "one_face": clips[1][::3]}, FPS / 3)
    if options.store:
        extras |= store_figures()
    if options.l2cs:
        from pepper_tools.bench.l2cs import resnet50

        extras["l2cs_resnet50_ms"] = cpu_ms(resnet50(), 1)
    if options.json:
        print_json({"clips": rows, **extras})
    else:
        print(f"Milliseconds of CPU time per {WIDTH}x{HEIGHT} frame, on one core: the best of {REPEATS} runs.")
        print_table(rows, COLUMNS)
        print(*(f"{name.replace('_', ' ')}: {value:.1f}" for name, value in extras.items()), sep="\n")


def fitted(image: Array) -> Array:
    """Scaled to cover the camera's frame, and cut to it."""
    zoom = max(WIDTH / image.shape[1], HEIGHT / image.shape[0])
    scaled = cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    top, left = (scaled.shape[0] - HEIGHT) // 2, (scaled.shape[1] - WIDTH) // 2
    return scaled[top : top + HEIGHT, left : left + WIDTH].copy()


def simulated(people: int, site: Site) -> list[Array]:
    rng = np.random.default_rng(people)
    scene, joints = Scene(site, rng), Joints(*Joints().aim(site.visitor_eyes))
    scene.visitors = [Visitor(np.add(site.visitor, [-0.2, y]), 1.5, rng) for y in (0, -0.35, 0.35)[:people]]
    frames = []
    for index in range(FRAMES):
        for visitor in scene.visitors if index % FPS == 0 else ():
            visitor.look_at(index / FPS, rng.choice(site.positions) if index else joints.eyes)
        frames.append(scene.photograph(index / FPS, joints.robot_from_camera, np.zeros(2)))
    return frames


def cpu_ms(work: Callable[[], object], frames: int) -> float:
    def once() -> float:
        started = time.process_time()
        work()
        return time.process_time() - started

    return min(once() for _ in range(REPEATS)) * 1000 / frames


def measure(images: list[Array], fps: float, site: Site, options: Namespace) -> dict[str, float]:
    analyzer, count = Analyzer(options.models), len(images)
    tracked = [result.faces for result in analyzer.video(images, fps)]
    changes = [
        float(angle_between(face.gaze, alone.gaze))
        for faces, image in zip(tracked, images, strict=True)
        for alone in analyzer.picture(image).faces
        for face in faces
        if abs(face.centre - alone.centre).max() < face.box[2] / 2
    ]
    row = {
        "faces": sum(map(len, tracked)) / count,
        "analyze_ms": cpu_ms(lambda: [json.dumps(result.as_json()) for result in analyzer.video(images, fps)], count),
        "live_loop_ms": live_loop_ms(images, fps, site, options.models),
        "untracked_ms": cpu_ms(lambda: [analyzer.picture(image) for image in images[::5]], len(images[::5])),
    }
    if changes:
        row["tracking_degrees"] = float(np.degrees(np.mean(changes)))
    if options.peer_python:
        row |= peer(images, options.peer_python, options.peer_models)
        row["speed_up"] = row["peer_ms"] / max(row["analyze_ms"], row["live_loop_ms"])
    return row


def live_loop_ms(images: list[Array], fps: float, site: Site, models: Path | None) -> float:
    """From the camera's YUV to the calls that move the head."""
    pictures = [cv2.cvtColor(image, cv2.COLOR_BGR2YUV_YUY2) for image in images]

    def once() -> float:
        with Rig(site, FaceFinder(models), np.random.default_rng(0), FPS, lambda event: None) as rig:
            started = time.process_time()
            for index, yuv in enumerate(pictures):
                rig.application.act(rig.application.step(Frame(index / fps, Joints(), yuv, steady=True)))
            return time.process_time() - started

    return min(once() for _ in range(REPEATS)) * 1000 / len(images)


def peer(images: list[Array], python: Path, models: Path) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        np.save(frames := Path(scratch) / "frames.npy", images)
        command: list[str | Path] = [python, "-I", Path(__file__).with_name("peer.py"), frames, models, str(REPEATS)]
        finished = subprocess.run(command, capture_output=True, text=True, check=False)
    if finished.returncode:
        cause = finished.stderr.strip().rpartition("\n")[2]
        raise UserError(f"The peer failed ({cause}). docs/figures.md says how to set it up.")
    return json.loads(finished.stdout)


def memory_mb(image: Array, models: Path | None) -> float:
    """The peak of `pepper-app analyze` on one frame, which loads all that `run` does but `qi`."""
    # A child's peak starts from its parent's, so a small process in between does the measuring.
    measure_child = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    with tempfile.TemporaryDirectory() as scratch:
        cv2.imwrite(frame := f"{scratch}/frame.png", image)
        analyze = [sys.executable, "-m", "pepper_app", "analyze", frame, *(["--models", str(models)] if models else [])]
        peak = int(subprocess.check_output([sys.executable, "-c", measure_child, *analyze]))
    return peak / (2**20 if sys.platform == "darwin" else 2**10)
