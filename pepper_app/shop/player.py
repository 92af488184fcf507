"""Chooses which behaviour to play, and plays it, one at a time.

A playing behaviour is a generator that yields whenever it has to wait, so that the player never blocks.
"""

import logging
import math
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Any, assert_never

import numpy as np

from pepper_app.attention.decision import IDLE, Decision
from pepper_app.attention.observation import Glance
from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.robot.arms import Arms
from pepper_app.robot.link import RobotError
from pepper_app.robot.performer import Performer
from pepper_app.shop.controls import ControlPanel
from pepper_app.shop.event_log import EventLog
from pepper_app.shop.events import BehaviourProgressed, BehaviourStatus, VisitorLed
from pepper_app.site import behaviour as model
from pepper_app.site.behaviour import Behaviour, Step, Trigger
from pepper_app.site.model import Object
from pepper_app.states import State

log = logging.getLogger(__name__)

POINTING_TAKES = 1.0
FOLLOW_WITHIN = 4.0
CARD_FOR = 20.0
TAPPED_FOR = 45.0  # someone who reads the tablet has their face down, where Pepper may lose it
AUDIENCE_GONE_AFTER = 4.0  # seconds in which Pepper could have seen someone
SET_OFF_BY_A_LOOK = model.OnState | model.OnObject | model.OnUnsure


@dataclass(frozen=True)
class Screen:
    """What the tablet shows: a product's card, a message, or with neither, the welcome screen."""

    product: str | None = None
    message: str | None = None
    until: float = math.inf
    runner_up: str | None = None  # the card offers it as a correction...
    asking: bool = False  # ...or the two are shown as equals


class AudienceLeft(Exception):
    pass


@dataclass
class Playing:
    behaviour: Behaviour
    product: str | None
    steps: Iterator[None]
    for_the_partner: bool  # if so, it ends when they leave
    tapped: bool  # by a visitor; if so, its `each` ends when nobody is left


