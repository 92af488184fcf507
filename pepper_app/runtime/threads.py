"""Runs the application against the wall clock: the core on the calling thread, and each duty on one of its own."""

import logging
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

from pepper_app.robot.capture import Capture
from pepper_app.robot.link import Link, RobotError
from pepper_app.runtime.application import Duty
from pepper_app.runtime.assembly import Setup, assemble
from pepper_app.web.event_log import EventLog
from pepper_app.web.pages import serve_shop
from pepper_app.web.shop import Shop

log = logging.getLogger(__name__)

RETRY_AFTER = 0.2
STOPPING_TAKES = 3.0  # a duty that takes longer is waiting for a robot that hangs


def run_live(
    link: Link,
    setup: Setup,
    events: EventLog,
    listen: tuple[str, int],
    stop: threading.Event,
    seconds: float = math.inf,
    every_second: Callable[[Shop], object] = lambda shop: None,
) -> None:
    """Runs until `stop` is set or `seconds` have passed. It raises RobotError only if it cannot take over the robot."""
    started, bugs = time.monotonic(), list[BaseException]()

    def clock() -> float:
        return time.monotonic() - started

    def repeat(duty: Duty) -> None:
        try:
            while not stop.is_set():
                duty.woken.clear()
                try:
                    duty.work()
                    duty.woken.wait(duty.period)
                except RobotError:  # the checks report a robot that does not answer
                    stop.wait(max(duty.period, RETRY_AFTER))
        except BaseException as error:  # it ends every thread, rather than leaving half an application
            bugs.append(error)
            stop.set()

    def see_the_newest_frame() -> None:
        if frame := capture.newest(timeout=0.2):
            application.see(frame)

    assert setup.data, "the pages keep their secret there"
    setup.data.mkdir(0o700, parents=True, exist_ok=True)
    with ExitStack() as stack:
        lookout = stack.enter_context(ThreadPoolExecutor(1, "lookout"))
        application, shop, camera = stack.enter_context(assemble(link, setup, events, clock, lookout=lookout))
        application.decide(wait=False)
        stack.enter_context(closing(serve_shop(shop, setup.data, *listen)))
        if "staff" in shop.view.pauses:
            log.info("Pepper is still paused. Resume it on the staff page.")
        capture = stack.enter_context(Capture(camera))
        duties = [*application.duties, Duty(see_the_newest_frame, 0), Duty(lambda: every_second(shop), 1)]
        threads = [threading.Thread(target=repeat, args=[duty], name="duty", daemon=True) for duty in duties]
        for thread in threads:
            thread.start()
        try:
            while not stop.is_set() and clock() < seconds:
                application.decide()
        finally:
            stop.set()
            deadline = clock() + STOPPING_TAKES
            for duty, thread in zip(duties, threads, strict=True):
                duty.woken.set()
                thread.join(max(deadline - clock(), 0))
    if bugs:
        raise bugs[0]
