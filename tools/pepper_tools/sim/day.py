"""A day in a simulated shop: the rig with a site file, its behaviours and a journal, outlasting the robot's faults."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from pepper_app.robot.link import RobotError
from pepper_app.runtime.assembly import Setup
from pepper_app.shop.event_log import EventLog
from pepper_app.shop.snapshot import Snapshot
from pepper_app.site.parser import load_site
from pepper_app.vision.finder import FaceFinder
from pepper_tools.sim.rig import Rig


class Day(Rig):
    """A rig whose `folder` holds site.yaml and gets the journal. `site` stays as it was at first, as the room does."""

    def __init__(
        self, folder: Path, finder: FaceFinder, rng: np.random.Generator, fps: int, events: EventLog | None = None
    ) -> None:
        self.folder, self.site = folder, load_site(folder / "site.yaml")
        super().__init__(Setup(self.site, finder, fps, folder / "site.yaml", folder), rng, events)
        self.call = self.link.call

    def try_step(self) -> Snapshot | None:
        """Steps once, and gives None while the robot does not answer."""
        with suppress(RobotError):
            return self.step()
        return None
