"""The one place where the application is put together: for `run`, the service, the demo, the trials and the soak."""

import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pepper_app.attention.decision import IDLE
from pepper_app.robot.camera import Camera
from pepper_app.robot.head import RobotHead
from pepper_app.robot.link import Link
from pepper_app.robot.performer import Performer
from pepper_app.robot.telemetry import Telemetry
from pepper_app.runtime.application import Application
from pepper_app.runtime.pipeline import Pipeline
from pepper_app.shop.controls import ControlPanel, Controls
from pepper_app.shop.dispatcher import Dispatcher
from pepper_app.shop.display_set_up import DisplaySetUp
from pepper_app.shop.event_log import EventLog
from pepper_app.shop.events import SiteLoaded, StateEntered
from pepper_app.shop.hardware_checks import HardwareChecks
from pepper_app.shop.journal import Journal
from pepper_app.shop.memory_events import MemoryEvents
from pepper_app.shop.player import Player
from pepper_app.shop.position import Position
from pepper_app.shop.posture import Posture
from pepper_app.shop.shop import Shop
from pepper_app.shop.snapshot import LatestPicture, Snapshot
from pepper_app.shop.tablet import Tablet
from pepper_app.shop.visit_counter import VisitCounter
from pepper_app.shop.watchdog import Check, Watchdog
from pepper_app.site.editor import Editor
from pepper_app.site.model import Site
from pepper_app.vision.finder import FaceFinder


@dataclass(frozen=True)
class Setup:
    site: Site
    finder: FaceFinder
    fps: int
    site_file: Path | None = None  # where the site was read from; without it, the site cannot be edited
    data: Path | None = None  # the folder for the journal; without it, nothing is stored
    wake: bool = True  # whether to wake a robot that is resting


@contextmanager
def assemble(
    link: Link,
    setup: Setup,
    events: EventLog,
    clock: Callable[[], float],
    now: Callable[[], datetime] = datetime.now,
    lookout: Executor | None = None,
) -> Iterator[Application]:
    """Takes over the robot, and hands it back on exit. Readers that already subscribe to `events` miss nothing.

    `clock` gives the seconds since the start, and `now` the date and time. `lookout` searches on another core.
    """
    with RobotHead(link, Camera(link, setup.fps, clock), setup.wake) as head, closing(Performer(link)) as performer:
        panel = ControlPanel(Controls(setup.site, resting=not head.may_act))
        shop = _connect_shop(setup, panel, events, performer, Telemetry(link), head.camera, clock, now)
        events.publish(SiteLoaded(setup.site))
        events.publish(StateEntered.of(0, IDLE))
        try:
            yield Application(head, Pipeline(setup.finder, lookout), shop)
        finally:
            shop.visits.end_all()
            with suppress(sqlite3.Error, OSError):  # the journal has counted what is lost
                shop.journal.flush()


def _connect_shop(
    setup: Setup,
    panel: ControlPanel,
    events: EventLog,
    performer: Performer,
    telemetry: Telemetry,
    camera: Camera,
    clock: Callable[[], float],
    now: Callable[[], datetime],
) -> Shop:
    latest, journal = LatestPicture(), Journal(setup.data / "journal.sqlite" if setup.data else None, now)
    editor = Editor(setup.site, setup.site_file, lambda site: events.publish(SiteLoaded(site)))
    player, visits = Player(panel, performer, events), VisitCounter(events, now)
    dispatcher = Dispatcher(panel, player, visits, MemoryEvents(performer, telemetry), clock)

    events.subscribe(SiteLoaded, lambda event: panel.change(site=event.site))
    events.subscribe(Snapshot, latest.on_snapshot)
    dispatcher.subscribe_to(events)
    journal.subscribe_to(events)

    hardware = HardwareChecks(telemetry, camera, performer, latest, clock)
    posture = Posture(performer, telemetry, panel, now)
    position = Position(telemetry, panel, setup.data / "moved" if setup.data else None)
    tablet, display_set_up = Tablet(performer, clock), DisplaySetUp(panel, clock)
    checks: dict[str, Check] = {
        "set-up": display_set_up.end_if_due,
        "camera": hardware.check_camera,
        "slow": hardware.check_frame_rate,
        "neck": hardware.check_neck,
        "moved": position.check,
        "battery": hardware.check_battery,
        "posture": lambda: posture.adjust(hardware.battery_is_low),
        "speech": lambda: hardware.check_speech(panel.controls.site),
        "tablet": tablet.check,
        "site": editor.reload,
        "journal": journal.flush,
    }
    watchdog = Watchdog(checks, panel, events, clock)
    return Shop(
        panel, events, latest, editor, dispatcher, player, visits, journal, watchdog, position, tablet, display_set_up
    )
