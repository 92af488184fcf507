"""`run`, `replay` and `report`."""

from argparse import Namespace
from contextlib import ExitStack, closing

from pepper_app import recording
from pepper_app.errors import UserError
from pepper_app.live import Setup, run_on
from pepper_app.options import print_event, print_json, stop_on_signals
from pepper_app.recording import Recorder
from pepper_app.robot.connect import connect
from pepper_app.robot.link import RobotError
from pepper_app.shop.report import Report
from pepper_app.site import find_site, load_site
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


def replay(options: Namespace) -> None:
    for event in recording.replay(options.recording):
        print_json(event) if options.json else print_event(event)


def report(options: Namespace) -> None:
    figures = Report()
    for path in dict.fromkeys(path.expanduser().resolve() for path in options.journals):
        figures.add(path / "journal.sqlite" if path.is_dir() else path, options.since, options.until)
    if options.json:
        print_json(figures.as_json())
        return
    options.out.mkdir(parents=True, exist_ok=True)
    for name, text in ({"report.html": figures.page()} | figures.tables()).items():
        (options.out / f"visitors-{name}").write_text(text, "utf-8", newline="")
    print(f"Wrote {options.out / 'visitors-report.html'}, and two CSV files beside it")
