"""The real application on a simulated robot, in one process, a frame at a time."""

from collections.abc import Callable
from typing import Self

import numpy as np

from pepper_app.robot.camera import Camera
from pepper_app.robot.head import RobotHead
from pepper_app.runtime.loop import Application, Event, Snapshot
from pepper_app.site.model import Site
from pepper_app.vision.finder import FaceFinder
from pepper_tools.sim.services import DirectLink, naoqi
from pepper_tools.sim.world import SteppedClock, World


class Rig:
    def __init__(
        self, site: Site, finder: FaceFinder, rng: np.random.Generator, fps: int, publish: Callable[[Event], None]
    ) -> None:
        self.clock = SteppedClock()
        self.world = World(site, rng, self.clock)
        self.link = DirectLink(naoqi(self.world))
        self._pepper = RobotHead(self.link, Camera(self.link, fps, self.clock))
        self.application = Application(site, finder, self._pepper, publish)
        self._fps, self._frames = fps, 0

    def __enter__(self) -> Self:
        self._pepper.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self._pepper.__exit__()

    def step(self) -> Snapshot:
        self._frames += 1
        self.clock.t = self._frames / self._fps
        step = self.application.step(self._pepper.camera.read())
        self.application.act(step)
        return step
