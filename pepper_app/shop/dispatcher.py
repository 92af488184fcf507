"""Brings taps and decisions to the one thread that plays behaviours and counts visits.

Calls to the robot can take seconds, so neither the web server nor the thread that handles frames makes them. They
leave a job in this queue.
"""

import queue
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial

from pepper_app.errors import UserError
from pepper_app.robot.link import RobotError
from pepper_app.shop.controls import ControlPanel
from pepper_app.shop.event_log import EventLog
from pepper_app.shop.events import SiteLoaded
from pepper_app.shop.player import Player
from pepper_app.shop.presenter import Presenter
from pepper_app.shop.snapshot import Snapshot
from pepper_app.shop.visit_counter import VisitCounter
from pepper_app.site.behaviour import OnTap, Trigger


class Dispatcher:
    def __init__(self, panel: ControlPanel, player: Player, visits: VisitCounter, clock: Callable[[], float]) -> None:
        self._panel, self._player, self._visits, self._clock = panel, player, visits, clock
        self._presenter = Presenter(panel, player)
        self._jobs: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()

    def subscribe_to(self, events: EventLog) -> None:
        events.subscribe(Snapshot, self._queue_decision)
        events.subscribe(SiteLoaded, lambda event: self._jobs.put(self._player.cancel))

    def do(self, job: Callable[[], object]) -> None:
        self._jobs.put(job)

    def trigger(self, happened: Trigger) -> None:
        self._jobs.put(partial(self._player.trigger, happened))

    def tap(self, tile: str | None, product: str | None, by_a_visitor: bool = True) -> Future[bool]:
        """A tile starts its behaviour, a product alone shows its card, and with neither the welcome screen returns.

        Staff may start any behaviour, and their taps are not counted. The future says whether the tap took effect.
        """
        site = self._panel.controls.site
        allowed = {one.name: one for one in site.behaviours if isinstance(one.trigger, OnTap) or not by_a_visitor}
        if (tile is not None and tile not in allowed) or (product is not None and product not in site.products):
            raise UserError("This site has no such behaviour or product. Check the name.")
        if tile is not None and (failure := self._panel.controls.robot_failure):
            raise RobotError(failure)
        started: Future[bool] = Future()

        def act() -> None:
            if by_a_visitor and (tile or product):
                self._visits.on_tap(tile, product)
            self._player.on_tap(product)
            if tile is None:
                if by_a_visitor:
                    self._presenter.on_tap(product)
                self._player.cancel()
                self._player.show(product)
            started.set_result(tile is None or self._player.start(allowed[tile], product, by_a_visitor))

        self._jobs.put(act)
        return started

    def run_jobs(self, patience: float = 0) -> None:
        """Waits up to `patience` seconds for a job, does all that are queued, and lets the behaviour play on."""
        with suppress(queue.Empty):
            self._jobs.get(timeout=patience)()
            while True:
                self._jobs.get_nowait()()
        self._player.advance(self._clock())

    def _queue_decision(self, snapshot: Snapshot) -> None:
        """The picture is left behind, so that the queue stays small while the robot is slow to answer."""
        for reader in (self._visits, self._presenter):
            self._jobs.put(partial(reader.on_decision, snapshot.frame.t, snapshot.decision))
