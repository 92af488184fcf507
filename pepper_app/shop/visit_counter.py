"""Turns the stream of decisions into visits."""

from collections import Counter
from collections.abc import Callable
from datetime import datetime

from pepper_app.attention.decision import Decision
from pepper_app.shop.event_log import EventLog
from pepper_app.shop.events import Tapped, UnlistedPlaceFollowed, VisitEnded
from pepper_app.shop.visit import Visit
from pepper_app.states import State

GONE_AFTER = 10.0  # longer than a glance, during which nobody is seen
SHORTEST = 0.4  # less is a flicker of the detector
LONGEST = 3600.0  # a face on a poster never leaves
FIRST_DWELL = 0.4  # about what a look has lasted by the time that Pepper answers it
LONGEST_FRAME = 2.0  # a longer gap is a stall, in which nothing was seen


class VisitCounter:
    def __init__(self, events: EventLog, now: Callable[[], datetime]) -> None:
        self._events, self._now = events, now
        self._open: dict[int, tuple[float, Visit]] = {}  # by person, with when they were first seen
        self._before: tuple[float, Decision] | None = None
        self.counts = Counter(visits=0, eye_contacts=0, looks=0, taps=0)

    def on_decision(self, t: float, decision: Decision) -> None:
        for person in decision.present:
            started, visit = self._open.setdefault(person, (t, Visit(self._now())))
            visit.seconds = t - started
        if self._before and decision.partner in self._open:
            then, before = self._before
            visit = self._open[decision.partner][1]
            self.counts["eye_contacts"] += not visit.eye_contact
            visit.eye_contact = True
            if decision.target and not decision.asked and before.state is State.MUTUAL_GAZE:
                visit.looks.append((decision.target.name, FIRST_DWELL))
                self.counts["looks"] += 1
            elif decision.unlisted and before.state is State.MUTUAL_GAZE:
                self._events.publish(UnlistedPlaceFollowed(decision.unlisted))
            elif decision.attended and visit.looks and visit.looks[-1][0] == decision.attended.name:
                visit.looks[-1] = (decision.attended.name, visit.looks[-1][1] + min(t - then, LONGEST_FRAME))
        self._before = t, decision
        self._end(lambda started, visit: t - started - visit.seconds > GONE_AFTER or visit.seconds > LONGEST)

    def on_tap(self, tile: str | None, product: str | None) -> None:
        """A tap counts towards the partner's visit, or else that of the last person seen."""
        self._events.publish(Tapped(tile, product))
        self.counts["taps"] += 1
        partner = self._before[1].partner if self._before else None
        if self._open:
            latest = max(self._open, key=lambda person: self._open[person][0] + self._open[person][1].seconds)
            self._open[partner if partner in self._open else latest][1].taps += 1

    def end_all(self) -> None:
        self._end(lambda started, visit: True)

    def _end(self, is_over: Callable[[float, Visit], bool]) -> None:
        for person, (started, visit) in list(self._open.items()):
            if is_over(started, visit):
                del self._open[person]
                if visit.seconds >= SHORTEST:
                    self._events.publish(VisitEnded(visit))
                    self.counts["visits"] += 1
