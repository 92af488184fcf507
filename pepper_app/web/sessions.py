"""The sessions of remote control. One lasts only while its holder keeps asking for events."""

import secrets
import threading
import time
from collections.abc import Callable
from itertools import count

from pepper_app.errors import UserError
from pepper_app.interaction.inputs import Switched, Switches

LEASE = 5.0  # seconds of silence from a session's holder, by the wall clock, as a simulated robot's may run fast
MOST_SESSIONS = 4


class SessionEnded(Exception):
    pass


class Sessions:
    """A holder knows its session by a secret name. The core, and so a recording, knows only its number."""

    def __init__(self, post: Callable[[Switched], object]) -> None:
        self._post, self._numbers, self._lock = post, count(1), threading.RLock()
        self._open: dict[str, tuple[int, float]] = {}  # and when each was last heard from
        self.order_numbers = count(1)

    def open(self, switches: Switches) -> str:
        with self._lock:
            if len(self._open) >= MOST_SESSIONS:
                raise UserError(f"{MOST_SESSIONS} scripts or pages have control of Pepper already. Close one.")
            self._open[name := secrets.token_hex(8)] = next(self._numbers), time.monotonic()
        self._post(Switched(self.renew(name), switches))
        return name

    def renew(self, name: str) -> int:
        with self._lock:
            if name not in self._open:
                raise SessionEnded
            self._open[name] = self._open[name][0], time.monotonic()
            return self._open[name][0]

    def close(self, name: str, was_lost: bool = False) -> None:
        with self._lock:
            session = self._open.pop(name, None)
        if session:
            self._post(Switched(session[0], None, was_lost))

    def expire(self) -> None:
        with self._lock:
            silent = [name for name, (_, heard) in self._open.items() if time.monotonic() - heard > LEASE]
        for name in silent:
            self.close(name, was_lost=True)
