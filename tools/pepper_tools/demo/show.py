"""The demo itself: the whole application on a simulated robot, with simulated or real people in front of it."""

import math
import secrets
from collections.abc import Callable
from dataclasses import asdict
from datetime import datetime, timedelta
from itertools import count
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from pepper_app.geometry import Array
from pepper_app.runtime.assembly import Setup
from pepper_app.shop.event_log import EventLog
from pepper_app.shop.events import Announcement, ObjectChosen, SiteLoaded, StateEntered
from pepper_app.site.model import Site
from pepper_app.site.time_zone import in_zone
from pepper_tools.demo.footage import Footage, Pictures
from pepper_tools.demo.referee import Referee
from pepper_tools.demo.shapes import person_pose, robot_pose
from pepper_tools.demo.showroom import Showroom
from pepper_tools.demo.voice import CaptionedVoice
from pepper_tools.demo.webcam import BrowserWebcam
from pepper_tools.sim.cast import SimulatedLook
from pepper_tools.sim.director import Director
from pepper_tools.sim.rig import Rig
from pepper_tools.sim.visitor import Visitor

FPS = 15
GREETING_TAKES, REPLIES_AFTER = 4.0, 2.0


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
        self._voice = self.rig.link.services["ALTextToSpeech"] = CaptionedVoice(self.world, self.shop.performer)
        self.webcam = BrowserWebcam()
        self._webcam_picture: Array | None = None
        self.moment: dict[str, Any] = {}
        self._numbers, self._numbered = count(1), WeakKeyDictionary[Visitor, int]()
        self.edition = secrets.token_hex(6)  # an open page loads again when this changes
        self._site, self._reply_at = setup.site, math.inf
        self._begin()
        events.subscribe(StateEntered, lambda event: self.referee.on_state(event))
        events.subscribe(ObjectChosen, self._on_choice)
        events.subscribe(SiteLoaded, lambda event: setattr(self, "edition", secrets.token_hex(6)))

    def close(self) -> None:
        self.rig.close()

    def step(self) -> None:
        was_watching, self._webcam_picture = self._webcam_picture is not None, self.webcam.newest()
        before, self._site = self._site, self.shop.site
        if self._site is not before:
            self.world.scene.furnish(self._site)
        moved = (before.objects, before.visitor) != (self._site.objects, self._site.visitor)
        if moved or was_watching != (self._webcam_picture is not None):
            self._begin()
        self.rig.step()
        self._voice.keep_up()
        self._reply()

    def _reply(self) -> None:
        """A simulated visitor who is asked, or misunderstood, taps what they meant if the tablet offers it."""
        verdict, screen, t = self.referee.answered, self.shop.player.screen, self.rig.clock.t
        meant = verdict.looked_at if verdict and verdict.outcome in ("unsure", "wrong") else None
        if not (meant and (meant == screen.runner_up or (screen.asking and meant == screen.product))):
            self._reply_at = t + REPLIES_AFTER
        elif t >= self._reply_at:
            self._reply_at = math.inf
            self.shop.dispatcher.tap(None, meant)

    def _begin(self) -> None:
        """Empties the room, and starts the story or the footage, and the score, afresh."""
        scene, self.referee = self.world.scene, Referee(self._site)
        pictures = self._pictures if self._webcam_picture is None else lambda t: self._webcam_picture
        scene.visitors, self.world.direct = [], lambda t: None
        scene.backdrop = Footage(pictures, self.rig.clock, self._site, self._finder) if pictures else None
        self.director = None if pictures else Director(self.world, self._site, self._rng, self._on_look, GREETING_TAKES)

    def _on_look(self, look: SimulatedLook) -> None:
        self.referee.on_look(look)
        self._announce(look)

    def _on_choice(self, choice: ObjectChosen) -> None:
        if self.director:  # nobody here knows what a real person looks at
            self.referee.on_choice(choice)

    def visitor(self, number: int) -> Visitor | None:
        return next((one for one in self.world.scene.visitors if self._numbered.get(one) == number), None)

    def note_moment(self) -> None:
        """Notes what the page shows beside the application's own live view."""
        t, visitors, speech, verdict = (
            self.rig.clock.t,
            self.world.scene.visitors,
            self._voice.speech,
            self.referee.latest,
        )
        self._numbered.update({one: next(self._numbers) for one in visitors if one not in self._numbered})
        self.moment = {
            "clock": t,
            "robot": robot_pose(self.world),
            "speech": speech and asdict(speech),
            "card": self.shop.player.screen.product,
            "paused": self.shop.panel.controls.paused,
            "visitors": {self._numbered[one]: person_pose(one, t) for one in visitors},
            "simulated": self.director is not None,
            "asked": self.director and self.director.looking_at,
            "looks": list(self.referee.looks.values()),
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
