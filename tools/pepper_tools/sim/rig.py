"""The real application on a simulated robot, stepped through time a frame at a time."""

import threading
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Self

import numpy as np

from pepper_app.attention.decision import Decision
from pepper_app.interaction.core import View
from pepper_app.interaction.inputs import Input
from pepper_app.robot.camera import Frame
from pepper_app.robot.link import RobotError
from pepper_app.runtime.application import Outputs
from pepper_app.runtime.assembly import Setup, assemble
from pepper_app.site.model import Site
from pepper_app.vision.finder import FaceFinder
from pepper_app.web.event_log import EventLog
from pepper_app.web.sight import Sight
from pepper_tools.sim.processor import Processor
from pepper_tools.sim.services import DirectLink, naoqi
from pepper_tools.sim.world import SteppedClock, World


def attention_only(site: Site, finder: FaceFinder, fps: int) -> Setup:
    """A setup in which Pepper only follows gaze: it plays no behaviours, never closes, and stores nothing."""
    return Setup(replace(site, behaviours=(), hours=None, listen=False), finder, fps)


@dataclass(frozen=True)
class Step(Sight):
    view: View

    @property
    def decision(self) -> Decision:
        return self.view.decision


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
        self.clock, self.started, self.fps = SteppedClock(), started, setup.fps
        self.world = World(setup.site, rng, self.clock)
        self.link = DirectLink(naoqi(self.world))
        self._frames, self._stack, self._turn = 0, ExitStack(), threading.RLock()
        self.processor = Processor(self.clock, slowdown)
        self.start(replace(setup, seed=int(self.world.chance.integers(2**32))), events or EventLog())

    def start(self, setup: Setup, events: EventLog) -> None:
        """Starts the application. After `close`, it may be started again on the same robot."""
        assembled = assemble(self.link, setup, events, self.clock, self.now, self.processor)
        self.application, self.shop, self.camera = self._stack.enter_context(assembled)
        self.shop.post = self._post
        self._due = {duty: self.clock.t + duty.period for duty in self.application.duties}
        self.do_duties()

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
        self._frames += round(seconds * self.fps)
        self.clock.t = self._frames / self.fps
        self.world.advance()

    def step(self) -> Step:
        """Raises RobotError if the robot does not answer. The other duties still get their turns."""
        self._frames += 1
        self.clock.t = self._frames / self.fps
        if self.processor.busy_until > self.clock.t:  # the camera's frames in between are dropped
            self.clock.t, self._frames = self.processor.busy_until, int(self.processor.busy_until * self.fps)
        try:
            sight = self.on_frame(self.camera.read())
        finally:
            self.do_duties()
        return Step(**vars(sight), view=self.shop.view)

    def on_frame(self, frame: Frame) -> Sight:
        with self._turn, self.processor.frame():
            sight = self.application.see(frame)
            self.application.decide(wait=False)
        return sight

    def do_duties(self) -> None:
        """Does those that are due by the clock, and then those that the core wakes, until none is left."""
        with self._turn:
            self.world.advance()
            self.application.decide(wait=False)
            while ready := [
                duty for duty, due in self._due.items() if duty.woken.is_set() or self.clock.t > due - 1e-6
            ]:
                for duty in ready:
                    duty.woken.clear()
                    self._due[duty] = self.clock.t + duty.period
                    with suppress(RobotError):
                        duty.work()
                self.application.decide(wait=False)

    def _post(self, given: Input) -> Future[Outputs]:
        """A page gets its answer at once, whether or not anyone is stepping the rig."""
        outputs = self.application.post(given)
        with self._turn:
            self.application.decide(wait=False)
        return outputs
