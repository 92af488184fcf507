"""`pepper-app demo`: steps the simulated robot and the application, in time with the wall clock."""

import logging
import math
import sys
import time
import webbrowser
from argparse import Namespace
from contextlib import ExitStack, closing
from functools import partial

import numpy as np

from pepper_app.analysis.scene.reader import SceneReader
from pepper_app.cli.options import stop_on_signals
from pepper_app.cli.printing import print_announcement
from pepper_app.shop.event_log import EventLog
from pepper_app.shop.events import StateEntered
from pepper_app.site.parser import load_site
from pepper_app.vision.finder import FaceFinder
from pepper_tools.demo.footage import Footage, live, looped
from pepper_tools.demo.heatmaps import Heatmaps
from pepper_tools.demo.server import DemoPage
from pepper_tools.sim.director import Director
from pepper_tools.sim.rig import Rig, attention_only

log = logging.getLogger(__name__)

FPS = 15


def demo(options: Namespace) -> None:
    site, finder, rng = load_site(options.site), FaceFinder(options.models), np.random.default_rng(options.seed)
    pictures = looped(options.video) if options.video else live(options.camera) if options.camera is not None else None
    heatmaps = Heatmaps(SceneReader(options.models)) if options.scene else None
    stop, events = stop_on_signals(), EventLog()
    announce = partial(print_announcement, as_json=options.json)
    events.subscribe(StateEntered, announce)
    with ExitStack() as stack:
        rig = stack.enter_context(Rig(attention_only(site, finder, FPS), rng, events))
        director = None if pictures else Director(rig.world, site, rng, announce)
        if pictures:
            rig.world.scene.backdrop = Footage(pictures, rig.clock, site, finder)
        if not options.headless:
            page = stack.enter_context(closing(DemoPage(rig.shop, director, options.port, heatmaps)))
            log.info("The demo is at %s (Ctrl-C stops it)", page.url)
            if not options.no_browser and sys.stderr.isatty():
                webbrowser.open(page.url)

        # With nobody watching and an end in sight, there is no reason to wait for the wall clock.
        paced = not options.headless or options.seconds is None or options.camera is not None
        while not stop.is_set() and rig.clock.t < (math.inf if options.seconds is None else options.seconds):
            started = time.monotonic()
            rig.step()
            if paced:
                stop.wait(started + 1 / FPS - time.monotonic())
