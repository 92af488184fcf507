"""What a script can have Pepper do. Each method makes an `Action`, which remote.py plays on the dispatcher's thread."""

import logging
import math
from collections.abc import Callable, Generator
from functools import partial

import numpy as np

from pepper_app.attention.belief import ROBOT, TABLET
from pepper_app.attention.decision import IDLE, Decision
from pepper_app.attention.observation import Gaze, Glance
from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.errors import UserError
from pepper_app.geometry import Array, angle_between, unit
from pepper_app.robot.arms import CHECK_PERIOD, Arms
from pepper_app.robot.link import RobotError
from pepper_app.robot.performer import Performer
from pepper_app.shop.controls import ControlPanel
from pepper_app.shop.events import Announcement, KnownLookTaken, MarkerAdded
from pepper_app.shop.onsets import Onsets
from pepper_app.shop.player import POINTING_TAKES, Screen
from pepper_app.shop.remote import Action, Steps
from pepper_app.shop.snapshot import LatestPicture
from pepper_app.site.model import Object, Site
from pepper_app.states import State

log = logging.getLogger(__name__)

ONSET_WITHIN = 5.0
CALIBRATION_LOOKS = 5
REACTING_TAKES, SETTLING_TAKES = 2.0, 0.4  # the first is cut short once the eyes are seen to move
KNOWN_LOOK_LASTS, KNOWN_LOOK_WITHIN = 0.8, 8.0
FURTHEST_KNOWN_LOOK = math.radians(35)  # no reading is this far off, so they are looking at something else

Waiting = Generator[None, None, bool]


def spread_out(rays: Array, count: int) -> list[int]:
    """That many of the rays, as far apart as they come: the middle one, and then each time the furthest."""
    chosen = [int(angle_between(rays, unit(rays).mean(0)).argmin())]
    while len(chosen) < min(count, len(rays)):
        gaps = np.min([angle_between(rays, rays[index]) for index in chosen], axis=0)
        gaps[chosen] = -1
        chosen.append(int(gaps.argmax()))
    return chosen


def objects_for_calibration(site: Site) -> list[Object]:
    if not site.objects:
        raise UserError("This site has no objects to look at. Place some first.")
    return [site.objects[index] for index in spread_out(site.positions - site.visitor_eyes, CALIBRATION_LOOKS)]


