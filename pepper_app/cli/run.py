"""`pepper-app run`."""

from argparse import Namespace
from contextlib import ExitStack, closing

from pepper_app.cli.options import print_event, print_json, stop_on_signals
from pepper_app.errors import UserError
from pepper_app.robot.connect import connect
from pepper_app.robot.link import RobotError
from pepper_app.runtime.recording import Recorder
from pepper_app.runtime.threads import Setup, run_on
from pepper_app.site.parser import find_site, load_site
from pepper_app.vision.finder import FaceFinder


def run(options: Namespace) -> None:
    path, data = find_site(options.site), options.data.expanduser()
    setup = Setup(
        load_site(path), path, FaceFinder(options.models), data, options.listen, options.fps, True, options.seconds
    )
    with ExitStack() as stack:
        link = stack.enter_context(closing(connect(options.robot)))
        watch = stack.enter_context(closing(Recorder(options.record))).add if options.record else lambda step: None
        try:
            run_on(link, setup, stop_on_signals(), print_json if options.json else print_event, watch)
        except RobotError as error:
            raise UserError(f"The robot is not ready ({error}). Wait until it has started, or restart it.") from error