class Player:
    """Only the dispatcher's thread calls it. Other threads may read `screen`."""

    def __init__(self, panel: ControlPanel, performer: Performer, arms: Arms, events: EventLog) -> None:
        self._panel, self._performer, self._arms, self._events = panel, performer, arms, events
        self.screen = Screen()
        self._playing: Playing | None = None
        self._waiting: tuple[Behaviour, str | None] | None = None  # for an uninterrupted one to end
        self._decision = IDLE
        self._t = self._quiet_since = self._decided = self._alone_for = 0.0
        self._tapped: Screen | None = None
        self._started: dict[tuple[str, str | None], float] = {}
        self._played_this_visit: set[tuple[str, str | None, int | None]] = set()  # with the person it was for
        self._suggestions = 0
        self._followed: bool | None = None

    def on_decision(self, t: float, decision: Decision) -> None:
        before, self._decision, self._t = self._decision, decision, max(t, self._t)  # a slow frame is old
        remembered: set[int | None] = {person.id for person in decision.people}
        if before.partner is not None and decision.partner is None:
            if self._playing is None or self._playing.for_the_partner:
                self.cancel()
                self.screen = self.screen if self._is_being_read() else Screen()
        else:
            remembered.add(None)
        self._played_this_visit = {played for played in self._played_this_visit if played[2] in remembered}
        if decision.state is not State.IDLE:
            self._quiet_since = t
        if decision.partner is not None or any(
            one.has_stood and not one.is_scenery and one.seen == t for one in decision.people
        ):
            self._alone_for = 0
        elif decision.target is None:
            self._alone_for += t - self._decided
        self._decided = t

    def trigger(self, *happened: Trigger, product: str | None = None) -> bool:
        """Of the behaviours that wait for one of these, starts the one of highest priority that may start."""
        ready = [behaviour for behaviour in self._panel.controls.site.behaviours if behaviour.trigger in happened]
        ready.sort(key=lambda behaviour: (-behaviour.priority, not isinstance(behaviour.trigger, model.OnUnsure)))
        return any(self._start_in_turn(behaviour, product) for behaviour in ready)

    def is_busy_with(self, trigger: Trigger) -> bool:
        """Whether a behaviour with that trigger is playing, or waiting to."""
        playing, waiting = self._playing, self._waiting
        return bool((playing and playing.behaviour.trigger == trigger) or (waiting and waiting[0].trigger == trigger))

    def start(self, behaviour: Behaviour, product: str | None, tapped: bool = False) -> bool:
        """Replaces what is playing, unless that has a higher priority. Returns whether the behaviour started."""
        if not self._may_start(behaviour, product):
            return False
        self.cancel()
        self._started[behaviour.name, product], self._alone_for = self._t, 0
        self._played_this_visit.add((behaviour.name, product, self._visitor))
        for_the_partner = self._decision.partner is not None and isinstance(behaviour.trigger, SET_OFF_BY_A_LOOK)
        self._playing = Playing(behaviour, product, self._play(behaviour.steps, product), for_the_partner, tapped)
        self._announce("started")
        return True

    def show(self, product: str | None, message: str | None = None, asking: bool = False) -> None:
        runner_up = self._runner_up(product)
        self.screen = Screen(product, message, self._t + CARD_FOR, runner_up, asking and runner_up is not None)

    @property
    def _visitor(self) -> int | None:
        return self._decision.lingering if self._decision.partner is None else self._decision.partner

    def _runner_up(self, product: str | None) -> str | None:
        choice = self._decision.choice
        return choice.runner_up.name if choice and choice.runner_up and choice.object.name == product else None

    def _may_start(self, behaviour: Behaviour, product: str | None) -> bool:
        controls = self._panel.controls
        return not (
            controls.paused
            or not controls.behaviours
            or (behaviour.needs_product and product not in controls.site.products)
            or (self._playing and self._playing.behaviour.priority > behaviour.priority)
            or self._t - self._started.get((behaviour.name, product), -math.inf) < behaviour.cooldown
            or (behaviour.once_per_visit and (behaviour.name, product, self._visitor) in self._played_this_visit)
        )

    def _start_in_turn(self, behaviour: Behaviour, product: str | None) -> bool:
        """What a look sets off waits for an uninterrupted behaviour, though its card is shown at once."""
        playing = self._playing.behaviour if self._playing else None
        if not (playing and playing.uninterrupted and isinstance(behaviour.trigger, SET_OFF_BY_A_LOOK)):
            return self.start(behaviour, product)
        if not self._may_start(behaviour, product) or (
            self._waiting and self._waiting[0].priority > behaviour.priority
        ):
            return False
        self._waiting = behaviour, product
        if behaviour.steps[:1] in ((model.Show(None),), (model.ShowBoth(),)):
            self.show(product, asking=isinstance(behaviour.steps[0], model.ShowBoth))
        return True

    def on_tap(self, product: str | None) -> None:
        """Whatever becomes of the partner, a card that was tapped stays long enough to be read."""
        self._tapped = Screen(product, until=self._t + TAPPED_FOR) if product else None

    def _is_being_read(self) -> bool:
        return self._tapped is not None and self._tapped.product == self.screen.product and self._t < self._tapped.until

    def cancel(self) -> None:
        self._waiting = None
        self._end("cancelled")

    def advance(self, t: float) -> None:
        """Plays on until the behaviour next has to wait."""
        self._t, controls = t, self._panel.controls
        if controls.paused or not controls.behaviours:
            self.cancel()
        if self._playing:
            self._quiet_since, self.screen = t, replace(self.screen, until=t + CARD_FOR)
            try:
                next(self._playing.steps)
            except StopIteration:
                self._end("finished")
            except AudienceLeft:
                self.cancel()
                self.screen = Screen()
            if self._waiting and not self._playing:
                waiting, self._waiting = self._waiting, None
                self.start(*waiting)
        else:
            idle = [one.trigger for one in controls.site.behaviours if isinstance(one.trigger, model.OnIdle)]
            self.trigger(*(trigger for trigger in idle if t - self._quiet_since >= trigger.seconds))
        if t > self.screen.until and not self._is_being_read():
            self.screen = Screen()

    def _end(self, status: BehaviourStatus) -> None:
        if self._playing:
            self._announce(status)
            self._playing = None
            self._panel.change(eye_colour=None, glance=Glance(None))
            self._arms.lower()
            try:
                self._performer.stop()
            except RobotError as error:
                log.warning("%s", error)

    def _announce(self, status: BehaviourStatus, cause: str | None = None) -> None:
        assert self._playing
        name, product = self._playing.behaviour.name, self._playing.product
        self._events.publish(BehaviourProgressed(self._t, name, status, product, cause))

    def _play(self, steps: tuple[Step, ...], product: str | None) -> Iterator[None]:
        self._followed = None
        for step in steps:
            try:
                yield from self._perform(step, product)
            except RobotError as error:  # the rest can go on without one step
                self._announce("skipped a step", str(error))

    def _perform(self, step: Step, product: str | None) -> Iterator[None]:
        site = self._panel.controls.site
        details, runner_up = site.products.get(product or ""), site.products.get(self._runner_up(product) or "")
        match step:
            case model.Say(text):
                yield from _until_done(self._performer.say(text.about(details, runner_up), text.language))
            case model.Show(text):
                self.show(None if text else product, text.about(details, runner_up) if text else None)
            case model.ShowBoth():
                self.show(product, asking=True)
            case model.Look(name):
                if thing := site.find(name or product or ""):
                    yield from self._look_at(thing)
            case model.LookAtVisitor():
                self._panel.change(glance=Glance(None))
                yield from self._wait(THRESHOLDS.move_timeout, lambda now: now.state in (State.MUTUAL_GAZE, State.IDLE))
            case model.Point(name):
                if thing := site.find(name or product or ""):
                    self._arms.point(np.array(thing.position))
                    yield from self._wait(POINTING_TAKES)
            case model.LightEyes(colour):
                self._panel.change(eye_colour=colour)
            case model.Wait(seconds):
                yield from self._wait(seconds)
            case model.RunInstalled(name):
                yield from _until_done(self._performer.run(name))
            case model.RaiseEvent(key):
                self._performer.raise_event(key, product or "")
            case model.ForEachObject(steps):
                for thing in site.objects:
                    if self._playing and self._playing.tapped and self._alone_for >= AUDIENCE_GONE_AFTER:
                        raise AudienceLeft
                    yield from self._play(steps, thing.name)
                    yield
            case model.ForNextObject(steps):
                if site.objects:
                    self._suggestions += 1
                    yield from self._play(steps, site.objects[(self._suggestions - 1) % len(site.objects)].name)
            case model.IfFollowed():
                yield from self._branch(step, product)
            case _:
                assert_never(step)

    def _look_at(self, thing: Object) -> Iterator[None]:
        def arrived(now: Decision) -> bool:
            return now.asked and now.state is State.TARGET_REACHED and now.target == thing

        self._panel.change(glance=Glance(thing.name))
        yield from self._wait(THRESHOLDS.move_timeout, arrived)

    def _branch(self, step: model.IfFollowed, product: str | None) -> Iterator[None]:
        """Branches in one list of steps share one wait for the visitor."""

        def follows(now: Decision) -> bool:
            return now.attended is not None and now.attended.name == product

        followed = self._followed
        if followed is None:
            yield from self._wait(FOLLOW_WITHIN, follows)
            followed = follows(self._decision)
            self._events.publish(VisitorLed(self._t, product, followed))
        if followed == step.followed:
            yield from self._play(step.steps, product)
        self._followed = followed

    def _wait(self, seconds: float, until: Callable[[Decision], bool] = lambda now: False) -> Iterator[None]:
        deadline = self._t + seconds
        while self._t < deadline and not until(self._decision):
            yield


def _until_done(future: Future[Any]) -> Iterator[None]:
    while not future.done():
        yield
    future.result()
