"""The one scorer, for trials and the demo. It compares Pepper's choices with what simulated people look at."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any

from pepper_app.interaction.events import Certainty, Event, ObjectChosen, Said
from pepper_app.site.model import Site
from pepper_tools.sim.cast import Own, SimulatedLook
from pepper_tools.sim.world import World

LONG_ENOUGH = 1.5  # a shorter look that gets no answer is not held against Pepper
STILL_ANSWERS = 1.0  # a look that Pepper dates this near to a true one is that one
UNSCORED = ("waiting", "busy", "brief")


@dataclass(eq=False)
class Verdict:
    """On one visitor's interest in one object, however often in a row they look at it."""

    looked_at: str | None  # None if Pepper chose an object while nobody was looking at one
    visitor: int
    started: float
    ended: float = math.inf
    first_choice: str | None = None
    chosen: str | None = None
    offered: tuple[str, ...] = ()
    certainty: Certainty | None = None
    changes: int = 0  # how often Pepper has spoken its mind on it
    was_offered: bool = False  # among the products that Pepper first showed
    asked: bool = False
    guessed: bool = False
    wrong_as_certain: bool = False
    turned_wrong: bool = False  # by a later look, and not by an answer
    is_excused: bool = False  # Pepper was paused, or busy with a behaviour's own glance
    passes_by: bool = False
    named_after: float | None = None  # from the look's landing, if Pepper was silent then
    was_silent: bool = False

    @property
    def is_right(self) -> bool:
        return self.chosen == self.looked_at and self.certainty not in (Certainty.QUESTION, Certainty.WITHDRAWN)

    @property
    def outcome(self) -> str:
        if self.passes_by:
            return "disturbed" if self.chosen else "left alone"
        if self.chosen is None:
            is_over = self.ended < math.inf
            return (
                "busy"
                if self.is_excused
                else "waiting"
                if not is_over
                else "missed"
                if self.ended - self.started >= LONG_ENOUGH
                else "brief"
            )
        if not self.is_right:
            return "unsure" if self.certainty is Certainty.QUESTION else "wrong"
        return "asked" if self.asked else "right" if self.first_choice == self.chosen else "corrected"

    def as_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("looked_at", "outcome", "chosen", "offered")}


class Referee:
    def __init__(self, site: Site, world: World) -> None:
        self._site, self._world = site, world
        self.looks: dict[int, str] = {}  # what each visitor is looking at, of the things that have names
        self.verdicts: list[Verdict] = []
        self._by_look: dict[float, Verdict] = {}  # by Pepper's own `look_began`
        self.answered: Verdict | None = None  # the one that Pepper's latest choice was about
        self._named: Verdict | None = None

    @property
    def latest(self) -> Verdict | None:
        return self.verdicts[-1] if self.verdicts else None

    @property
    def score(self) -> Counter[str]:
        return Counter(verdict.outcome for verdict in self.verdicts if verdict.outcome not in UNSCORED)

    def on_look(self, look: SimulatedLook, passes_by: bool = False) -> None:
        self.looks = {number: name for number, name in (self.looks | {look.visitor: look.looks_at}).items() if name}
        own = next((one for one in reversed(self.verdicts) if one.visitor == look.visitor), None)
        if own and own is self.latest and own.looked_at == look.looks_at and not isinstance(look.looks_at, Own):
            own.ended = math.inf
            return
        if own:
            own.ended = min(own.ended, look.t)
        if look.looks_at in self._site.products and not isinstance(look.looks_at, Own):
            was_silent = self._world.voice.saying is None
            self.verdicts.append(
                Verdict(look.looks_at, look.visitor, look.t, passes_by=passes_by, was_silent=was_silent)
            )

    def excuse(self) -> None:
        if self.latest and self.latest.outcome == "waiting":
            self.latest.is_excused = True

    def on_event(self, event: Event) -> None:
        if isinstance(event, ObjectChosen):
            self._on_choice(event)
        elif isinstance(event, Said) and (verdict := self._named) and verdict.was_silent:
            product = self._site.products.get(verdict.first_choice or "")
            if product and product.name in event.text:
                sound = next(one for one in reversed(self._world.voice.said) if one.starts <= event.t + 0.2)
                verdict.named_after, self._named = sound.starts - verdict.started, None

    def _on_choice(self, choice: ObjectChosen) -> None:
        is_a_new_look = choice.look_began not in self._by_look
        verdict = self._by_look[choice.look_began] = self._by_look.get(choice.look_began) or self._under_way(choice)
        was_right, self.answered = verdict.is_right, verdict
        if verdict.first_choice is None:
            verdict.first_choice, verdict.was_offered, self._named = (
                choice.object,
                verdict.looked_at in choice.offered,
                verdict,
            )
        verdict.chosen, verdict.offered, verdict.certainty = choice.object, choice.offered, choice.certainty
        verdict.changes += 1
        verdict.asked |= choice.certainty is Certainty.QUESTION
        verdict.guessed |= choice.certainty is Certainty.GUESS
        verdict.wrong_as_certain |= choice.certainty in (Certainty.SURE, Certainty.CONFIRMED) and not verdict.is_right
        verdict.turned_wrong |= is_a_new_look and was_right and choice.object != verdict.looked_at

    def _under_way(self, choice: ObjectChosen) -> Verdict:
        """A product that is asked for by name is about the latest look, however long ago that was."""
        near = [
            one for one in self.verdicts if one.started <= choice.t and choice.look_began <= one.ended + STILL_ANSWERS
        ]
        near = [one for one in near if one.started <= choice.look_began + STILL_ANSWERS / 4] or near
        if near or (self.verdicts and choice.certainty is Certainty.CONFIRMED):
            return max(near or self.verdicts[-1:], key=lambda one: (not one.passes_by, one.started))
        self.verdicts.append(Verdict(None, 0, choice.t, choice.t))
        return self.verdicts[-1]
