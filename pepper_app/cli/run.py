"""`pepper-app run`: the application, against a robot or a simulator."""

from argparse import Namespace
from contextlib import ExitStack, closing

from pepper_app.cli.options import stop_on_signals
from pepper_app.cli.printing import print_announcement
from pepper_app.errors import UserError
from pepper_app.robot.claim import claim
from pepper_app.robot.connect import connect
from pepper_app.robot.link import RobotError
from pepper_app.runtime.assembly import Setup
from pepper_app.runtime.recording import Recorder
from pepper_app.runtime.threads import run_live
from pepper_app.shop.event_log import EventLog
from pepper_app.shop.events import Announcement
from pepper_app.shop.snapshot import Snapshot
from pepper_app.site.parser import find_site, load_site
from pepper_app.vision.finder import FaceFinder


def run(options: Namespace) -> None:
    path, events = find_site(options.site), EventLog()
    setup = Setup(load_site(path), FaceFinder(options.models), options.fps, path, options.data.expanduser())
    events.subscribe(Announcement, lambda event: print_announcement(event, options.json))
    try:
        with ExitStack() as stack:
            link, stop = stack.enter_context(closing(connect(options.robot))), stop_on_signals()
            stack.enter_context(claim(link, stop))
            if options.record:
                events.subscribe(Snapshot, stack.enter_context(closing(Recorder(options.record))).on_snapshot)
            run_live(link, setup, events, options.listen, stop, options.seconds)
    except RobotError as error:
        raise UserError(f"The robot is not ready ({error}). Wait until it has started, or restart it.") from error
