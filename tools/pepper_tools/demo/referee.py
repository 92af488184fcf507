"""Compares what Pepper does with what the simulated people really look at."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from pepper_app.attention.decision import Certainty
from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.shop.events import ObjectChosen, StateEntered
from pepper_app.site.model import Site
from pepper_tools.sim.cast import SimulatedLook

Outcome = Literal["waiting", "right", "wrong", "unsure", "asked", "corrected", "missed", "busy", "again"]
# What an outcome becomes when Pepper then chooses the right object.
ONCE_RIGHT: dict[Outcome, Outcome] = {
    "unsure": "asked",
    "asked": "asked",
    "wrong": "corrected",
    "corrected": "corrected",
}

LONG_ENOUGH = 1.5  # a shorter look that gets no answer is not held against Pepper
STILL_ANSWERS = 1.0  # a choice this soon after a look has ended is the answer to it


@dataclass
class Verdict:
    looked_at: str | None  # None if Pepper chose an object while nobody was looking at one
    started: float
    ended: float = math.inf
    outcome: Outcome = "waiting"
    chosen: str | None = None
    runner_up: str | None = None

    def as_json(self) -> dict[str, str | None]:
        return {name: getattr(self, name) for name in ("looked_at", "outcome", "chosen", "runner_up")}


class Referee:
    def __init__(self, site: Site) -> None:
        self._objects = {thing.name for thing in site.objects}
        self.looks: dict[int, str] = {}  # what each visitor is looking at, of the things that have names
        self.verdicts: list[Verdict] = []
        self._looker: int | None = None
        self.answered: Verdict | None = None  # the one that Pepper's latest choice was about
        self._answered_began = math.nan  # as Pepper has it

    @property
    def latest(self) -> Verdict | None:
        return self.verdicts[-1] if self.verdicts else None

    @property
    def score(self) -> Counter[Outcome]:
        return Counter(
            verdict.outcome for verdict in self.verdicts if verdict.outcome not in ("waiting", "busy", "again")
        )

    def on_look(self, look: SimulatedLook) -> None:
        at_an_object = look.looks_at in self._objects
        if (latest := self.latest) and latest.ended == math.inf:
            if look.looks_at == latest.looked_at:
                return
            if at_an_object or look.visitor == self._looker:
                latest.ended = look.t
                if latest.outcome == "waiting" and look.t - latest.started >= LONG_ENOUGH:
                    latest.outcome = "missed"
        self.looks.pop(look.visitor, None)
        if look.looks_at:
            self.looks[look.visitor] = look.looks_at
        if at_an_object:
            outcome: Outcome = "again" if self._was_just_chosen(look) else "waiting"
            self._looker = look.visitor
            self.verdicts.append(Verdict(look.looks_at, look.t, outcome=outcome))

    def _was_just_chosen(self, look: SimulatedLook) -> bool:
        """If so, Pepper rightly stays with its choice, and does not nod at the object again."""
        last = self.answered
        is_recent = last and look.t - last.started < THRESHOLDS.second_try_within
        return bool(last and is_recent and (last.chosen, self._looker) == (look.looks_at, look.visitor))

    def on_state(self, entered: StateEntered) -> None:
        if entered.asked and self.latest and self.latest.outcome == "waiting":
            self.latest.outcome = "busy"

    def on_choice(self, choice: ObjectChosen) -> None:
        # A correction may come long after its look.
        same_look = choice.look_began == self._answered_began
        verdict = self.answered if self.answered and same_look else self._open_at(choice.t)
        self.answered, self._answered_began = verdict, choice.look_began
        verdict.chosen, verdict.runner_up = choice.object, choice.runner_up
        if choice.certainty is Certainty.QUESTION:
            verdict.outcome = "unsure"
        elif choice.object == verdict.looked_at:
            verdict.outcome = ONCE_RIGHT.get(verdict.outcome, "right")
        else:
            verdict.outcome = "wrong"

    def _open_at(self, t: float) -> Verdict:
        if not self.verdicts or t > self.verdicts[-1].ended + STILL_ANSWERS:
            self.verdicts.append(Verdict(None, t, t))
        return self.verdicts[-1]
