"""The simulated robot's voice, which takes simulated time to speak."""

import threading
from collections import deque
from concurrent.futures import Future
from dataclasses import dataclass, field

# NAOqi reports the start before its synthesiser makes any sound. All three numbers are made up.
REPORTED_AFTER, SOUNDS_AFTER, SECONDS_A_LETTER = 0.2, 0.3, 0.07


@dataclass(eq=False)
class Utterance:
    text: str
    language: str
    starts: float  # to sound
    ends: float
    is_the_robots: bool = False
    was_cut: bool = False
    over: Future[None] = field(default_factory=Future)


class Voice:
    def __init__(self) -> None:
        self.said: deque[Utterance] = deque(maxlen=100)
        self.number, self._lock = 0, threading.Lock()

    @property
    def saying(self) -> Utterance | None:
        return self.said[-1] if self.said and not self.said[-1].over.done() else None

    def status(self, t: float) -> str:
        if not (saying := self.saying):
            return "done"
        return "started" if t >= saying.starts - SOUNDS_AFTER + REPORTED_AFTER - 1e-6 else "enqueued"

    def say(self, t: float, text: str, language: str) -> Utterance:
        self.stop(t)
        self.number += 1
        self.said.append(
            Utterance(text, language, t + SOUNDS_AFTER, t + SOUNDS_AFTER + SECONDS_A_LETTER * len(text), True)
        )
        return self.said[-1]

    def stop(self, t: float) -> None:
        if (saying := self.saying) and t < saying.ends:
            saying.ends, saying.was_cut = t, True
        self.advance(t)

    def advance(self, t: float) -> None:
        with self._lock:
            if (saying := self.saying) and t >= saying.ends:
                saying.over.set_result(None)
