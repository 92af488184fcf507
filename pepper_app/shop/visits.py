"""Turns the stream of decisions into visits."""

from collections import Counter
from collections.abc import Callable
from datetime import datetime

from pepper_app.attention.decision import Decision
from pepper_app.shop.journal import Journal, Visit
from pepper_app.states import State

GONE_AFTER = 10.0  # longer than a glance, during which nobody is seen
SHORTEST = 0.4  # less is a flicker of the detector
LONGEST = 3600.0  # a face on a poster never leaves
FIRST_DWELL = 0.4  # about what a look has lasted by the time that Pepper answers it
LONGEST_FRAME = 0.4


class Visits:
    def __init__(self, journal: Journal, now: Callable[[], datetime]) -> None:
        self._journal, self._now = journal, now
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
                self._journal.add_unlisted(self._now(), decision.unlisted)
            elif decision.attended and visit.looks and visit.looks[-1][0] == decision.attended.name:
                visit.looks[-1] = (decision.attended.name, visit.looks[-1][1] + min(t - then, LONGEST_FRAME))
        self._before = t, decision
        self.close(lambda started, visit: t - started - visit.seconds > GONE_AFTER or visit.seconds > LONGEST)

    def tap(self, tile: str | None, product: str | None) -> None:
        """It belongs to the partner's visit, or else to the last person seen."""
        self._journal.add_tap(self._now(), tile, product)
        self.counts["taps"] += 1
        partner = self._before[1].partner if self._before else None
        if self._open:
            latest = max(self._open, key=lambda person: self._open[person][0] + self._open[person][1].seconds)
            self._open[partner if partner in self._open else latest][1].taps += 1

    def close(self, is_over: Callable[[float, Visit], bool] = lambda started, visit: True) -> None:
        for person, (started, visit) in list(self._open.items()):
            if is_over(started, visit):
                del self._open[person]
                if visit.seconds >= SHORTEST:
                    self._journal.add_visit(visit)
                    self.counts["visits"] += 1
