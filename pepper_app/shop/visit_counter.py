"""Turns the stream of decisions into visits."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from pepper_app.attention.decision import IDLE, Certainty, Choice, Decision, Presence
from pepper_app.records.visit import Look, Visit
from pepper_app.shop.event_log import EventLog
from pepper_app.shop.events import Tapped, UnlistedPlaceFollowed, VisitEnded

SHORTEST = 0.15  # less is a flicker of the detector


@dataclass
class OpenVisit:
    visit: Visit
    started: float
    person: Presence
    first_choice: Choice | None = None  # for their latest look

    def time_of(self, t: float) -> datetime:
        return self.visit.at + timedelta(seconds=t - self.started)


class VisitCounter:
    """A visit lasts for as long as the deciding code remembers its person."""

    def __init__(self, events: EventLog, now: Callable[[], datetime]) -> None:
        self._events, self._now = events, now
        self._open: dict[int, OpenVisit] = {}
        self._before = IDLE
        self.counts = Counter(visits=0, eye_contacts=0, looks=0, taps=0)

    def on_decision(self, t: float, decision: Decision) -> None:
        for person in decision.people:
            self._follow(person)
        if decision.choice and decision.choice.person in self._open:
            self._note(decision.choice, self._open[decision.choice.person])
        if decision.unlisted and not self._before.unlisted:
            self._events.publish(UnlistedPlaceFollowed(decision.unlisted))
        self._before = decision
        for number in self._open.keys() - {person.id for person in decision.people}:
            self._end(number)

    def on_tap(self, tile: str | None, product: str | None) -> None:
        """A tap counts towards the partner's visit, or else that of the last person seen."""
        self._events.publish(Tapped(tile, product))
        self.counts["taps"] += 1
        if self._open:
            tapper = max(self._open.values(), key=lambda one: (one.person.id == self._before.partner, one.person.seen))
            tapper.visit.taps += 1

    def end_all(self) -> None:
        for number in list(self._open):
            self._end(number)

    def _follow(self, person: Presence) -> None:
        if person.is_scenery:
            if person.id in self._open and self._open[person.id].visit.looks[1:]:
                self._end(person.id)  # a picture has one look at most, so this is somebody who is very still
            self._open.pop(person.id, None)
            return
        if person.id not in self._open:
            self._open[person.id] = OpenVisit(Visit(self._now()), person.seen, person)
        one = self._open[person.id]
        self.counts["eye_contacts"] += person.made_eye_contact and not one.visit.eye_contact
        one.person, one.visit.seconds, one.visit.eye_contact = (
            person,
            person.seen - one.started,
            person.made_eye_contact,
        )

    def _note(self, choice: Choice, one: OpenVisit) -> None:
        """A later choice for the same look takes the earlier one's place."""
        asked = choice.certainty is Certainty.QUESTION
        if one.first_choice and one.first_choice.began == choice.began:
            asked |= one.visit.looks.pop().asked
        else:
            one.first_choice = choice
            self.counts["looks"] += 1
        corrected = choice.object != one.first_choice.object
        one.visit.looks.append(Look(one.time_of(choice.began), choice.object.name, choice.seen_for, asked, corrected))

    def _end(self, number: int) -> None:
        one = self._open.pop(number)
        if one.person.seems_alive and one.visit.seconds >= SHORTEST:
            one.visit.stopped = one.person.has_stood
            self._events.publish(VisitEnded(one.visit))
            self.counts["visits"] += 1
