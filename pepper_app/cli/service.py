"""The application as a NAOqi service: started at boot, and left alone all day."""

import json
import logging
import math
import os
from argparse import Namespace
from collections.abc import Callable
from contextlib import closing
from logging.handlers import RotatingFileHandler

from pepper_app.cli.options import stop_on_signals
from pepper_app.errors import UserError
from pepper_app.robot.connect import THIS_ROBOT, connect
from pepper_app.robot.link import Link, RobotError
from pepper_app.runtime.loop import Snapshot
from pepper_app.runtime.threads import Setup, run_on
from pepper_app.site.parser import load_site
from pepper_app.vision.finder import FaceFinder

log = logging.getLogger(__name__)

FPS = 12
PAGES = ("0.0.0.0", 8080)
RETRY_AFTER = 3.0
STATUS_KEY, STATUS_PERIOD = "PepperApp/Status", 1.0


def serve(options: Namespace) -> int:
    stop = stop_on_signals()
    (options.home / "logs").mkdir(exist_ok=True)
    logfile = RotatingFileHandler(options.home / "logs" / "pepper-app.log", maxBytes=2_000_000, backupCount=2)
    logging.basicConfig(format="%(asctime)s %(message)s", handlers=[logfile], force=True)
    try:
        path = options.home / "data" / "site.yaml"
        setup = Setup(load_site(path), path, FaceFinder(options.models), path.parent, PAGES, FPS, wake=False)
        log.info("started, with %d objects", len(setup.site.objects))
        waiting_for = ""
        while not stop.is_set():
            try:
                with closing(connect(THIS_ROBOT)) as link:
                    run_on(link, setup, stop, _log_event, _status_reporter(link))
            except (UserError, RobotError) as error:
                if str(error) != waiting_for:
                    log.info("waiting: %s", waiting_for := str(error))
                stop.wait(RETRY_AFTER)
    except Exception as error:
        log.error("%s", error, exc_info=not isinstance(error, UserError))
        return 1
    log.info("stopped")
    return 0


def _log_event(event: dict[str, object]) -> None:
    log.info("%s", json.dumps(event, ensure_ascii=False))


def _status_reporter(link: Link) -> Callable[[Snapshot], None]:
    """Keeps a count of frames in ALMemory, where deploy.sh sees that they flow."""
    frames, reported = 0, -math.inf

    def watch(step: Snapshot) -> None:
        nonlocal frames, reported
        frames += step.frame.yuv is not None
        if step.frame.t - reported >= STATUS_PERIOD:
            reported, status = step.frame.t, {"pid": os.getpid(), "frames": frames, "state": step.decision.state}
            link.call("ALMemory", "insertData", STATUS_KEY, json.dumps(status))

    return watch
