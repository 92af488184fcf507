"""All of a running application that the pages use. runtime/assembly.py makes it."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

from flask import abort

from pepper_app.commands import Command
from pepper_app.errors import UserError
from pepper_app.health.display_test import LastDisplayTest
from pepper_app.health.hardware import Speaking
from pepper_app.health.position import Position
from pepper_app.health.tablet import TabletPage
from pepper_app.interaction.core import Core, View
from pepper_app.interaction.events import BehaviourProgressed, Event
from pepper_app.interaction.inputs import Input, Paused, Tapped
from pepper_app.records.journal import Journal
from pepper_app.site.editor import Editor
from pepper_app.site.model import Site
from pepper_app.vision.manifest import GazeModel
from pepper_app.web.event_log import EventLog
from pepper_app.web.sessions import Sessions
from pepper_app.web.sight import LatestSight

ANSWERS_WITHIN = 10.0


@dataclass
class Shop:
    """The pages read the core's `view`, and change it only through its queue."""

    site: Site  # as it was last saved, in its own language
    _core: Core
    post: Callable[[Input], Future[list[Command | Event]]]
    clock: Callable[[], float]
    events: EventLog
    latest: LatestSight
    editor: Editor
    journal: Journal
    sessions: Sessions
    position: Position
    tablet: TabletPage
    speaking: Speaking
    display_test: LastDisplayTest
    staff_pause: Path | None  # an empty file, so that the pause outlasts a restart
    model: GazeModel
    fps: int

    @property
    def view(self) -> View:
        return self._core.view

    @property
    def counts(self) -> dict[str, int]:
        """Totals since the application started."""
        return {"frames": self.latest.count, **self.view.counts}

    def tell(self, given: Input) -> list[Command | Event]:
        """Returns once the core has taken it."""
        return self.post(given).result(ANSWERS_WITHIN)

    def pause(self, paused: bool) -> None:
        self.tell(Paused("staff", paused))
        if self.staff_pause and paused:
            self.staff_pause.touch()
        elif self.staff_pause:
            self.staff_pause.unlink(missing_ok=True)

    def tap(self, tile: str | None, product: str | None, topic: int | None = None, by_a_visitor: bool = True) -> bool:
        """Returns whether it took effect."""
        allowed = [one.name for one in self.site.behaviours if one.trigger.kind == "tap" or not by_a_visitor]
        if (tile is not None and tile not in allowed) or (product is not None and product not in self.site.products):
            raise UserError("This site has no such behaviour or product. Check the name.")
        if tile is not None and (failure := self.view.problems.get("naoqi")):
            abort(503, failure)
        progress = [
            one for one in self.tell(Tapped(tile, product, topic, by_a_visitor)) if isinstance(one, BehaviourProgressed)
        ]
        return tile is None or any((one.behaviour, one.status) == (tile, "started") for one in progress)
