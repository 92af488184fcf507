"""The parts of a running application that the pages use. runtime/assembly.py makes and connects them."""

from dataclasses import dataclass

from pepper_app.records.journal import Journal
from pepper_app.robot.performer import Performer
from pepper_app.shop.actions import Actions
from pepper_app.shop.controls import ControlPanel
from pepper_app.shop.dispatcher import Dispatcher
from pepper_app.shop.display_set_up import DisplaySetUp
from pepper_app.shop.event_log import EventLog
from pepper_app.shop.looks import Looks
from pepper_app.shop.onsets import Onsets
from pepper_app.shop.player import Player
from pepper_app.shop.position import Position
from pepper_app.shop.remote import Remote
from pepper_app.shop.snapshot import LatestPicture
from pepper_app.shop.tablet import Tablet
from pepper_app.shop.visit_counter import VisitCounter
from pepper_app.shop.watchdog import Watchdog
from pepper_app.site.editor import Editor
from pepper_app.site.model import Site


@dataclass(frozen=True)
class Shop:
    panel: ControlPanel
    events: EventLog
    latest: LatestPicture
    editor: Editor
    dispatcher: Dispatcher
    player: Player
    visits: VisitCounter
    journal: Journal
    watchdog: Watchdog
    position: Position
    tablet: Tablet
    display_set_up: DisplaySetUp
    remote: Remote
    actions: Actions
    looks: Looks
    onsets: Onsets
    performer: Performer

    @property
    def site(self) -> Site:
        return self.panel.controls.site

    @property
    def counts(self) -> dict[str, int]:
        """Totals since the application started."""
        return {"frames": self.latest.count, **self.visits.counts}
