"""The one channel through which the application's parts hear what has happened."""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar

from pepper_app.interaction.events import Announcement, Event

Kind = TypeVar("Kind", bound=Event)

REMEMBERED = 1000


class EventLog:
    """Gives each event to the readers of its kind, one event at a time, and remembers the latest announcements.

    A reader runs on the core's thread, so it only takes note, and leaves anything slow to another.
    """

    def __init__(self) -> None:
        self._readers: list[tuple[type, Callable[[Any], object]]] = []
        self._announcements: deque[tuple[int, Announcement]] = deque(maxlen=REMEMBERED)
        self._count, self._lock = 0, threading.RLock()
        self._utc_of: Callable[[float], datetime | None] = lambda t: None

    def keep_time(self, clock: Callable[[], float], now: Callable[[], datetime]) -> None:
        """Gives announcements their UTC from now on. It follows the date if that is set, whereas `t` never jumps."""
        self._utc_of = lambda t: now().astimezone(UTC) - timedelta(seconds=clock() - t)

    def dated(self, event: Announcement) -> Announcement:
        return replace(event, utc=self._utc_of(event.t))

    def subscribe(self, kind: type[Kind], reader: Callable[[Kind], object]) -> None:
        self._readers.append((kind, reader))

    def publish(self, event: Event) -> None:
        with self._lock:
            if isinstance(event, Announcement):
                event = self.dated(event)
                self._count += 1
                self._announcements.append((self._count, event))
            for kind, reader in self._readers:
                if isinstance(event, kind):
                    reader(event)

    @property
    def count(self) -> int:
        """The number of the latest announcement."""
        return self._count

    def announcements(self, after: int = 0) -> list[tuple[int, Announcement]]:
        """Those that are still remembered and whose number is over `after`. The first has the number 1."""
        with self._lock:
            return [(number, event) for number, event in self._announcements if number > after]
