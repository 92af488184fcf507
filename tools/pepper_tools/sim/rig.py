"""The real application on a simulated robot, stepped through time a frame at a time, on one thread."""

from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Self

import numpy as np

from pepper_app.robot.link import RobotError
from pepper_app.runtime.assembly import Setup, assemble
from pepper_app.shop.event_log import EventLog
from pepper_app.shop.snapshot import Snapshot
from pepper_app.site.model import Site
from pepper_app.vision.finder import FaceFinder
from pepper_tools.sim.processor import Processor
from pepper_tools.sim.services import DirectLink, naoqi
from pepper_tools.sim.world import SteppedClock, World


def attention_only(site: Site, finder: FaceFinder, fps: int) -> Setup:
    """A setup in which Pepper only follows gaze: it plays no behaviours, never closes, and stores nothing."""
    return Setup(replace(site, behaviours=(), hours=None), finder, fps)


class Rig:
    """Assembles the application as `run` does, and does in turn what `run` does on its threads."""

    def __init__(
        self,
        setup: Setup,
        rng: np.random.Generator,
        events: EventLog | None = None,
        slowdown: float = 0,
        started: datetime = datetime(2027, 3, 1, 9),
    ) -> None:
        self.clock, self.started = SteppedClock(), started
        self.world = World(setup.site, rng, self.clock)
        self.link = DirectLink(naoqi(self.world))
        self._fps, self._frames, self._stack = setup.fps, 0, ExitStack()
        self.processor = Processor(self.clock, slowdown)
        self.start(setup, events or EventLog())

    def start(self, setup: Setup, events: EventLog) -> None:
        """Starts the application. After `close`, it may be started again on the same robot."""
        self.application = self._stack.enter_context(
            assemble(self.link, setup, events, self.clock, self.now, self.processor)
        )
        self.shop = self.application.shop
        self._due = {duty: self.clock.t + duty.period for duty in self.application.duties()}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._stack.close()

    def now(self) -> datetime:
        return self.started + timedelta(seconds=self.clock.t)

    def wait(self, seconds: float) -> None:
        """Lets time pass with no application."""
        self._frames += round(seconds * self._fps)
        self.clock.t = self._frames / self._fps
        self.world.advance()

    def step(self) -> Snapshot:
        """Raises RobotError if the robot does not answer. The other duties still get their turns."""
        self._frames += 1
        self.clock.t = self._frames / self._fps
        if self.processor.busy_until > self.clock.t:  # the camera's frames in between are dropped
            self.clock.t, self._frames = self.processor.busy_until, int(self.processor.busy_until * self._fps)
        try:
            frame = self.application.camera.read()
            with self.processor.frame():
                return self.application.on_frame(frame)
        finally:
            self.do_duties()

    def do_duties(self) -> None:
        """Does those that are due by the clock, however many frames there have been."""
        for duty, due in self._due.items():
            if self.clock.t > due - 1e-6:
                self._due[duty] = self.clock.t + duty.period
                with suppress(RobotError):
                    duty.work()
