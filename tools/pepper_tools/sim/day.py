"""A day in a simulated shop: the rig with a site file, its behaviours and a journal, outlasting the robot's faults."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from pepper_app.interaction.events import Announcement
from pepper_app.robot.link import RobotError
from pepper_app.runtime.assembly import Setup
from pepper_app.site.model import Site
from pepper_app.site.parser import load_site
from pepper_app.vision.finder import FaceFinder
from pepper_app.web.event_log import EventLog
from pepper_tools.sim.rig import Rig, Step


class Day(Rig):
    """A rig whose `folder` holds site.yaml and gets the journal. `site` stays as it was at first, as the room does."""

    def __init__(
        self,
        folder: Path,
        finder: FaceFinder,
        rng: np.random.Generator,
        fps: int,
        on_announcement: Callable[[Announcement], object] = lambda event: None,
        deployed: bool = False,
    ) -> None:
        self.folder, self.site = folder, load_site(folder / "site.yaml")
        self._finder, self._deployed, self._on_announcement = finder, deployed, on_announcement
        super().__init__(self._setup(self.site, fps), rng, self._new_log())
        self.call = self.link.call

    def _setup(self, site: Site | None, fps: int) -> Setup:
        if self._deployed:
            return Setup.on_the_robot(self.folder, self._finder, fps)
        path = self.folder / "site.yaml"
        return Setup(site or load_site(path), self._finder, fps, path, self.folder)

    def _new_log(self) -> EventLog:
        (events := EventLog()).subscribe(Announcement, self._on_announcement)
        return events

    @contextmanager
    def stopped(self, killed: bool = False) -> Iterator[None]:
        """The application ends on entry, and starts again on exit."""
        services = self.link.services
        if killed:
            self.link.services = {}  # so that it can hand nothing back
        self.close()
        self.link.services = services
        yield
        self.start(self._setup(None, self.fps), self._new_log())

    def try_step(self) -> Step | None:
        """Steps once, and gives None while the robot does not answer."""
        with suppress(RobotError):
            return self.step()
        return None
