"""The client's second camera: it reads the participant's gaze on the researcher's computer, in the robot frame.

Nothing is measured to set it up. While both cameras see the face, each reads the same gaze, and the turn that makes the
two agree is this camera's aim. That also takes out what the two views read differently, so no look seems to begin
merely because one camera hands over to the other.
"""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from queue import Empty, Queue
from typing import Any

import cv2
import numpy as np

from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.errors import UserError
from pepper_app.geometry import Array, Intrinsics, length, rotation, unit
from pepper_app.kinematics import HEAD_FROM_CAMERA
from pepper_app.vision.face import Face
from pepper_app.vision.finder import FaceFinder
from pepper_app.vision.picture import Picture
from pepper_app.vision.tracker import FaceTracker

MOST_FPS = 15  # each reading is a request to the robot
SIMULTANEOUS = 0.1
FEWEST_PAIRS, PAIRS_REMEMBERED = 15, 300


class SecondCamera:
    """One thread calls `read` with its pictures, and any other calls `compare` with Pepper's `frame` events."""

    def __init__(self) -> None:
        self._tracker, self._lock = FaceTracker(FaceFinder()), threading.Lock()
        self._place: Array | None = None  # of the participant's eyes, in this camera's frame
        self._recent: deque[tuple[float, Array]] = deque(maxlen=10 * MOST_FPS)
        self._pairs: deque[tuple[Array, Array]] = deque(maxlen=PAIRS_REMEMBERED)
        self._robot_from_camera: Array | None = None
        self.faces = 0

    @property
    def is_aimed(self) -> bool:
        return self._robot_from_camera is not None

    def read(self, image: Array, t: float) -> dict[str, Any] | None:
        """The participant's gaze, as a `frame` event has it. None until it is aimed, and whenever they are not read."""
        faces = self._tracker.update(Picture(image, Intrinsics.pepper(image.shape[1], image.shape[0])), t)
        if not (face := self._participant(faces)):
            return None
        if not face.eyes_closed:
            with self._lock:
                self._recent.append((t, face.gaze))
        if (turn := self._robot_from_camera) is None:
            return None
        vectors = {"ray": turn @ face.gaze, "facing": turn @ face.facing, "sigma": face.gaze_sigma.clip(0.01, 2)}
        return {name: one.round(4).tolist() for name, one in vectors.items()} | {
            "partner": True,
            "eyes_closed": face.eyes_closed,
        }

    def compare(self, frame: dict[str, Any]) -> None:
        partner = next((one for one in frame["people"] if one["partner"] and not one["eyes_closed"]), None)
        with self._lock:
            own = min(self._recent, key=lambda one: abs(one[0] - frame["t"]), default=None)
        if partner and own and abs(own[0] - frame["t"]) <= SIMULTANEOUS + 1e-3:
            self._pairs.append((own[1], np.array(partner["ray"])))
            if len(self._pairs) >= FEWEST_PAIRS:
                self._robot_from_camera = level_camera(*unit(np.mean(self._pairs, 0)))

    def _participant(self, faces: list[Face]) -> Face | None:
        """At first the only face in the picture, and from then on the one that is where that was."""
        self.faces, place = len(self._tracker.in_view), self._place
        if place is None or not self.is_aimed:
            face = faces[0] if faces and self.faces == 1 else None
        else:
            near = (face for face in faces if length(face.eyes_m - place) < THRESHOLDS.reach)
            face = min(near, key=lambda face: length(face.eyes_m - place), default=None)
        self._place = face.eyes_m if face else place
        return face


def level_camera(seen: Array, in_robot_frame: Array) -> Array:
    """The rotation of a camera that is panned and tilted, and not rolled, so that it sees that direction as `seen`."""
    x, _, z = ahead = HEAD_FROM_CAMERA.rotation @ seen
    tilt = rotation("y", math.asin(np.clip(in_robot_frame[2] / math.hypot(x, z), -1, 1)) - math.atan2(z, -x))
    x, y, _ = tilt @ ahead
    pan = rotation("z", math.atan2(in_robot_frame[1], in_robot_frame[0]) - math.atan2(y, x))
    return pan @ tilt @ HEAD_FROM_CAMERA.rotation


def webcam(source: int | str, time_of: Callable[[float], float]) -> Iterator[tuple[Array, float]]:
    """Its pictures, and when each came. Those that the reader is too slow for are dropped, so that none queue up."""
    camera = cv2.VideoCapture(int(source)) if str(source).isdigit() else cv2.VideoCapture(source)
    if not camera.isOpened():
        raise UserError(f"Cannot open camera {source}. Try another number, or close the program that uses it.")
    pictures, stop = Queue[tuple[Array, float]](), threading.Event()

    def capture() -> None:
        due = -math.inf
        while not stop.is_set() and camera.grab():
            if (came := time.monotonic()) >= due and pictures.empty() and (image := camera.retrieve()[1]) is not None:
                pictures.put((image, came))
                due = max(due + 1 / MOST_FPS, came)
        camera.release()

    def fresh() -> Iterator[tuple[Array, float]]:
        (thread := threading.Thread(target=capture, name="webcam", daemon=True)).start()
        try:
            while True:
                image, came = pictures.get(timeout=THRESHOLDS.longest_gap)
                yield image, time_of(came)
        except Empty:
            return
        finally:
            stop.set()
            thread.join(THRESHOLDS.longest_gap)

    return fresh()