class Actions:
    """Any thread may read `screen`."""

    def __init__(
        self,
        panel: ControlPanel,
        performer: Performer,
        arms: Arms,
        onsets: Onsets,
        latest: LatestPicture,
        announce: Callable[[Announcement], None],
        clock: Callable[[], float],
    ) -> None:
        self._panel, self._performer, self._arms, self._onsets = panel, performer, arms, onsets
        self._latest, self._announce, self._clock = latest, announce, clock
        self.screen: Screen | None = None  # in place of the behaviours'

    def say(self, text: str, language: str) -> Action:
        return Action("say", text, "voice", self._say(text, language))

    def look(self, target: Object, hold: float, watching: bool) -> Action:
        return Action("look", target.name, "head", self._look(target, hold, watching), holds_following=True)

    def point(self, target: Object, hold: float) -> Action:
        return Action("point", target.name, "arm", self._point(target, hold))

    def light(self, colour: int) -> Action:
        return Action("light", f"#{colour:06x}", "eyes", self._hold(), colour=colour)

    def show(self, screen: Screen) -> Action:
        return Action("show", screen.product or screen.message, "tablet", self._show(screen), needs_the_robot=False)

    def stop(self, part: str) -> Action:
        """It does nothing, in place of what that part was doing."""
        return Action("stop", part, part, self._at_once(), needs_the_robot=False)

    def mark(self, label: str) -> Action:
        return Action("mark", label, None, self._mark(label), needs_the_robot=False)

    def calibrate(self, objects: list[Object], prompt: str, language: str) -> Action:
        return Action("calibrate", None, "voice", self._calibrate(objects, prompt, language), holds_following=True)

    @property
    def _decision(self) -> Decision:
        return self._latest.snapshot.decision if self._latest.snapshot else IDLE

    def _at_once(self) -> Steps:
        yield self._clock()

    def _hold(self) -> Steps:
        yield self._clock()
        yield from self._wait(math.inf)

    def _mark(self, label: str) -> Steps:
        self._announce(MarkerAdded(t := self._clock(), label))
        yield t

    def _show(self, screen: Screen) -> Steps:
        self.screen = screen
        try:
            yield from self._hold()
        finally:
            self.screen = None

    def _say(self, text: str, language: str) -> Steps:
        before, spoken = self._onsets.latest.get("voice"), self._performer.say(text, language)
        try:
            while (onset := self._onsets.latest.get("voice")) is before or onset is None:
                if spoken.done():
                    spoken.result()
                yield None
            yield onset.t
            yield from self._wait(math.inf, spoken.done)
            spoken.result()
        finally:
            try:
                self._performer.stop()
            except RobotError as error:
                log.warning("%s", error)

    def _look(self, target: Object, hold: float, watching: bool) -> Steps:
        def has_arrived() -> bool:
            return self._decision.state is State.TARGET_REACHED and self._decision.target == target

        try:
            glance = Glance(target.name, target.position, watching)
            yield from self._start("head", target.name, lambda: self._panel.change(glance=glance))
            if not (yield from self._wait(THRESHOLDS.move_timeout, has_arrived)):
                raise RobotError("Pepper's head did not get there. Check that nothing holds it.")
            yield from self._wait(hold)
        finally:
            self._panel.change(glance=Glance(None))

    def _point(self, target: Object, hold: float) -> Steps:
        try:
            yield from self._start("arm", None, lambda: self._arms.point(np.array(target.position)))
            yield from self._wait(POINTING_TAKES + hold)
            if not (yield from self._wait(2 * CHECK_PERIOD, lambda: self._arms.is_pointing)):
                raise RobotError("Pepper's arm did not get there. It stops when someone is close, so stand back.")
        finally:
            self._arms.lower()

    def _start(self, part: str, about: str | None, command: Callable[[], None]) -> Steps:
        """Gives the command, and yields the onset of its move."""
        latest = self._onsets.latest
        before = latest.get(part)
        command()
        if not (
            yield from self._wait(ONSET_WITHIN, lambda: latest.get(part) is not before and latest[part].about == about)
        ):
            raise RobotError(f"Pepper's {part} did not start. See the staff page for the fault.")
        yield latest[part].t

    def _calibrate(self, objects: list[Object], prompt: str, language: str) -> Steps:
        yield self._clock()
        for thing in objects:
            before, speech = self._decision.gaze, self._say(prompt.replace("{name}", thing.name), language)
            try:
                yield from (None for _ in speech)  # its onset is not the calibration's
            finally:
                speech.close()
            # Someone who is slow to react is still looking at the last object, which would teach a false error.
            yield from self._wait(REACTING_TAKES, partial(self._has_turned_from, before))
            yield from self._wait(SETTLING_TAKES)
            yield from self._learn_from(thing)

    def _has_turned_from(self, before: Gaze | None) -> bool:
        now = self._decision.gaze
        return bool(now and before and angle_between(now.ray, before.ray) > 2 * THRESHOLDS.new_look)

    def _learn_from(self, thing: Object) -> Steps:
        def error() -> float:
            gaze = self._decision.gaze
            return float(angle_between(gaze.ray, thing.position - gaze.eyes)) if gaze else math.inf

        def is_steady_on_it() -> bool:
            now = self._decision
            if now.held in (None, ROBOT, TABLET) or now.look_began is None or error() > FURTHEST_KNOWN_LOOK:
                return False
            return self._latest.times[-1] - now.look_began >= KNOWN_LOOK_LASTS

        if (yield from self._wait(KNOWN_LOOK_WITHIN, is_steady_on_it)):
            known, degrees = self._decision.known_looks, round(math.degrees(error()), 1)
            self._panel.change(known_point=thing.position)
            if (yield from self._wait(ONSET_WITHIN, lambda: self._decision.known_looks > known)):
                return self._announce(KnownLookTaken(self._clock(), thing.name, degrees))
        raise UserError(f"Pepper saw no steady look at {thing.name}. Check that it sees their face, and try again.")

    def _wait(self, seconds: float, until: Callable[[], bool] = lambda: False) -> Waiting:
        """Returns whether that came about in time."""
        deadline = self._clock() + seconds
        while not until():
            if self._clock() >= deadline:
                return False
            yield None
        return True
