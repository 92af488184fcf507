"""The whole shop on the simulated robot, stepped through time on one thread."""

from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

from pepper_app.robot.link import RobotError
from pepper_app.runtime.loop import Publish, Snapshot
from pepper_app.shop.shop import Shop
from pepper_app.site.parser import load_site
from pepper_app.vision.finder import FaceFinder
from pepper_tools.sim.rig import Rig


class Day:
    """`folder` holds site.yaml, and gets the journal."""

    def __init__(self, folder: Path, finder: FaceFinder, rng: np.random.Generator, fps: int, publish: Publish) -> None:
        self.folder, self.site, self.started = folder, load_site(folder / "site.yaml"), datetime(2027, 3, 1, 9)
        self.rig, self._fps = Rig(self.site, finder, rng, fps, publish).__enter__(), fps
        self.world, self.call, self.application = self.rig.world, self.rig.link.call, self.rig.application
        self.shop = Shop(
            self.application, self.rig.link, folder / "site.yaml", folder, publish, self.rig.clock, self.now
        )
        self.application.publish = self.shop.publish

    def now(self) -> datetime:
        return self.started + timedelta(seconds=self.rig.clock.t)

    def step(self) -> Snapshot | None:
        """None while the robot does not answer."""
        step = None
        with suppress(RobotError):
            self.shop.watch(step := self.rig.step())
        self.shop.play_behaviours()
        if round(self.rig.clock.t * self._fps) % self._fps == 0:
            self.shop.check_robot()
        return step

    def close(self) -> None:
        self.shop.close()
        self.rig.__exit__()
