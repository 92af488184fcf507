"""A simulated visitor's ways: to look, speak, tap and nod, and to answer Pepper by them. How they answer is assumed."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from pepper_app.geometry import length
from pepper_app.interaction.events import Certainty
from pepper_app.interaction.hearing import ANSWERS
from pepper_app.languages import LANGUAGES
from pepper_app.translation import translate
from pepper_app.web.shop import Shop
from pepper_tools.sim.cast import Actor, Own
from pepper_tools.sim.referee import Verdict

LOOKS_BACK = 0.25  # the chance of a second look at a product that Pepper got right
WAYS = {"voice": 3, "gesture": 1, "tap": 1}  # how people answer, of the ways that they have
MOST_TRIES = 5
TABLET_WITHIN = 1.1  # metres from the robot
PATIENCE, HEARING, PAUSE = 6.0, 1.5, 0.4

Story = Iterator[None]  # it yields for each frame that it waits


class Shopper:
    """They know only what a person would: what Pepper says and shows, and where its head points."""

    def __init__(
        self, actor: Actor, shop: Shop, rng: np.random.Generator, answers: bool = True, shy: bool = False
    ) -> None:
        self.actor, self._shop, self._rng, self._answers, self._shy = actor, shop, rng, answers, shy
        self._world, self.can_tap = actor.world, length(actor.body.eyes[:2]) < TABLET_WITHIN

    def wait(self, seconds: float, until: Callable[[], object] = lambda: False) -> Story:
        deadline = self._world.clock() + seconds
        while self._world.clock() < deadline - 1e-6 and not until():
            yield

    def wait_for_silence(self) -> Story:
        """A pause between two sentences is too short to speak in."""
        voice, clock = self._world.voice, self._world.clock
        yield from self.wait(60, lambda: not voice.said or clock() - voice.said[-1].ends >= PAUSE)

    def say(self, text: str, interrupting: bool = False) -> Story:
        yield from () if interrupting else self.wait_for_silence()
        yield from self.wait(self.actor.say(text, self._shop.view.site.language))

    def gesture(self, kind: str) -> Story:
        yield from self.wait_for_silence()
        yield from self.wait(PATIENCE, lambda: self.actor.is_faced)
        yield from self.wait(PAUSE)
        yield from self.wait(self.actor.gesture(kind))

    def tap(self, label: str) -> Story:
        """On the tile or the product of that name. "back" brings the welcome screen."""
        view = self._shop.view
        tiles = {str(one.trigger.cue).casefold(): one for one in view.site.behaviours if one.trigger.kind == "tap"}
        tile = tiles.get(label.casefold()) or next(
            (one for one in tiles.values() if one.name == label.casefold()), None
        )
        if thing := view.site.find(label):
            is_offered = thing.name in view.screen.others or (view.screen.asking and thing.name == view.screen.product)
            self._shop.tap(None, thing.name, view.screen.topic if is_offered else None)
        else:
            self._shop.tap(tile.name if tile else None, view.screen.product if tile and tile.needs_product else None)
        yield

    def consider(self, product: str, verdict_on_it: Callable[[], Verdict]) -> Story:
        """One look at a product, and all that follows from it."""
        looks_back = self._rng.random() < LOOKS_BACK and not self._shy
        self.actor.look(product)
        verdict = verdict_on_it()
        yield from self.wait(PATIENCE, lambda: verdict.chosen)
        if not verdict.chosen and self._answers:
            yield from self._look_again(product, verdict)
        yield from self.reply(verdict)
        if looks_back and verdict.is_right:
            yield from self._look_again(product, verdict)
            yield from self.reply(verdict)
        yield from self.wait_for_silence()
        yield from self.wait(self._rng.uniform(0.5, 2))

    def reply(self, verdict: Verdict) -> Story:
        """Once Pepper has chosen. Someone who does not answer still waits until its question is over."""
        yield from self.wait(HEARING)
        if not self._shy:
            self.actor.look(Own.ROBOT)
        for _ in range(MOST_TRIES * self._answers):
            yield from self.wait_for_silence()
            if verdict.is_right or not verdict.chosen:
                return
            changes = verdict.changes
            yield from self._answer(verdict)
            yield from self.wait(HEARING, lambda: verdict.changes > changes)  # noqa: B023
            yield from self.wait(PAUSE)
        yield from self.wait(2 * PATIENCE, lambda: verdict.certainty is not Certainty.QUESTION)

    def _answer(self, verdict: Verdict) -> Story:
        view, wanted = self._shop.view, str(verdict.looked_at)
        is_yes_or_no = verdict.certainty is not Certainty.WITHDRAWN and not (view.screen.asking and self._was_a_group())
        has = {
            "voice": view.is_listening,
            "gesture": is_yes_or_no and not self._shy,
            "tap": self.can_tap and wanted in (view.screen.product, *view.screen.others),
        }
        if not (ways := [way for way, weight in WAYS.items() if has[way] for _ in range(weight)]):
            return (yield from self._look_again(wanted, verdict))
        way, is_it = self._rng.choice(ways), verdict.chosen == wanted
        if way == "gesture":
            yield from self.gesture("nod" if is_it else "shake")
        elif way == "tap":
            self.actor.look(Own.TABLET)
            yield from self.wait(1)
            yield from self.tap(wanted)
            self.actor.look(Own.TABLET if self._shy else Own.ROBOT)
        elif is_yes_or_no and (is_it or self._rng.random() < 0.5):
            words = translate(ANSWERS["yes" if is_it else "no"], LANGUAGES[view.site.language].code)
            yield from self.say(words.split("|")[0].strip())
        else:
            yield from self.say(view.site.products[wanted].name)
        return None

    def _was_a_group(self) -> bool:
        """Pepper's question named no product."""
        view, said = self._shop.view, [one.text for one in self._world.voice.said][-2:]
        return not any(view.site.products[str(view.screen.product)].name in text for text in said)

    def _look_again(self, product: str, verdict: Verdict) -> Story:
        self.actor.look(Own.TABLET if self._shy else Own.ROBOT)
        yield from self.wait(PATIENCE, lambda: self.actor.is_faced)
        yield from self.wait(self._rng.uniform(1, 1.6))
        changes = verdict.changes
        self.actor.look(product, self._rng.uniform(0.4, 0.9))
        yield from self.wait(PATIENCE / 2, lambda: verdict.changes > changes)


def somewhere_near(place: tuple[float, ...], radius: float, rng: np.random.Generator) -> np.ndarray:
    bearing = rng.uniform(0, 2 * math.pi)
    return place + radius * math.sqrt(rng.random()) * np.array([math.cos(bearing), math.sin(bearing)])
