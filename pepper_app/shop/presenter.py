"""Turns what Pepper decides into behaviours' triggers, and tells the deciding code what became of a question."""

from pepper_app.attention.decision import IDLE, Certainty, Choice, Decision
from pepper_app.attention.observation import Answer
from pepper_app.shop.controls import ControlPanel
from pepper_app.shop.player import Player
from pepper_app.site.behaviour import OnLinger, OnObject, OnState, OnUnsure
from pepper_app.states import State

QUESTION, GUESS = OnUnsure("question"), OnUnsure("guess")


class Presenter:
    """Only the dispatcher's thread calls it."""

    def __init__(self, panel: ControlPanel, player: Player) -> None:
        self._panel, self._player = panel, player
        self._decision = IDLE
        self._started = self._awaits_an_answer = False
        self._invited: set[int] = set()
        self._presented: Choice | None = None
        self._has_asked = False  # about that choice's look

    def on_decision(self, t: float, decision: Decision) -> None:
        before, self._decision, choice = self._decision, decision, decision.choice
        self._player.on_decision(t, decision)
        # A glance that one behaviour asked for sets off no other.
        is_new_state = not decision.asked and (decision.state is not before.state or not self._started)
        self._started = True
        if is_new_state:
            self._player.trigger(OnState(decision.state), product=decision.target.name if decision.target else None)
        self._invited &= {person.id for person in decision.people}
        if (
            decision.lingering is not None
            and decision.lingering not in self._invited
            and self._player.trigger(OnLinger())
        ):
            self._invited.add(decision.lingering)
        if choice and choice != self._presented and decision.state is not State.FOLLOWING_GAZE:
            self._present(choice)
        elif self._awaits_an_answer and not self._player.is_busy_with(QUESTION):
            self._answer(None)

    def on_tap(self, product: str | None) -> None:
        """A tap on either product of a question is its answer, and a tap on a card's runner-up is a correction."""
        screen, choice = self._player.screen, self._decision.choice
        offered = (screen.runner_up, screen.product if screen.asking else None)
        if choice and screen.runner_up and product and product in offered and screen.product == choice.object.name:
            self._answer(product)

    def _answer(self, product: str | None) -> None:
        self._awaits_an_answer = False
        self._panel.change(answer=Answer(product))

    def _present(self, choice: Choice) -> None:
        before, self._presented, name = self._presented, choice, choice.object.name
        its_own = (OnObject(None), OnObject(name.casefold()))
        was_open = before and before.certainty is Certainty.QUESTION and before.began == choice.began
        self._awaits_an_answer = choice.certainty is Certainty.QUESTION
        if choice.person != self._decision.partner and choice.certainty is not Certainty.CONFIRMED:
            return
        if self._awaits_an_answer:
            self._has_asked = self._player.trigger(QUESTION, product=name)
            if not self._has_asked:  # a site that asks no questions presents the likelier object at once
                self._player.trigger(*its_own, product=name)
        elif self._has_asked or not (before and was_open and before.object == choice.object):
            self._player.trigger(*its_own, *[GUESS] * (choice.certainty is Certainty.GUESS), product=name)
