"""The one place where the application is put together: for `run`, the service, the demo, the trials and the soak."""

import secrets
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any, Self

from pepper_app.health import hardware
from pepper_app.health.display_test import LastDisplayTest
from pepper_app.health.position import Position
from pepper_app.health.posture import adjust_posture
from pepper_app.health.tablet import TabletPage
from pepper_app.health.watch import Check, Watch
from pepper_app.interaction.core import Core
from pepper_app.interaction.events import DisplayTested, Event
from pepper_app.interaction.inputs import EveryoneLeft, MessageRaised, Paused, SiteChanged, Tick
from pepper_app.records.journal import Journal
from pepper_app.robot.arms import Arms
from pepper_app.robot.camera import Camera
from pepper_app.robot.ears import Ears
from pepper_app.robot.eyes import Eyes
from pepper_app.robot.head import RobotHead
from pepper_app.robot.link import Link, RobotError
from pepper_app.robot.messages import Messages
from pepper_app.robot.neck import Neck
from pepper_app.robot.part import Part
from pepper_app.robot.telemetry import Telemetry
from pepper_app.robot.voice import InstalledBehaviours, Voice
from pepper_app.runtime.application import Application, Duty
from pepper_app.runtime.entries import enter
from pepper_app.runtime.last_good_site import LastGoodSite
from pepper_app.runtime.recording import Recorder
from pepper_app.site.editor import Editor
from pepper_app.site.model import Site
from pepper_app.site.site_file import SiteFile
from pepper_app.site.time_zone import in_zone
from pepper_app.vision.finder import FaceFinder
from pepper_app.vision.tracker import FaceTracker
from pepper_app.web.event_log import EventLog
from pepper_app.web.sessions import Sessions
from pepper_app.web.shop import Shop


@dataclass(frozen=True)
class Setup:
    site: Site
    finder: FaceFinder
    fps: int
    site_file: Path | None = None  # where the site was read from; without it, the site cannot be edited
    data: Path | None = None  # the folder for the journal; without it, nothing is stored
    last_good: LastGoodSite | None = None
    recorder: Recorder | None = None
    seed: int = field(default_factory=lambda: secrets.randbits(32))  # for drawing behaviours' variants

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
) -> Iterator[tuple[Application, Shop, Camera]]:
    """Takes over the robot, and hands it back on exit. Readers that already subscribe to `events` miss nothing.

    `clock` gives the seconds since the start, and `now` the date and time. `lookout` searches on another core.
    """
    events.keep_time(clock, now)
    camera = Camera(link, setup.fps, clock)
    application = Application(Core(setup.site, setup.seed), FaceTracker(setup.finder, lookout), events, clock)
    with ExitStack() as stack:
        head = stack.enter_context(RobotHead(link, camera, wake=not setup.deployed, hold_focus=setup.deployed))
        shop = _Wiring(link, setup, application, head, events, now).shop
        for part in application.parts.values():
            stack.callback(_close, part)
        try:
            yield application, shop, camera
        finally:
            application.post(Paused("stopping", True))
            application.post(EveryoneLeft())
            application.decide(wait=False)
            shop.journal.flush(shop.site.retention_days)


def _close(part: Part) -> None:
    with suppress(RobotError):
        part.close()


