"""Writes on a thread of its own, so that a slow terminal, pipe or disk never holds up the core."""

import queue
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

Item = TypeVar("Item")

MOST_WAITING = 20_000


class Outbox(Generic[Item]):
    """After a `failure`, nothing more is written."""

    def __init__(self, write: Callable[[Item], object]) -> None:
        self._write, self._waiting = write, queue.SimpleQueue[Item | None]()
        self.failure: OSError | None = None
        self._thread = threading.Thread(target=self._run, name="outbox", daemon=True)
        self._thread.start()

    def put(self, item: Item) -> None:
        if self._waiting.qsize() >= MOST_WAITING:
            self.failure = self.failure or OSError("nothing has been taken for a long time")
        if not self.failure:
            self._waiting.put(item)

    def close(self) -> None:
        """Waits until all is written."""
        self._waiting.put(None)
        self._thread.join()

    def _run(self) -> None:
        try:
            while (item := self._waiting.get()) is not None:
                self._write(item)
        except OSError as error:
            self.failure = error
