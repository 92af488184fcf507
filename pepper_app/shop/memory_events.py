"""Talks with other programs on the robot, through the events of NAOqi's ALMemory."""

import math
from collections import deque
from collections.abc import Callable
from typing import Any

from pepper_app.robot.performer import Performer
from pepper_app.robot.telemetry import Telemetry
from pepper_app.shop.controls import ControlPanel
from pepper_app.shop.events import StateEntered
from pepper_app.site.behaviour import OnEvent
from pepper_app.states import State

POLL_PERIOD = 0.2
MOST_WAITING = 20


class MemoryEvents:
    """Any thread may `announce`. One thread calls `exchange`, which gives other programs' events to `on_raised`."""

    def __init__(
        self,
        performer: Performer,
        telemetry: Telemetry,
        panel: ControlPanel,
        clock: Callable[[], float],
        on_raised: Callable[[OnEvent], None],
    ) -> None:
        self._performer, self._telemetry, self._panel = performer, telemetry, panel
        self._clock, self._on_raised = clock, on_raised
        self._waiting: deque[tuple[str, str]] = deque(maxlen=MOST_WAITING)
        self._stamps: dict[OnEvent, Any] = {}
        self._polled = -math.inf

    def announce(self, event: StateEntered) -> None:
        self._waiting.append(("PepperApp/State", event.state.value))
        if event.state is State.TARGET_REACHED and event.object and not event.asked:
            self._waiting.append(("PepperApp/Target", event.object))

    def exchange(self) -> None:
        while self._waiting:
            self._performer.raise_event(*self._waiting.popleft())
        if self._clock() - self._polled >= POLL_PERIOD:
            self._polled = self._clock()
            self._poll()

    def _poll(self) -> None:
        behaviours = self._panel.controls.site.behaviours
        for trigger in {behaviour.trigger for behaviour in behaviours if isinstance(behaviour.trigger, OnEvent)}:
            stamp = self._telemetry.last_raised(trigger.key)
            if stamp is not None and stamp != self._stamps.get(trigger, stamp):
                self._on_raised(trigger)
            self._stamps[trigger] = stamp
