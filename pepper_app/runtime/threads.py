"""Runs the application against the wall clock, with a thread for each of its duties and one for the pages."""

import logging
import math
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

from pepper_app.robot.capture import Capture
from pepper_app.robot.link import Link, RobotError
from pepper_app.runtime.application import Duty
from pepper_app.runtime.assembly import Setup, assemble
from pepper_app.shop.event_log import EventLog
from pepper_app.web.pages import serve_shop

log = logging.getLogger(__name__)

RETRY_AFTER = 0.2


def run_live(
    link: Link,
    setup: Setup,
    events: EventLog,
    listen: tuple[str, int],
    stop: threading.Event,
    seconds: float = math.inf,
    more_duties: Sequence[Duty] = (),
) -> None:
    """Runs until `stop` is set or `seconds` have passed. It raises RobotError only if it cannot take over the robot."""
    started = time.monotonic()

    def clock() -> float:
        return time.monotonic() - started

    def repeat(work: Callable[[], object], pause: float = 0) -> None:
        try:
            while not stop.is_set():
                try:
                    work()
                    stop.wait(pause)
                except RobotError:  # the watchdog reports a robot that does not answer
                    stop.wait(max(pause, RETRY_AFTER))
        finally:
            stop.set()  # a bug on one thread ends them all, rather than leaving half an application

    def handle_newest_frame() -> None:
        if clock() >= seconds:
            stop.set()
        elif frame := capture.newest(timeout=0.2):
            application.on_frame(frame)

    assert setup.data, "the pages keep their secret there"
    setup.data.mkdir(0o700, parents=True, exist_ok=True)
    with ExitStack() as stack:
        lookout = stack.enter_context(ThreadPoolExecutor(1, "lookout"))
        application = stack.enter_context(assemble(link, setup, events, clock, lookout=lookout))
        shop = application.shop
        stack.enter_context(closing(serve_shop(shop, setup.data, *listen)))
        if "staff" in shop.panel.controls.pauses:
            log.info("Pepper is still paused. Resume it on the staff page.")
        capture = stack.enter_context(Capture(application.camera))
        duties = [*application.duties(patience=0.05), *more_duties]
        threads = stack.enter_context(ThreadPoolExecutor(len(duties), "shop"))
        running = [threads.submit(repeat, *duty) for duty in duties]
        repeat(handle_newest_frame)
        for duty in running:
            duty.result()
