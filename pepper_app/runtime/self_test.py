"""Shows that the networks work on this machine, on a rendered person whose gaze is known."""

import math
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from pepper_app.analysis.media import read_picture
from pepper_app.errors import UserError
from pepper_app.geometry import Intrinsics, angle_between
from pepper_app.vision.crop import View
from pepper_app.vision.detector import windows
from pepper_app.vision.engine import Network
from pepper_app.vision.finder import FaceFinder
from pepper_app.vision.manifest import GazeModel
from pepper_app.vision.picture import Picture
from pepper_app.vision.tracker import FaceTracker

PORTRAIT = Path(__file__).with_name("self_test.jpg")
TRUE_GAZE = np.array([-0.447, 0.447, -0.775])
MOST_ERROR = math.radians(20)
FRAMES, FPS = 24, 12
# The detector is the same everywhere, so it is a yardstick that any machine can apply. At this share of its time, a
# gaze network leaves the robot about 6 frames a second.
MOST_OF_A_DETECTION = 1.0


def _portrait() -> Picture:
    return Picture(read_picture(PORTRAIT), Intrinsics.pepper())


def models(folder: Path | None) -> str:
    return f"{GazeModel.load(folder).path.name} matches its checksum; it runs on {Network.RUNTIME}"


def reads_a_known_face(folder: Path | None) -> str:
    faces = FaceFinder(folder).find(_portrait())
    error = float(angle_between(faces[0].gaze, TRUE_GAZE)) if len(faces) == 1 else math.inf
    if not error < MOST_ERROR:
        raise UserError("The models misread the test portrait. Use the shipped models, or install pepper-app again.")
    return f"the test portrait's gaze is read to {math.degrees(error):.1f}°"


def frame_time(folder: Path | None) -> str:
    finder, picture = FaceFinder(folder), _portrait()
    view = View.of(np.array([0, 0, 1.0]), np.array([1.0, 0, 0]))
    detection = _cpu_seconds(lambda: finder.detect(picture.image, windows(*picture.size)[0]))
    share = _cpu_seconds(lambda: finder.reader.read(picture.image, picture.camera, view)) / detection
    if share > MOST_OF_A_DETECTION:
        raise UserError(
            f"The gaze model is too slow for the robot: {share:.1f} times the detector's time. Use a smaller one."
        )

    yuv, tracker = cv2.cvtColor(picture.image, cv2.COLOR_BGR2YUV_YUY2), FaceTracker(finder)
    tracker.update(picture, 0)
    started = time.process_time()
    for frame in range(1, FRAMES + 1):
        tracker.update(Picture(yuv, picture.camera), frame / FPS)
    milliseconds = (time.process_time() - started) / FRAMES * 1000
    return f"{milliseconds:.1f} ms a frame for one face at {FPS} frames a second, detection included"


def _cpu_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)
