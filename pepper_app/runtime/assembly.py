"""The one place where the application is put together: for `run`, the service, the demo, the trials and the soak."""

import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Self

from pepper_app.attention.decision import IDLE
from pepper_app.records.journal import Journal
from pepper_app.robot.arms import Arms
from pepper_app.robot.camera import Camera
from pepper_app.robot.head import RobotHead
from pepper_app.robot.link import Link
from pepper_app.robot.performer import Performer
from pepper_app.robot.telemetry import Telemetry
from pepper_app.runtime.application import Application
from pepper_app.runtime.last_good_site import LastGoodSite
from pepper_app.runtime.pipeline import Pipeline
from pepper_app.shop.actions import Actions
from pepper_app.shop.controls import ControlPanel, Controls
from pepper_app.shop.dispatcher import Dispatcher
from pepper_app.shop.display_set_up import DisplaySetUp
from pepper_app.shop.event_log import EventLog
from pepper_app.shop.events import SiteLoaded, StateEntered
from pepper_app.shop.hardware_checks import HardwareChecks
from pepper_app.shop.looks import Looks
from pepper_app.shop.memory_events import MemoryEvents
from pepper_app.shop.onsets import Onsets
from pepper_app.shop.player import Player
from pepper_app.shop.position import Position
from pepper_app.shop.posture import Posture
from pepper_app.shop.remote import Remote
from pepper_app.shop.shop import Shop
from pepper_app.shop.snapshot import LatestPicture, Snapshot
from pepper_app.shop.tablet import Tablet
from pepper_app.shop.visit_counter import VisitCounter
from pepper_app.shop.watchdog import Check, Watchdog
from pepper_app.site.editor import Editor
from pepper_app.site.model import Site
from pepper_app.site.site_file import SiteFile
from pepper_app.site.time_zone import in_zone
from pepper_app.vision.finder import FaceFinder


@dataclass(frozen=True)
class Setup:
    site: Site
    finder: FaceFinder
    fps: int
    site_file: Path | None = None  # where the site was read from; without it, the site cannot be edited
    data: Path | None = None  # the folder for the journal; without it, nothing is stored
    last_good: LastGoodSite | None = None

    @classmethod
    def on_the_robot(cls, data: Path, finder: FaceFinder, fps: int) -> Self:
        """For the application that NAOqi starts at boot. Nobody is there to read an error, so it starts on any site."""
        last_good = LastGoodSite(data / "site.yaml")
        return cls(last_good.site, finder, fps, last_good.path, data, last_good)

    @property
    def deployed(self) -> bool:
        """If so, it wakes no resting robot, holds Autonomous Life's focus, and belongs where the robot booted."""
        return self.last_good is not None

    def kept(self, name: str) -> Path | None:
        return self.data and self.data / name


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
    events.keep_time(clock, now)
    head = RobotHead(link, Camera(link, setup.fps, clock), wake=not setup.deployed, hold_focus=setup.deployed)
    with ExitStack() as stack:
        stack.enter_context(head)
        performer, telemetry = stack.enter_context(closing(Performer(link))), Telemetry(link)
        arms = stack.enter_context(closing(Arms(link, clock, lambda: head.may_act)))
        panel = ControlPanel(Controls(setup.site, resting=not head.may_act), setup.kept("paused"))

        def store_time() -> datetime:
            return in_zone(now(), panel.controls.site.timezone)

        shop = _connect_shop(setup, panel, events, head, arms, performer, telemetry, clock, store_time)
        memory = MemoryEvents(performer, telemetry, panel, clock, shop.dispatcher.trigger)
        events.subscribe(StateEntered, memory.announce)
        events.publish(SiteLoaded(setup.site))
        events.publish(StateEntered.of(0, IDLE))
        try:
            yield Application(head, arms, memory, Pipeline(setup.finder, lookout), shop)
        finally:
            shop.visits.end_all()
            with suppress(sqlite3.Error, OSError):  # the journal has counted what is lost
                shop.journal.flush()


def _connect_shop(
    setup: Setup,
    panel: ControlPanel,
    events: EventLog,
    head: RobotHead,
    arms: Arms,
    performer: Performer,
    telemetry: Telemetry,
    clock: Callable[[], float],
    now: Callable[[], datetime],
) -> Shop:
    latest, journal = LatestPicture(), Journal(setup.kept("journal.sqlite"), now)
    path = setup.site_file
    editor = Editor(SiteFile(setup.site, path, lambda site: events.publish(SiteLoaded(site))) if path else None)
    player, visits = Player(panel, performer, arms, events), VisitCounter(events, now)
    dispatcher = Dispatcher(panel, player, visits, clock)
    remote = Remote(panel, events, player, dispatcher.do, clock)
    looks, onsets = Looks(remote.announce), Onsets(performer, arms, telemetry, remote, clock)
    actions = Actions(panel, performer, arms, onsets, latest, remote.announce, clock)

    events.subscribe(SiteLoaded, lambda event: panel.change(site=event.site))
    events.subscribe(Snapshot, latest.on_snapshot)
    events.subscribe(Snapshot, looks.on_snapshot)
    dispatcher.subscribe_to(events)
    journal.subscribe_to(events)

    hardware = HardwareChecks(telemetry, head, performer, latest, clock)
    posture = Posture(performer, telemetry, head.life, panel, now)
    position = Position(telemetry, performer, head.life, panel, clock, setup.kept("moved"), setup.deployed)
    tablet, display_set_up = Tablet(performer, clock), DisplaySetUp(panel, clock)

    def check_site() -> str | None:
        mistake = editor.reload()
        return setup.last_good.check(panel.controls.site, mistake) if setup.last_good else mistake

    checks: dict[str, Check] = {
        "set-up": display_set_up.end_if_due,
        "camera": hardware.check_camera,
        "slow": hardware.check_frame_rate,
        "neck": hardware.check_neck,
        "moved": position.check,
        "battery": hardware.check_battery,
        "posture": lambda: posture.adjust(hardware.battery_is_low),
        "speech": lambda: hardware.check_speech(panel.controls.site),
        "lights": hardware.check_lights,
        "focus": hardware.check_focus,
        "tablet": tablet.check,
        "site": check_site,
        "journal": lambda: journal.flush(panel.controls.site.retention_days),
    }
    watchdog = Watchdog(checks, panel, events, clock)
    store = (editor, dispatcher, player, visits, journal, watchdog, position, tablet, display_set_up)
    return Shop(panel, events, latest, *store, remote, actions, looks, onsets, performer)
