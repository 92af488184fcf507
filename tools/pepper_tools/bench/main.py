"""`pepper-app bench`: times each clip, and gathers the other benchmarks that were asked for."""

import json
import subprocess
import tempfile
import time
from argparse import Namespace
from pathlib import Path

import cv2
import numpy as np

from pepper_app.analysis import Analyzer
from pepper_app.cli.options import print_json
from pepper_app.errors import UserError
from pepper_app.geometry import Array, angle_between
from pepper_app.kinematics import Joints
from pepper_app.robot.camera import Frame
from pepper_app.site.model import Site
from pepper_app.site.parser import load_site
from pepper_app.vision.face import Face
from pepper_app.vision.finder import FaceFinder
from pepper_tools.bench.bundle import bundle_figures
from pepper_tools.bench.clips import FPS, REPEATS, Clip, command_cost, cpu_ms
from pepper_tools.bench.interfaces import interface_figures
from pepper_tools.bench.l2cs import resnet50
from pepper_tools.bench.store import store_figures
from pepper_tools.sim.rig import Rig, attention_only
from pepper_tools.sim.scene import HEIGHT, WIDTH
from pepper_tools.table import print_table

COLUMNS = {
    "faces": ("faces", ".1f"),
    "analyze_ms": ("analyze", ".2f"),
    "live_loop_ms": ("live loop", ".2f"),
    "untracked_ms": ("as pictures", ".2f"),
    "tracking_moves_degrees": ("tracking moves gaze, °", ".2f"),
    "tracking_costs_degrees": ("and costs, °", ".2f"),
    "peer_faces": ("peer's faces", ".1f"),
    "peer_ms": ("peer", ".2f"),
    "peer_untracked_ms": ("peer, as pictures", ".2f"),
    "speed_up": ("times faster", ".1f"),
    "speed_up_per_face": ("for each face", ".1f"),
    "untracked_speed_up": ("and as pictures", ".1f"),
}
INTERFACE_COLUMNS = {"seconds": ("seconds", ".2f"), "memory_mb": ("peak MB", ".0f"), "cpu_ms": ("CPU ms", ".1f")}


def bench(options: Namespace) -> None:
    if bool(options.peer_python) != bool(options.peer_models):
        raise UserError("The peer needs both --peer-python and --peer-models. See docs/figures.md.")
    site = load_site("table")
    rows = {path.name: measure(Clip.of_video(path), site, options) for path in options.videos}
    clips = {people: Clip.simulated(people, site) for people in (0, 1, 3)}
    rows |= {f"simulated, {people} people": measure(clip, site, options) for people, clip in clips.items()}
    extras = {"memory_mb": memory_mb(clips[3].images[-1], options.models)}
    if options.bundle:
        slower = {"empty_room": clips[0].images[::3], "one_face": clips[1].images[::3]}
        extras |= bundle_figures(options.bundle, slower, FPS / 3)
    if options.store:
        extras |= store_figures()
    if options.l2cs:
        extras["l2cs_resnet50_ms"] = cpu_ms(resnet50())
    if options.l2cs and options.bundle:
        extras["bundle_times_faster_than_l2cs"] = extras["l2cs_resnet50_ms"] / extras["bundle_one_face_ms"]
    interfaces = interface_figures(clips[1], options.interfaces) if options.interfaces else {}
    if options.json:
        print_json({"clips": rows, "interfaces": interfaces, **extras})
        return
    print(f"Milliseconds of CPU time per {WIDTH}x{HEIGHT} frame, on one core: the best of {REPEATS} runs.")
    print_table(rows, COLUMNS)
    print(*(f"{name.replace('_', ' ')}: {value:.1f}" for name, value in extras.items()), sep="\n")
    if interfaces:
        print_table(interfaces, INTERFACE_COLUMNS)


def measure(clip: Clip, site: Site, options: Namespace) -> dict[str, float]:
    analyzer, images, count = Analyzer(options.models), clip.images, len(clip.images)
    tracked = [result.faces for result in analyzer.video(images, clip.fps)]
    row = {
        "faces": sum(map(len, tracked)) / count,
        "analyze_ms": cpu_ms(lambda: [json.dumps(one.as_json()) for one in analyzer.video(images, clip.fps)], count),
        "live_loop_ms": live_loop_ms(clip, site, options.models),
        "untracked_ms": cpu_ms(lambda: [analyzer.picture(image) for image in images[::5]], len(images[::5])),
        **tracking(clip, tracked, [analyzer.picture(image).faces for image in images]),
    }
    if options.peer_python:
        row |= peer(images, options.peer_python, options.peer_models)
        row["speed_up"] = row["peer_ms"] / max(row["analyze_ms"], row["live_loop_ms"])
        row["untracked_speed_up"] = row["peer_untracked_ms"] / row["untracked_ms"]
        if row["peer_faces"]:
            row["speed_up_per_face"] = row["speed_up"] * row["faces"] / row["peer_faces"]
    return row


def tracking(clip: Clip, tracked: list[list[Face]], alone: list[list[Face]]) -> dict[str, float]:
    """How far tracking moves the gaze, and how much further from the truth, against reading each frame afresh."""
    moves, costs = [], []
    for index, faces in enumerate(tracked):
        for face, still in (
            (a, b) for a in faces for b in alone[index] if abs(a.centre - b.centre).max() < a.box[2] / 2
        ):
            moves.append(angle_between(face.gaze, still.gaze))
            if clip.truths:
                _, truth = min(clip.truths[index], key=lambda person: float(angle_between(person[0], face.eyes_m)))
                costs.append(angle_between(face.gaze, truth) - angle_between(still.gaze, truth))
    figures = {"tracking_moves_degrees": moves, "tracking_costs_degrees": costs}
    return {name: float(np.degrees(np.mean(angles))) for name, angles in figures.items() if angles}


def live_loop_ms(clip: Clip, site: Site, models: Path | None) -> float:
    """The time of one frame, from the camera's YUV to the calls that move the head, on both its threads."""
    pictures = [cv2.cvtColor(image, cv2.COLOR_BGR2YUV_YUY2) for image in clip.images]

    def once() -> float:
        with Rig(attention_only(site, FaceFinder(models), FPS), np.random.default_rng(0)) as rig:
            started = time.process_time()
            for index, yuv in enumerate(pictures):
                rig.on_frame(Frame(index / clip.fps, Joints(), yuv, steady=True))
            return time.process_time() - started

    return min(once() for _ in range(REPEATS)) * 1000 / len(pictures)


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
    """The peak memory of `pepper-app analyze` on one frame. It loads all that `run` does, except `qi`."""
    with tempfile.TemporaryDirectory() as scratch:
        cv2.imwrite(frame := f"{scratch}/frame.png", image)
        return command_cost("analyze", frame, *(["--models", str(models)] if models else []))["memory_mb"]
