"""Pepper's answers to one person's looks: it chooses an object or asks between two, and takes correction."""

import math
from dataclasses import replace

from pepper_app.attention.belief import ROBOT, Belief, PersonalError
from pepper_app.attention.decision import Certainty, Choice
from pepper_app.attention.fixation import Fixation, blend
from pepper_app.attention.observation import Answer
from pepper_app.attention.thresholds import Thresholds
from pepper_app.geometry import Array, length
from pepper_app.kinematics import Joints
from pepper_app.site.model import Site


class Dialogue:
    def __init__(self, person: int, look: Fixation, error: PersonalError, site: Site, thresholds: Thresholds) -> None:
        self._person, self._look, self._error, self._site, self._thresholds = person, look, error, site, thresholds
        self.choice: Choice | None = None
        self._answered: Belief | None = None  # the look that the choice is about
        self._chosen_at = self._counted_until = -math.inf
        self._looked_away = self._turned_to_pepper = False  # since that look
        self._has_asked = False  # about that look
        self._disputed: list[int] = []  # the objects presented for it, one for each second try that followed

    @property
    def is_asking(self) -> bool:
        return self.choice is not None and self.choice.certainty is Certainty.QUESTION

    def watch(self, belief: Belief) -> None:
        """Takes note of a look that has lasted."""
        if self.choice and not self.is_new(belief):
            seconds = self._look.until - max(self._look.since, self._counted_until)
            self.choice = replace(self.choice, seen_for=self.choice.seen_for + seconds)
            self._counted_until = self._look.until
        elif belief.leader < 0 and self._look.until - self._chosen_at > self._thresholds.hearing_takes:
            self._looked_away = True
            self._turned_to_pepper |= (
                belief.leader == ROBOT
            )  # to read a card and look back at its product is no protest

    def is_new(self, belief: Belief) -> bool:
        """Whether this look is unanswered. A still gaze may tip between two objects, and is still one look."""
        if self._answered is None or self._looked_away:
            return True
        return belief.leader != self._answered.leader and not self._is_the_same_place(belief)

    def is_due(self, t: float, belief: Belief) -> bool:
        """Whether to answer this look at an object now. One that leaves doubt gets more frames first."""
        if not self.is_new(belief) or belief.probabilities[belief.ranking[:2]].sum() < self._thresholds.worth_asking:
            return False
        is_plain = belief.probabilities[belief.leader] >= self._thresholds.plain and not self._is_a_reply(t, belief)
        return is_plain or self._look.has_lasted(t, self._thresholds.patience)

    def choose(self, t: float, belief: Belief, joints: Joints) -> Choice:
        """Answers a look that is due."""
        revised = None
        if self._is_a_reply(t, belief):
            revised = self._reconsidered(belief, joints)
        else:
            self._has_asked, self._disputed = False, []
        if self.choice and revised:
            (belief, certainty), began, seen_for = revised, self.choice.began, self.choice.seen_for
        else:
            certainty, began, seen_for = self._certainty(belief), self._look.since, t - self._look.since
        self._has_asked |= certainty is Certainty.QUESTION
        self._looked_away = self._turned_to_pepper = False
        self._chosen_at = self._counted_until = t
        return self._settle(belief, belief.ranking, began, certainty, seen_for)

    def hear(self, t: float, answer: Answer) -> Choice:
        """Revises the last choice."""
        choice, belief = self.choice, self._answered
        assert choice and belief
        if named := self._site.find(answer.object or ""):
            index = self._site.objects.index(named)
            ranking = [index, *(other for other in belief.ranking if other != index)]
            belief = belief.favouring([index], 1 / self._thresholds.slip**2)
            choice = self._settle(belief, ranking, choice.began, Certainty.CONFIRMED, choice.seen_for)
        elif self.is_asking:
            choice = self.choice = replace(choice, certainty=Certainty.GUESS)
            self._has_asked = False  # they may not have heard it
        else:  # a second look has settled it meanwhile
            return choice
        self._looked_away = self._turned_to_pepper = False
        self._chosen_at = t
        return choice

    def _settle(
        self, belief: Belief, ranking: list[int], began: float, certainty: Certainty, seen_for: float
    ) -> Choice:
        first, second = [*(self._site.objects[index] for index in ranking[:2]), None][:2]
        assert first
        self._error.learn(belief, confirmed=certainty is Certainty.CONFIRMED)
        probability = float(belief.probabilities[ranking[0]])
        self._answered = belief
        self.choice = Choice(self._person, began, first, second, probability, certainty, seen_for)
        return self.choice

    def _certainty(self, belief: Belief) -> Certainty:
        """A reply to a question draws no other question."""
        if belief.lead >= self._thresholds.certain:
            return Certainty.SURE
        return Certainty.GUESS if self._has_asked or belief.lead >= self._thresholds.likely else Certainty.QUESTION

    def _is_the_same_place(self, belief: Belief) -> bool:
        return bool(self._answered and length(belief.gaze.ray - self._answered.gaze.ray) < self._thresholds.same_look)

    def _only_repeats(self, belief: Belief, gains: Array) -> bool:
        """Whether the look differs from the answered one by no more than a still gaze wavers."""
        assert self._answered
        gains = gains[[*self._answered.ranking[:2], belief.ranking[0]]]
        return self._is_the_same_place(belief) and bool(gains.max() < self._thresholds.wavering * gains.min())

    def _is_a_reply(self, t: float, belief: Belief) -> bool:
        """Whether the look is about the last choice: it answers the question, or is a second try after eye contact."""
        choice, answered = self.choice, self._answered
        if not (choice and answered) or t - self._chosen_at > self._thresholds.second_try_within:
            return False
        if self.is_asking:
            return belief.leader in answered.ranking[:2] or self._is_the_same_place(belief)
        again = self._is_the_same_place(belief) or belief.leader == answered.leader
        return again and self._turned_to_pepper and choice.certainty is not Certainty.CONFIRMED

    def _reconsidered(self, belief: Belief, joints: Joints) -> tuple[Belief, Certainty] | None:
        """The last choice's look, in the light of a reply. None if it leaves the choice as it was."""
        assert self._answered
        gains = belief.probabilities[:ROBOT] / self._answered.probabilities[:ROBOT]
        if self._only_repeats(belief, gains):
            belief = self._error.weigh(blend(self._answered.gaze, belief.gaze, 0.5), self._site.positions, joints)
        if self.is_asking and not self._disputed:
            return belief, self._certainty(belief)
        if not self.is_asking:
            self._disputed.append(self._answered.ranking[0])
        presented = self._disputed[-1]
        doubted = belief.favouring([presented], self._thresholds.second_try_odds ** -self._disputed.count(presented))
        if gains[doubted.ranking[0]] < self._thresholds.moved_away * gains[presented]:
            doubted = belief  # nobody insists on an object by looking further from it
        if self._has_asked or belief.ranking[0] != presented:
            return doubted, Certainty.GUESS
        # People also look twice at what they like, so a repeat alone takes back no answer: it draws a question.
        stands = doubted.ranking[0] == presented and self._certainty(belief) is Certainty.SURE
        return None if stands else (belief, Certainty.QUESTION)
