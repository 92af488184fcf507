"""The demo itself: the whole application on a simulated robot, with simulated or real people in front of it."""

import secrets
from collections.abc import Callable
from datetime import datetime, timedelta
from itertools import count
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from pepper_app.geometry import Array
from pepper_app.interaction.events import Announcement, Event, ObjectChosen, StateEntered
from pepper_app.interaction.inputs import EveryoneLeft
from pepper_app.languages import LANGUAGES
from pepper_app.runtime.assembly import Setup
from pepper_app.site.model import Site
from pepper_app.site.time_zone import in_zone
from pepper_app.web.event_log import EventLog
from pepper_tools.demo.footage import Footage, Pictures
from pepper_tools.demo.shapes import person_pose, robot_pose
from pepper_tools.demo.showroom import Showroom
from pepper_tools.demo.webcam import BrowserWebcam
from pepper_tools.sim.cast import Own, SimulatedDeed, SimulatedLook
from pepper_tools.sim.director import Director
from pepper_tools.sim.referee import Referee
from pepper_tools.sim.rig import Rig
from pepper_tools.sim.shopper import Shopper, Story
from pepper_tools.sim.visitor import Visitor

FPS = 15
GREETING_TAKES, DEED_SHOWN_FOR = 4.0, 2.5
OWN_NAMES = {Own.ROBOT: "Pepper", Own.TABLET: "Pepper's tablet"}


class Show:
    """One thread calls `step` and `note_moment`. The page's threads read what those leave, and direct the visitors.

    With `pictures`, a video or a camera stands where the visitor would, from start to end.
    """

    def __init__(
        self,
        setup: Setup,
        seed: int = 0,
        pictures: Pictures | None = None,
        announce: Callable[[Announcement], object] = lambda event: None,
    ) -> None:
        self._finder, self._pictures, self._announce = setup.finder, pictures, announce
        self._rng, events = np.random.default_rng(seed), EventLog()
        events.subscribe(StateEntered, announce)
        self.rig = Rig(setup, self._rng, events)
        self.rig.started = _while_open(setup.site)
        self.world, self.shop = self.rig.world, self.rig.shop
        if seed == 0:
            self.world.scene = Showroom(setup.site, self._rng)
        self.world.voices = self.world.recognised_languages = tuple(LANGUAGES)
        self.webcam = BrowserWebcam()
        self._webcam_picture: Array | None = None
        self.moment: dict[str, Any] = {}
        self._numbers, self._numbered = count(1), WeakKeyDictionary[Visitor, int]()
        self.edition = secrets.token_hex(6)  # an open page loads again when this changes
        self._site = setup.site
        self._reply: Story | None = None
        self._deed: SimulatedDeed | None = None
        self._begin()
        events.subscribe(Event, self._on_event)

    def close(self) -> None:
        self.rig.close()

    def step(self) -> None:
        was_watching, self._webcam_picture = self._webcam_picture is not None, self.webcam.newest()
        before, self._site = self._site, self.shop.site
        if self._site is not before:
            self.world.scene.furnish(self._site)
            self.edition = secrets.token_hex(6)
        moved = (before.objects, before.visitor) != (self._site.objects, self._site.visitor)
        if moved or was_watching != (self._webcam_picture is not None):
            self._begin()
        self.rig.step()
        if self.shop.view.pauses:
            self.referee.excuse()
        if self._reply and (next(self._reply, self) is self or (self.director and self.director.requested is not None)):
            self._reply = None

    def _begin(self) -> None:
        """Empties the room, and starts the story or the footage, the visit and the score afresh."""
        scene, self.referee = self.world.scene, Referee(self._site, self.world)
        pictures = self._pictures if self._webcam_picture is None else lambda t: self._webcam_picture
        scene.visitors, self.world.direct = [], lambda t: None
        scene.backdrop = Footage(pictures, self.rig.clock, self._site, self._finder) if pictures else None
        self.director = None if pictures else Director(self.world, self._site, self._rng, self._on_deed, GREETING_TAKES)
        self._reply = None
        if self.director:
            self.director.is_in_conversation = lambda: bool(self._reply or self.world.voice.saying)
        self.rig.application.post(EveryoneLeft())

    def _on_deed(self, deed: Announcement) -> None:
        if isinstance(deed, SimulatedLook):
            self.referee.on_look(deed, passes_by=bool(self.director and deed.visitor in self.director.passers_by))
            self._announce(deed)
        elif isinstance(deed, SimulatedDeed):
            self._deed = deed

    def _on_event(self, event: Event) -> None:
        """Nobody here knows what a real person looks at. A simulated one answers by themselves, until directed."""
        if not (director := self.director):
            return
        self.referee.on_event(event)
        if isinstance(event, StateEntered) and event.asked:
            self.referee.excuse()
        if isinstance(event, ObjectChosen) and not self._reply and (verdict := self.referee.answered):
            for actor in (one for one in director.party if one.number == verdict.visitor and not verdict.is_right):
                self._reply = Shopper(actor, self.shop, self._rng).reply(verdict)

    def visitor(self, number: int) -> Visitor | None:
        return next((one for one in self.world.scene.visitors if self._numbered.get(one) == number), None)

    def note_moment(self) -> None:
        """Notes what the page shows beside the application's own live view."""
        t, visitors, view, speech = self.rig.clock.t, self.world.scene.visitors, self.shop.view, self.world.voice.saying
        verdict, deed = self.referee.latest, self._deed if self._deed and t - self._deed.t < DEED_SHOWN_FOR else None
        self._numbered.update({one: next(self._numbers) for one in visitors if one not in self._numbered})
        self.moment = {
            "clock": t,
            "robot": robot_pose(self.world),
            "speech": speech
            and {"text": speech.text, "language": LANGUAGES[speech.language].code, "started": speech.starts},
            "card": view.screen.product,
            "paused": bool(view.pauses),
            "mistake": view.problems.get("site"),
            "listening": view.is_listening,
            "deed": deed and deed.as_json(),
            "visitors": {self._numbered[one]: person_pose(one, t) for one in visitors},
            "simulated": self.director is not None,
            "asked": self.director and self.director.looking_at,
            "looks": [OWN_NAMES[one] if isinstance(one, Own) else one for one in self.referee.looks.values()],
            "verdict": verdict and verdict.as_json(),
            "score": self.referee.score,
        }


def _while_open(site: Site) -> datetime:
    """The time now, or else, so that Pepper does not rest during the demo, when the site last opened."""
    moment, minute = datetime.now().replace(second=0, microsecond=0), timedelta(minutes=1)
    for closed in (True, False) if site.hours else ():
        earlier = (moment - minutes * minute for minutes in range(7 * 24 * 60))
        moment = next((one for one in earlier if site.is_closed(in_zone(one, site.timezone)) != closed), moment)
    return moment + minute if site.hours else moment
