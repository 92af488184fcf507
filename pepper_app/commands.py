"""The subcommands that the robot's own copy has too."""

import getpass
import logging
import math
import os
import sys
import threading
import time
from argparse import Namespace
from contextlib import ExitStack, closing

from tqdm import tqdm

from pepper_app.analysis import Analyzer
from pepper_app.annotate import AnnotatedCopies
from pepper_app.application import Application
from pepper_app.body import Joints
from pepper_app.errors import UserError
from pepper_app.geometry import Intrinsics
from pepper_app.media import frame_count, gather
from pepper_app.options import print_event, print_json, stop_on_signals
from pepper_app.robot.camera import Camera
from pepper_app.robot.link import RobotError
from pepper_app.robot.pepper import Pepper
from pepper_app.robot.qi_link import QiLink, full_url
from pepper_app.site import LEAST_SEPARATION, load_site
from pepper_app.vision.finder import FaceFinder

log = logging.getLogger(__name__)


def run(options: Namespace) -> None:
    site, url, finder = load_site(options.site), full_url(options.robot), FaceFinder(options.models)
    password = _password() if url.startswith("tcps") else None
    with ExitStack() as stack:
        link = stack.enter_context(closing(QiLink(url, password)))
        stop, started = stop_on_signals(), time.monotonic()

        def clock() -> float:
            return time.monotonic() - started

        try:
            pepper = stack.enter_context(Pepper(link, Camera(link, options.fps, clock)))
        except RobotError as error:
            raise UserError(f"The robot is not ready ({error}). Wait until it has started, or restart it.") from error
        if options.seconds is not None:
            timer = threading.Timer(min(options.seconds, threading.TIMEOUT_MAX), stop.set)
            stack.callback(timer.cancel)
            timer.start()
        Application(site, finder, pepper, print_json if options.json else print_event).run(stop, clock)


def _password() -> str:
    if password := os.environ.get("PEPPER_PASSWORD"):
        return password
    if not sys.stdin.isatty():
        raise UserError("NAOqi 2.9 needs a login. Put the nao user's password in PEPPER_PASSWORD.")
    return getpass.getpass("Password for nao: ")


def analyze(options: Namespace) -> int:
    if options.intrinsics and min(options.intrinsics[:2]) < 20:
        raise UserError("--intrinsics has a focal length under 20. Give it in pixels, not in millimetres.")
    analyzer = Analyzer(
        models=options.models,
        intrinsics=Intrinsics(*options.intrinsics) if options.intrinsics else None,
        site=load_site(options.site) if options.site else None,
        joints=Joints(*map(math.radians, options.head)),
    )
    failures = 0

    def report(error: UserError) -> None:
        nonlocal failures
        failures += 1
        tqdm.write(f"pepper-app: {error}", sys.stderr)

    files = gather(options.paths, report)
    # Lines on the terminal show progress already.
    total = None if sys.stdout.isatty() or not sys.stderr.isatty() else sum(map(frame_count, files))
    with closing(AnnotatedCopies(options.out)) as copies:
        for result in tqdm(analyzer.files(files, report), total=total, unit="frame", disable=total is None):
            print_json(result.as_json()) if options.json else print(result)
            if options.out:
                copies.add(result)
    return 2 if failures else 0


def check(options: Namespace) -> None:
    site = load_site(options.site)
    warnings = [
        f"{a} and {b} are {math.degrees(angle):.0f}° apart for a visitor, too close to tell apart. "
        f"Space them {math.degrees(LEAST_SEPARATION):.0f}° or more, sideways if you can."
        for a, b, angle in site.confusable()
    ]
    if options.json:
        print_json(site.as_json() | {"warnings": warnings})
    else:
        table = "no table" if site.table_height is None else f"a table {site.table_height:g} m high"
        print(f"{len(site.objects)} objects, {table}, visitors at {list(site.visitor)}")
        for thing in site.objects:
            print(f"  {thing.name:<24} {list(thing.position)}")
    for warning in warnings:
        log.warning("warning: %s", warning)
