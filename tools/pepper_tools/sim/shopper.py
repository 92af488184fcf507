"""A simulated shopper, who looks at products, hears what Pepper says about them, and may set it right."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from pepper_app.geometry import length
from pepper_app.shop.events import BehaviourProgressed
from pepper_app.site.behaviour import OnObject, OnUnsure
from pepper_tools.sim.cast import Actor
from pepper_tools.sim.rig import Rig

BOTHERS = 2 / 3  # the share of shoppers who answer a question or correct a mistake
LOOKS_BACK_ANYWAY = 0.1  # the chance of a second look at a product that Pepper got right
MOST_TRIES = 2
TABLET_WITHIN = 1.1  # metres from the robot
PATIENCE, HEARING, LISTENING = 6.0, 1.5, 2.0

Story = Iterator[None]  # it yields for each frame that it waits


@dataclass(frozen=True)
class Heard:
    kind: str  # "certain", "question" or "guess"
    product: str


@dataclass
class LookOutcome:
    wanted: str
    ended_at: str | None = None
    asked: bool = False
    guessed: bool = False
    wrong_as_certain: bool = False
    first_choice: str | None = None


class Shopper:
    """They know only what a person would: what Pepper says and shows, and where its head points."""

    def __init__(self, actor: Actor, rig: Rig, rng: np.random.Generator, shy: bool) -> None:
        self.actor, self._rig, self._rng, self._shy = actor, rig, rng, shy
        self._bothers = rng.random() < BOTHERS
        self._heard: list[Heard] = []
        rig.shop.events.subscribe(BehaviourProgressed, self._hear)

    def wait(self, seconds: float, until: Callable[[], object] = lambda: False) -> Story:
        deadline = self._rig.clock.t + seconds
        while self._rig.clock.t < deadline and not until():
            yield

    def consider(self, outcome: LookOutcome) -> Story:
        """One look at a product, and all that follows from it."""
        self._heard.clear()
        tries = MOST_TRIES * self._bothers
        looks_back = self._rng.random() < LOOKS_BACK_ANYWAY and not self._shy
        yield from self._look_at(outcome.wanted)
        while True:
            yield from self.wait(2 * PATIENCE if outcome.asked and not outcome.ended_at else 0, lambda: self._heard)
            if not self._heard:
                return
            heard = self._heard.pop(0)
            outcome.first_choice = outcome.first_choice or heard.product
            outcome.asked |= heard.kind == "question"
            outcome.guessed |= heard.kind == "guess"
            outcome.ended_at = None if heard.kind == "question" else heard.product
            outcome.wrong_as_certain |= heard.kind == "certain" and heard.product != outcome.wanted
            yield from self.wait(HEARING, lambda: self._heard)
            if self._heard:
                continue
            if not self._shy:
                self.actor.look("robot")
            if outcome.ended_at != outcome.wanted and tries:
                tries -= 1
                yield from self._insist(outcome.wanted)
            elif outcome.ended_at == outcome.wanted and looks_back:
                looks_back = False
                yield from self._look_again(outcome.wanted)
            else:
                yield from self.wait(LISTENING, lambda: self._heard)

    def _look_at(self, product: str, head_share: float | None = None) -> Story:
        """Holds the look until Pepper says something about it. If a card appears, they let it finish its greeting."""
        self.actor.look(product, head_share)
        shown = self._rig.shop.player.screen.product
        yield from self.wait(PATIENCE, lambda: self._heard)
        if self._rig.shop.player.screen.product not in (shown, None):
            yield from self.wait(PATIENCE, lambda: self._heard)

    def _insist(self, product: str) -> Story:
        screen = self._rig.shop.player.screen
        if length(self.actor.body.eyes[:2]) < TABLET_WITHIN and product in (screen.product, screen.runner_up):
            self.actor.look("tablet")
            yield from self.wait(1)
            self._rig.shop.dispatcher.tap(None, product)
            yield from self.wait(PATIENCE, lambda: self._heard)
        else:
            yield from self._look_again(product)

    def _look_again(self, product: str) -> Story:
        self.actor.look("tablet" if self._shy else "robot")
        yield from self.wait(PATIENCE, lambda: self.actor.is_faced)
        yield from self.wait(self._rng.uniform(1, 1.6))
        yield from self._look_at(product, head_share=self._rng.uniform(0.6, 0.9))

    def _hear(self, event: BehaviourProgressed) -> None:
        trigger = next(one.trigger for one in self._rig.shop.site.behaviours if one.name == event.behaviour)
        if event.status == "started" and event.object and isinstance(trigger, OnObject | OnUnsure):
            self._heard.append(Heard(trigger.stage if isinstance(trigger, OnUnsure) else "certain", event.object))


def somewhere_near(place: tuple[float, ...], radius: float, rng: np.random.Generator) -> np.ndarray:
    bearing = rng.uniform(0, 2 * math.pi)
    return place + radius * math.sqrt(rng.random()) * np.array([math.cos(bearing), math.sin(bearing)])
