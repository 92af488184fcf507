"""Runs the application against the wall clock, and outlasts the robot's faults."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from pepper_app.application import Application, Publish, Step
from pepper_app.robot.camera import Camera
from pepper_app.robot.capture import Capture
from pepper_app.robot.link import Link, RobotError
from pepper_app.robot.pepper import Pepper
from pepper_app.site import Site
from pepper_app.vision.finder import FaceFinder


def run_on(
    link: Link,
    site: Site,
    finder: FaceFinder,
    stop: threading.Event,
    publish: Publish,
    fps: int,
    seconds: float = math.inf,
    wake: bool = True,
    watch: Callable[[Step], None] = lambda step: None,
) -> None:
    """Steps on the newest frame until `stop` is set. It raises RobotError only if the robot cannot be taken at all."""
    started = time.monotonic()

    def clock() -> float:
        return time.monotonic() - started

    camera, faulty = Camera(link, fps, clock), False
    with (
        Pepper(link, camera, wake) as pepper,
        Capture(camera) as capture,
        ThreadPoolExecutor(1, "detect") as background,
    ):
        application = Application(site, finder, pepper, publish, background)
        while not stop.is_set() and clock() < seconds:
            try:
                if frame := capture.newest(timeout=0.2):
                    watch(application.step(frame))
                    if faulty and frame.yuv is not None:
                        publish({"t": round(frame.t, 2), "event": "recovered"})
                        faulty = False
            except RobotError as error:
                if not faulty:
                    publish({"t": round(clock(), 2), "event": "fault", "cause": str(error)})
                faulty = True
