"""Runs everything against the wall clock, and outlasts the robot's faults."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path

from pepper_app.robot.camera import Camera
from pepper_app.robot.capture import Capture
from pepper_app.robot.head import RobotHead
from pepper_app.robot.link import Link, RobotError
from pepper_app.runtime.loop import Application, Publish, Snapshot
from pepper_app.shop.shop import Shop
from pepper_app.site.model import Site
from pepper_app.vision.finder import FaceFinder
from pepper_app.web.pages import serve_shop


@dataclass(frozen=True)
class Setup:
    site: Site
    site_path: Path
    finder: FaceFinder
    data: Path
    listen: tuple[str, int]
    fps: int
    wake: bool
    seconds: float = math.inf


def run_on(
    link: Link, setup: Setup, stop: threading.Event, publish: Publish, watch: Callable[[Snapshot], None]
) -> None:
    """Steps on the newest frame until `stop` is set. It raises RobotError only if the robot cannot be taken at all."""
    started = time.monotonic()

    def clock() -> float:
        return time.monotonic() - started

    def repeat(work: Callable[[], object], pause: float = 0) -> None:
        try:
            while not stop.is_set():
                work()
                stop.wait(pause)
        finally:
            stop.set()  # a bug on one thread ends them all, rather than leaving half an application

    def perceive() -> None:
        with suppress(RobotError):  # the watchdog reports a robot that does not answer
            if frame := capture.newest(timeout=0.2):
                shop.watch(step := application.step(frame))
                watch(step)
                application.act(step)
        if clock() >= setup.seconds:
            stop.set()

    setup.data.mkdir(parents=True, exist_ok=True)
    camera = Camera(link, setup.fps, clock)
    with ExitStack() as stack:
        pepper = stack.enter_context(RobotHead(link, camera, setup.wake))
        detector = stack.enter_context(ThreadPoolExecutor(1, "detect"))
        application = Application(setup.site, setup.finder, pepper, publish, detector)
        shop = stack.enter_context(closing(Shop(application, link, setup.site_path, setup.data, publish, clock)))
        application.publish = shop.publish
        stack.enter_context(closing(serve_shop(shop, *setup.listen)))
        capture = stack.enter_context(Capture(camera))
        threads = stack.enter_context(ThreadPoolExecutor(2, "shop"))
        helpers = [
            threads.submit(repeat, lambda: shop.play_behaviours(patience=0.05)),
            threads.submit(repeat, shop.check_robot, 1),
        ]
        repeat(perceive)
        for helper in helpers:
            helper.result()
