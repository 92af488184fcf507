"""Talks with other programs on the robot, through the events of NAOqi's ALMemory."""

import math
from collections.abc import Iterator
from typing import Any

from pepper_app.robot.performer import Performer
from pepper_app.robot.telemetry import Telemetry
from pepper_app.shop.events import StateEntered
from pepper_app.site.behaviour import OnEvent
from pepper_app.site.model import Site
from pepper_app.states import State

POLL_PERIOD = 0.2


class MemoryEvents:
    def __init__(self, performer: Performer, telemetry: Telemetry) -> None:
        self._performer, self._telemetry = performer, telemetry
        self._stamps: dict[OnEvent, Any] = {}
        self._polled = -math.inf

    def announce(self, event: StateEntered) -> None:
        self._performer.raise_event("PepperApp/State", event.state.value)
        if event.state is State.TARGET_REACHED and event.object and not event.asked:
            self._performer.raise_event("PepperApp/Target", event.object)

    def poll(self, t: float, site: Site) -> Iterator[OnEvent]:
        """Of the events that the site's behaviours wait for, those that were raised since the last poll."""
        if t - self._polled < POLL_PERIOD:
            return
        self._polled = t
        for trigger in {behaviour.trigger for behaviour in site.behaviours if isinstance(behaviour.trigger, OnEvent)}:
            stamp = self._telemetry.last_raised(trigger.key)
            if stamp is not None and stamp != self._stamps.get(trigger, stamp):
                yield trigger
            self._stamps[trigger] = stamp
