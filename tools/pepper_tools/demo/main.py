"""`pepper-app demo`: steps the simulated robot and the application, in time with the wall clock."""

import logging
import math
import sys
import tempfile
import time
import webbrowser
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path

from flask import Flask

from pepper_app.analysis.scene.reader import SceneReader
from pepper_app.cli.options import stop_on_signals
from pepper_app.cli.printing import print_announcement
from pepper_app.errors import UserError
from pepper_app.runtime.assembly import Setup
from pepper_app.site.parser import EXAMPLES, find_site, load_site
from pepper_app.vision.finder import FaceFinder
from pepper_app.web.server import LOOPBACK, Server
from pepper_tools.demo.example_shop import stocked_copy
from pepper_tools.demo.footage import live, looped
from pepper_tools.demo.heatmaps import Heatmaps
from pepper_tools.demo.server import demo_app
from pepper_tools.demo.show import FPS, Show
from pepper_tools.demo.week import write_week

log = logging.getLogger(__name__)

USUAL_PORT = 8765  # always the same, so that an open page finds the demo again after a restart


def demo(options: Namespace) -> None:
    site, finder = load_site(options.site), FaceFinder(options.models)
    pictures = looped(options.video) if options.video else live(options.camera) if options.camera is not None else None
    heatmaps = Heatmaps(SceneReader(options.models)) if options.scene else None
    stop = stop_on_signals()
    with ExitStack() as stack:
        setup = Setup(site, finder, FPS) if options.headless else stack.enter_context(for_a_day(options.site, finder))
        announce = partial(print_announcement, as_json=options.json)
        show = stack.enter_context(closing(Show(setup, options.seed, pictures, announce)))
        if not options.headless:
            show.note_moment()
            page = stack.enter_context(closing(_serve(demo_app(show, heatmaps), options.port)))
            log.info("The demo is at %s (Ctrl-C stops it)", page.url)
            if not options.no_browser and sys.stderr.isatty():
                webbrowser.open(page.url)

        # With nobody watching and an end in sight, there is no reason to wait for the wall clock.
        paced = not options.headless or options.seconds is None or options.camera is not None
        due = time.monotonic()
        while not stop.is_set() and show.rig.clock.t < (math.inf if options.seconds is None else options.seconds):
            show.step()
            if not options.headless:
                show.note_moment()
            if paced:  # a late frame is made up for, but a long stall is not
                due = max(due + 1 / FPS, time.monotonic() - 0.2)
                stop.wait(due - time.monotonic())


@contextmanager
def for_a_day(source: str, finder: FaceFinder) -> Iterator[Setup]:
    """A setup whose journal is gone afterwards. Staff edit a copy of a shipped site, and a site of their own itself."""
    with tempfile.TemporaryDirectory(prefix="pepper-demo-") as scratch:
        data, path = Path(scratch), find_site(source)
        if path.parent == EXAMPLES:
            path = stocked_copy(path, data / "site")
        site = load_site(path)
        write_week(data / "journal.sqlite", site, datetime.now())
        yield Setup(site, finder, FPS, path, data)


def _serve(app: Flask, port: int | None) -> Server:
    try:
        return Server(app, LOOPBACK, USUAL_PORT if port is None else port)
    except UserError:
        if port is not None:
            raise
        return Server(app, LOOPBACK, 0)  # a second demo runs beside the first
