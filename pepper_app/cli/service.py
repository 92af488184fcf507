"""`pepper-app service`: the application as NAOqi starts it at boot, to be left alone all day."""

import json
import logging
import os
import threading
from argparse import Namespace
from contextlib import closing
from logging.handlers import RotatingFileHandler

from pepper_app.cli.options import stop_on_signals
from pepper_app.errors import UserError
from pepper_app.interaction.events import Announcement
from pepper_app.robot.claim import claim
from pepper_app.robot.connect import THIS_ROBOT, connect
from pepper_app.robot.link import Link, RobotError
from pepper_app.robot.telemetry import Telemetry
from pepper_app.runtime.assembly import Setup
from pepper_app.runtime.outbox import Outbox
from pepper_app.runtime.threads import run_live
from pepper_app.vision.finder import FaceFinder
from pepper_app.web.event_log import EventLog
from pepper_app.web.shop import Shop

log = logging.getLogger(__name__)

FPS = 12
RETRY_AFTER = 3.0


def serve(options: Namespace) -> int:
    stop = stop_on_signals()
    os.umask(0o077)
    (options.home / "logs").mkdir(exist_ok=True)
    logfile = RotatingFileHandler(options.home / "logs" / "pepper-app.log", maxBytes=2_000_000, backupCount=2)
    logging.basicConfig(format="%(asctime)s %(message)s", handlers=[logfile], force=True)
    try:
        finder, waiting_for = FaceFinder(options.models), ""
        log.info("started")
        while not stop.is_set():
            try:
                with closing(connect(options.robot or THIS_ROBOT)) as link, claim(link, stop) as ours:
                    _run(ours, Setup.on_the_robot(options.home / "data", finder, FPS), options.listen, stop)
            except (UserError, RobotError) as error:
                if str(error) != waiting_for:
                    log.info("waiting: %s", waiting_for := str(error))
                stop.wait(RETRY_AFTER)
    except Exception as error:
        log.error("%s", error, exc_info=not isinstance(error, UserError))
        return 1
    log.info("stopped")
    return 0


def _run(link: Link, setup: Setup, listen: tuple[str, int], stop: threading.Event) -> None:
    log.info("connected, with %d objects", len(setup.site.objects))
    events = EventLog()

    def report_status(shop: Shop) -> None:
        """deploy.sh reads this count from ALMemory, to see that frames flow."""
        if shop.latest.count:
            status = {"pid": os.getpid(), "frames": shop.latest.count, "state": shop.view.decision.state}
            Telemetry(link).remember("Status", status)

    with closing(
        Outbox[Announcement](lambda one: log.info("%s", json.dumps(one.as_json(), ensure_ascii=False)))
    ) as lines:
        events.subscribe(Announcement, lambda event: lines.put(event) if event.LOGGED else None)
        run_live(link, setup, events, listen, stop, every_second=report_status)
