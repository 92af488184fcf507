"""`pepper-app run`: the application, against a robot or a simulator."""

from argparse import Namespace
from contextlib import ExitStack, closing
from functools import partial

from pepper_app.cli.options import stop_on_signals
from pepper_app.cli.printing import print_announcement
from pepper_app.errors import UserError
from pepper_app.interaction.events import Announcement
from pepper_app.robot.claim import claim
from pepper_app.robot.connect import connect
from pepper_app.robot.link import RobotError
from pepper_app.runtime.assembly import Setup
from pepper_app.runtime.last_good_site import begin_if_missing
from pepper_app.runtime.outbox import Outbox
from pepper_app.runtime.recording import Recorder
from pepper_app.runtime.threads import run_live
from pepper_app.site.parser import find_site, load_site
from pepper_app.vision.finder import FaceFinder
from pepper_app.web.event_log import EventLog


def run(options: Namespace) -> None:
    data, events = options.data.expanduser(), EventLog()
    path = find_site(options.site) if options.site else begin_if_missing(data / "site.yaml")
    site, finder = load_site(path), FaceFinder(options.models)

    def stop_if_nobody_reads(_: object) -> None:
        if isinstance(printer.failure, BrokenPipeError):
            raise printer.failure

    try:
        with ExitStack() as stack:
            printer = stack.enter_context(
                closing(Outbox[Announcement](partial(print_announcement, as_json=options.json)))
            )
            events.subscribe(Announcement, printer.put)
            link, stop = stack.enter_context(closing(connect(options.robot))), stop_on_signals()
            ours = stack.enter_context(claim(link, stop))
            recorder = stack.enter_context(closing(Recorder(options.record))) if options.record else None
            setup = Setup(site, finder, options.fps, path, data, recorder=recorder)
            run_live(ours, setup, events, options.listen, stop, options.seconds, stop_if_nobody_reads)
    except RobotError as error:
        raise UserError(f"The robot is not ready ({error}). Wait until it has started, or restart it.") from error
