"""Reads the camera on a thread of its own, so that capture never waits for inference."""

import threading
import time
from collections import deque
from typing import Self

from pepper_app.robot.camera import Camera, Frame
from pepper_app.robot.link import RobotError

RETRY_AFTER = 0.5
BLANK_EVERY = 0.5  # with no pictures, the joints alone keep the state machine's time running


class Capture:
    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._newest: deque[Frame | Exception] = deque(maxlen=1)
        self._arrived = threading.Condition()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="capture", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._thread.join()

    def newest(self, timeout: float) -> Frame | None:
        """The latest frame not yet taken; older ones are dropped. Raises what the camera raised."""
        with self._arrived:
            if not self._arrived.wait_for(lambda: self._newest, timeout):
                return None
            latest = self._newest.pop()
        if isinstance(latest, Exception):
            raise latest
        return latest

    def _run(self) -> None:
        offered = time.monotonic()
        while not self._stop.is_set():
            started, period = time.monotonic(), 1 / self._camera.fps
            try:
                frame = self._camera.read()
                if frame.yuv is not None or started - offered > BLANK_EVERY:
                    self._offer(frame)
                    offered = started
                else:
                    period /= 4  # just too early for the next picture
            except Exception as error:
                self._offer(error)
                period = RETRY_AFTER if isinstance(error, RobotError) else threading.TIMEOUT_MAX
            self._stop.wait(started + period - time.monotonic())

    def _offer(self, latest: Frame | Exception) -> None:
        with self._arrived:
            self._newest.append(latest)
            self._arrived.notify()
