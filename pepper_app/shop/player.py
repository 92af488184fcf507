"""Plays one behaviour at a time. Each step is a generator that yields while it waits, so nothing blocks."""

import logging
import math
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pepper_app.attention.decision import Decision
from pepper_app.attention.observation import Glance
from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.robot.link import RobotError
from pepper_app.robot.performer import Performer
from pepper_app.runtime.loop import Application, Publish
from pepper_app.site.behaviour import Behaviour, Step
from pepper_app.states import State

log = logging.getLogger(__name__)

POINTING_TAKES = 1.0
FOLLOW_WITHIN = 4.0
CARD_FOR = 20.0


@dataclass(frozen=True)
class Screen:
    """What the tablet shows; with neither field, the attract screen."""

    product: str | None = None
    message: str | None = None
    until: float = math.inf


@dataclass
class Playing:
    behaviour: Behaviour
    product: str | None
    steps: Iterator[None]
    for_the_partner: bool  # so it ends if they leave


class Player:
    def __init__(self, application: Application, performer: Performer, publish: Publish) -> None:
        self._application, self._performer, self._publish = application, performer, publish
        self.screen = Screen()
        self._playing: Playing | None = None
        self._decision: Decision | None = None
        self._t = self._quiet_since = 0.0
        self._started: dict[tuple[str, str | None], float] = {}
        self._played_this_visit: set[tuple[str, str | None]] = set()
        self._suggestions = 0
        self._followed: bool | None = None

    def on_decision(self, t: float, decision: Decision) -> None:
        before, self._decision, self._t = self._decision, decision, t
        if before and before.partner is not None and decision.partner != before.partner:
            self._played_this_visit.clear()
            if self._playing is None or self._playing.for_the_partner:
                self.cancel()
                self.screen = Screen()
        if decision.state is not State.IDLE:
            self._quiet_since = t
        # A glance that a behaviour asked for sets off no other.
        if not decision.asked and (before is None or decision.state is not before.state):
            name = decision.target.name if decision.target else None
            self.cue("state", lambda cue: cue == decision.state, name)
            if name and decision.state is State.TARGET_REACHED:
                self.cue("object", lambda cue: cue in ("any", name.casefold()), name)

    def cue(self, trigger: str, matches: Callable[[Any], bool], product: str | None = None) -> None:
        ready = [b for b in self._application.site.behaviours if b.trigger == trigger and matches(b.cue)]
        for behaviour in sorted(ready, key=lambda behaviour: -behaviour.priority):
            if self.start(behaviour, product):
                return

    def start(self, behaviour: Behaviour, product: str | None) -> bool:
        """It replaces what is playing, unless that has a higher priority."""
        key = behaviour.name, product
        if (
            self._application.paused
            or (behaviour.needs_product and product not in self._application.site.products)
            or (self._playing and self._playing.behaviour.priority > behaviour.priority)
            or self._t - self._started.get(key, -math.inf) < behaviour.cooldown
            or (behaviour.once_per_visit and key in self._played_this_visit)
        ):
            return False
        self.cancel()
        self._started[key] = self._t
        self._played_this_visit.add(key)
        partnered = behaviour.trigger in ("state", "object") and bool(
            self._decision and self._decision.partner is not None
        )
        self._playing = Playing(behaviour, product, self._play(behaviour.steps, product), partnered)
        self._announce("started")
        return True

    def show(self, product: str | None, message: str | None = None) -> None:
        self.screen = Screen(product, message, self._t + CARD_FOR)

    def cancel(self) -> None:
        self._end("cancelled")

    def step(self, t: float) -> None:
        self._t = t
        if self._application.paused:
            self.cancel()
        if self._playing:
            self._quiet_since, self.screen = t, replace(self.screen, until=t + CARD_FOR)
            try:
                next(self._playing.steps)
            except StopIteration:
                self._end("finished")
        else:
            self.cue("idle", lambda seconds: t - self._quiet_since >= seconds)
        if t > self.screen.until:
            self.screen = Screen()

    def _end(self, how: str) -> None:
        if self._playing:
            self._announce(how)
            self._playing, self._application.eye_colour = None, None
            self._application.ask(Glance(None))
            try:
                self._performer.stop()
            except RobotError as error:
                log.warning("%s", error)

    def _announce(self, status: str, **more: str) -> None:
        assert self._playing
        about = {"behaviour": self._playing.behaviour.name, "status": status, "object": self._playing.product}
        self._publish({"t": round(self._t, 2), "event": "behaviour", **about, **more})

    def _play(self, steps: tuple[Step, ...], product: str | None) -> Iterator[None]:
        self._followed = None
        for step in steps:
            try:
                yield from self._take(step, product)
            except RobotError as error:  # the rest can go on without one step
                self._announce("skipped a step", cause=str(error))

    def _take(self, step: Step, product: str | None) -> Iterator[None]:
        site = self._application.site
        match step.kind:
            case "say":
                yield from _until_done(
                    self._performer.say(step.value.about(site.products.get(product or "")), step.value.language)
                )
            case "run":
                yield from _until_done(self._performer.run(step.value))
            case "raise":
                self._performer.raise_event(step.value, product or "")
            case "wait":
                yield from self._wait(step.value)
            case "leds":
                self._application.eye_colour = step.value
            case "show" if step.value == "product":
                self.show(product)
            case "show":
                self.show(None, step.value.about(site.products.get(product or "")))
            case "look" if step.value == "visitor":
                self._application.ask(Glance(None))
                yield from self._wait(THRESHOLDS.move_timeout, lambda now: now.state in (State.MUTUAL_GAZE, State.IDLE))
            case "look" | "point":
                if thing := site.find(product or "" if step.value == "product" else step.value):
                    if step.kind == "point":
                        self._performer.point(np.array(thing.position))
                        yield from self._wait(POINTING_TAKES)
                    else:
                        self._application.ask(Glance(thing.name))
                        yield from self._wait(
                            THRESHOLDS.move_timeout,
                            lambda now: now.asked and (now.state, now.target) == (State.TARGET_REACHED, thing),
                        )
            case "each":
                for thing in site.objects:
                    yield from self._play(step.value, thing.name)
                    yield
            case "any" if site.objects:
                self._suggestions += 1
                yield from self._play(step.value, site.objects[(self._suggestions - 1) % len(site.objects)].name)
            case "if_followed" | "if_not_followed":
                yield from self._branch(step, product)

    def _branch(self, step: Step, product: str | None) -> Iterator[None]:
        def follows(now: Decision) -> bool:
            return now.attended is not None and now.attended.name == product

        followed = self._followed
        if followed is None:
            yield from self._wait(FOLLOW_WITHIN, follows)
            followed = bool(self._decision and follows(self._decision))
            self._publish({"t": round(self._t, 2), "event": "led", "object": product, "followed": followed})
        if followed == (step.kind == "if_followed"):
            yield from self._play(step.value, product)
        self._followed = followed

    def _wait(self, seconds: float, until: Callable[[Decision], bool] = lambda now: False) -> Iterator[None]:
        deadline = self._t + seconds
        while self._t < deadline and not (self._decision and until(self._decision)):
            yield


def _until_done(future: Future[Any]) -> Iterator[None]:
    while not future.done():
        yield
    future.result()
