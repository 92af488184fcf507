"""The robot's processor, in simulated time: the loop runs on one core and the lookout on another."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import Any


class Processor(Executor):
    """Work takes `slowdown` times the CPU time that it takes here. With 0 it takes none, and runs repeat exactly."""

    def __init__(self, clock: Callable[[], float], slowdown: float = 0) -> None:
        self._clock, self._slowdown = clock, slowdown
        self._survey: tuple[float, Future, Any] | None = None
        self._on_the_other_core = 0.0
        self.busy_until = 0.0

    def submit(self, work: Callable[..., Any], /, *arguments: Any, **options: Any) -> Future:
        started, answer = time.thread_time(), Future[Any]()
        result = work(*arguments, **options)
        self._on_the_other_core = time.thread_time() - started
        self._survey = self._clock() + self._slowdown * self._on_the_other_core, answer, result
        return answer

    @contextmanager
    def frame(self) -> Iterator[None]:
        """Hands over a survey that has finished by now, and times the loop's work on one frame."""
        if self._survey and self._survey[0] <= self._clock():
            (_, answer, result), self._survey = self._survey, None
            answer.set_result(result)
        started, self._on_the_other_core = time.thread_time(), 0
        yield
        self.busy_until = self._clock() + self._slowdown * (time.thread_time() - started - self._on_the_other_core)
