"""Joins behaviours, the journal and the watchdog to the application."""

import math
import queue
import sqlite3
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from datetime import datetime
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from pepper_app.errors import UserError
from pepper_app.robot.link import Link, RobotError
from pepper_app.robot.performer import Performer
from pepper_app.robot.telemetry import Telemetry
from pepper_app.runtime.loop import Application, Event, Publish, Snapshot
from pepper_app.shop.journal import Journal
from pepper_app.shop.player import Player
from pepper_app.shop.visits import Visits
from pepper_app.shop.watchdog import Watchdog
from pepper_app.site.editor import Editor
from pepper_app.site.model import Site

EVENT_POLL = 0.2
SET_UP_FOR = 180.0  # then the head stops looking down at the display, which heats the neck


class Shop:
    """`behave` and `keep` each belong to one thread. Other threads hand their work to `behave` through a queue."""

    def __init__(
        self,
        application: Application,
        link: Link,
        site_path: Path,
        data: Path,
        publish: Publish,
        clock: Callable[[], float],
        now: Callable[[], datetime] = datetime.now,
    ) -> None:
        self.application, self.clock, self.data, self._publish = application, clock, data, publish
        self._performer, self._telemetry = Performer(link), Telemetry(link)
        self.journal, self.editor = Journal(data / "journal.sqlite"), Editor(site_path, application)
        self.player, self.visits = Player(application, self._performer, self.publish), Visits(self.journal, now)
        self.watchdog = Watchdog(
            application, self._performer, self._telemetry, self.editor, self.journal, self.publish, now
        )
        self.latest: Snapshot | None = None
        self.frames = 0
        self.events: deque[Event] = deque(maxlen=1000)
        self._event_ids, self._publishing = count(1), threading.Lock()
        self._jobs: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._site: Site | None = None
        self._raised: dict[str, Any] = {}
        self._polled = self._set_up_until = -math.inf

    def close(self) -> None:
        self._performer.close()
        self.visits.close()
        with suppress(sqlite3.Error, UserError):  # the watchdog has reported it
            self.journal.flush()

    def publish(self, event: Event) -> None:
        with self._publishing:
            self.events.append({"id": next(self._event_ids), **event})
            self._publish(event)
        if event["event"] == "state":
            self._jobs.put(lambda: self._tell_naoqi(event))

    def watch(self, step: Snapshot) -> None:
        """Called on the thread that sees, so it only takes note."""
        if step.frame.yuv is not None:
            self.latest, self.watchdog.picture, self.frames = step, step.frame, self.frames + 1
        for watcher in (self.visits, self.player):
            self._jobs.put(partial(watcher.on_decision, step.frame.t, step.decision))

    def play_behaviours(self, patience: float = 0) -> None:
        """Waits that long for something to happen, and acts on it at once."""
        if self._site is not self.application.site:
            self._site = self.application.site
            self.journal.add_places(self._site)
            self.player.cancel()
        with suppress(queue.Empty, RobotError):  # the watchdog reports a robot that does not answer
            self._jobs.get(timeout=patience)()
            while True:
                self._jobs.get_nowait()()
        if (t := self.clock()) - self._polled >= EVENT_POLL:
            self._polled = t
            with suppress(RobotError):
                self._poll_events()
        self.player.step(t)

    def check_robot(self) -> None:
        if self.clock() > self._set_up_until or "neck" in self.watchdog.problems:
            self.aim(None)
        self.watchdog.check(self.clock())

    def aim(self, head: tuple[float, float] | None) -> None:
        """For set-up: joint attention pauses, and the head holds still there. None ends it."""
        self._set_up_until = self.clock() + SET_UP_FOR
        self.application.held_head = head
        self.application.pause("set-up", head is not None)

    def tap(self, tile: str | None, product: str | None, by_a_visitor: bool = True) -> Future[bool]:
        """A tile starts its behaviour, a product alone shows its card, and neither goes back to the start."""
        site = self.application.site
        behaviour = next(
            (b for b in site.behaviours if b.name == tile and (b.trigger == "tap" or not by_a_visitor)), None
        )
        if (tile is not None and behaviour is None) or (product is not None and product not in site.products):
            raise UserError("This site has no such behaviour or product. Check the name.")
        started: Future[bool] = Future()

        def act() -> None:
            if by_a_visitor and (tile or product):
                self.visits.tap(tile, product)
            if behaviour is None:
                self.player.cancel()
                self.player.show(product)
            started.set_result(behaviour is None or self.player.start(behaviour, product))

        self._jobs.put(act)
        return started

    def _tell_naoqi(self, event: Event) -> None:
        self._performer.raise_event("PepperApp/State", event["state"])
        if event["state"] == "target_reached" and event["object"] and not event.get("asked"):
            self._performer.raise_event("PepperApp/Target", event["object"])

    def _poll_events(self) -> None:
        for name in {behaviour.cue for behaviour in self.application.site.behaviours if behaviour.trigger == "event"}:
            stamp = self._telemetry.last_raised(name)
            if stamp is not None and stamp != self._raised.get(name, stamp):
                self.player.cue("event", name.__eq__)
            self._raised[name] = stamp