class _Wiring:
    """Gives the application its parts and its duties, and makes the `shop` that the pages use."""

    def __init__(
        self,
        link: Link,
        setup: Setup,
        application: Application,
        head: RobotHead,
        events: EventLog,
        now: Callable[[], datetime],
    ) -> None:
        self._link, self._setup, self._application, self._head, self._now = link, setup, application, head, now
        self._telemetry, self._clock, post = Telemetry(link), head.camera.clock, application.post
        self._resting, self._stamps = False, dict[str, Any]()
        worker = link, self._clock, post
        self._eyes, voice, ears = Eyes(*worker), Voice(*worker), Ears(*worker)
        parts = (
            Neck(*worker, head),
            Arms(*worker, head),
            self._eyes,
            voice,
            ears,
            InstalledBehaviours(*worker),
            Messages(*worker),
        )
        application.parts = {part.NAME: part for part in parts}
        turn_file = setup.kept("turn") if setup.deployed else None
        self.shop = shop = Shop(
            setup.site,
            application.core,
            post,
            self._clock,
            events,
            application.latest,
            Editor(SiteFile(setup.site, setup.site_file, self._use) if setup.site_file else None),
            Journal(setup.kept("journal.sqlite"), self._store_time, self._clock),
            Sessions(lambda given: self.shop.post(given)),
            Position(self._telemetry, head.camera, lambda: self.shop.site, setup.kept("moved"), turn_file),
            TabletPage(link, self._clock),
            hardware.Speaking(self._telemetry, voice),
            LastDisplayTest(setup.kept("display-test.json")),
            setup.kept("paused"),
            setup.finder.model,
            setup.fps,
        )
        events.subscribe(Event, partial(enter, shop.journal, self._date_of))
        events.subscribe(DisplayTested, self._note_a_test)
        shop.journal.add_places(setup.site)
        if setup.recorder:
            setup.recorder.begin(setup.site, setup.seed, self._date_of(0))
            application.on_input = setup.recorder.note
        post(Paused("staff", True) if shop.staff_pause and shop.staff_pause.exists() else Tick())
        self._note_resting()

        started, latest = self._clock(), application.latest
        quick: dict[str, Check] = {"keeper": self._keep_the_robot, "moved": shop.position.check}
        checks: dict[str, Check] = {
            "camera": lambda: hardware.check_camera(head.camera, latest.sight.frame if latest.sight else None, started),
            "slow": lambda: hardware.check_frame_rate(latest.times),
            "neck": partial(hardware.check_neck, self._telemetry),
            "battery": partial(hardware.check_battery, self._telemetry, lambda: "battery" in shop.view.problems),
            "posture": self._adjust_posture,
            "speech": lambda: shop.speaking.check(shop.site),
            "ears": partial(hardware.check_ears, ears),
            "lights": partial(hardware.check_lights, self._eyes),
            "focus": partial(hardware.check_focus, head.life),
            "tablet": shop.tablet.check,
            "site": self._check_site,
            "journal": lambda: shop.journal.flush(shop.site.retention_days),
            "recording": lambda: setup.recorder.check() if setup.recorder else None,
        }
        application.duties = [
            *(Duty(part.work, part.PERIOD, part.woken) for part in parts),
            *(Duty(Watch(name, check, post), 0.5 if name in quick else 1) for name, check in (quick | checks).items()),
            Duty(self._poll_messages, 0.2),
            Duty(shop.sessions.expire, 0.2),
            Duty(partial(shop.display_test.keep, self._telemetry), 1),
        ]
        with suppress(RobotError, OSError):  # so that the first frame allows for the base's turn
            shop.position.check()

    def _store_time(self) -> datetime:
        return in_zone(self._now(), self.shop.site.timezone if hasattr(self, "shop") else self._setup.site.timezone)

    def _date_of(self, t: float) -> datetime:
        return self._store_time() - timedelta(seconds=self._clock() - t)

    def _use(self, site: Site) -> None:
        self.shop.site = site
        self.shop.journal.add_places(site)
        self.shop.post(SiteChanged(site))

    def _note_a_test(self, tested: DisplayTested) -> None:
        self.shop.display_test.result = {"at": self._date_of(tested.t).isoformat(timespec="seconds"), **tested.result}

    def _keep_the_robot(self) -> None:
        try:
            if self._head.reclaim():
                self._eyes.resend()
        finally:
            self._note_resting()

    def _note_resting(self) -> None:
        if self._resting == self._head.may_act:
            self._resting = not self._resting
            self._application.post(Paused("resting", self._resting))

    def _adjust_posture(self) -> None:
        """Staff may set up and test the display outside opening hours."""
        view = self.shop.view
        is_closed = self.shop.site.is_closed(self._store_time()) and not (view.held_head or view.display_test)
        adjust_posture(self._link, self._head, is_closed or "battery" in view.problems)

    def _check_site(self) -> str | None:
        mistake, last_good = self.shop.editor.reload(), self._setup.last_good
        return last_good.check(self.shop.site, mistake) if last_good else mistake

    def _poll_messages(self) -> None:
        for key in {str(one.trigger.cue) for one in self.shop.site.behaviours if one.trigger.kind == "event"}:
            stamp = self._telemetry.last_raised(key)
            if stamp is not None and stamp != self._stamps.get(key, stamp):
                self._application.post(MessageRaised(key))
            self._stamps[key] = stamp
