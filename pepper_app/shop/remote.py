"""Remote control: the sessions that scripts and the staff page hold, and the actions that they have asked for.

A session lasts only while its holder keeps asking for events. When it ends, its actions stop and Pepper gets back
whatever it had turned off.
"""

import math
import secrets
import threading
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass
from itertools import count

from pepper_app.errors import UserError
from pepper_app.robot.link import RobotError
from pepper_app.shop.controls import ControlPanel
from pepper_app.shop.event_log import EventLog
from pepper_app.shop.events import ActionProgressed, ActionStatus, Announcement
from pepper_app.shop.player import Player

LEASE = 5.0  # seconds of silence from a session's holder
MOST_SESSIONS, MOST_ACTIONS = 4, 100
NEUTRAL_COLOUR = 0xFFFFFF
BODY = ("voice", "head", "arm")  # behaviours use these too, so none plays while an action has one
PARTS = (*BODY, "eyes", "tablet")

# It yields its onset once, and None whenever it has to wait. Closing it undoes what it holds.
Steps = Generator[float | None, None, None]


class SessionEnded(Exception):
    pass


@dataclass(frozen=True)
class Switches:
    """What Pepper goes on doing by itself. A thing stays on only if every session leaves it on."""

    follow: bool
    behaviours: bool
    eye_colours: bool


@dataclass(frozen=True)
class Action:
    name: str
    about: str | None
    part: str | None  # it replaces any earlier action of that part
    steps: Steps
    needs_the_robot: bool = True
    holds_following: bool = False  # off, while it runs
    colour: int | None = None  # of the eyes, while it runs


@dataclass
class Session:
    switches: Switches
    heard: float  # by the wall clock, as a simulated robot's own may run fast


@dataclass(eq=False)
class Order:
    number: int
    session: str
    action: Action
    at: float


class Remote:
    """Any thread may hold a session and order actions. The dispatcher's thread calls `advance`, which does them."""

    def __init__(
        self,
        panel: ControlPanel,
        events: EventLog,
        player: Player,
        dispatch: Callable[[Callable[[], object]], None],
        clock: Callable[[], float],
    ) -> None:
        self._panel, self._events, self._player, self._dispatch, self.clock = panel, events, player, dispatch, clock
        self._sessions: dict[str, Session] = {}
        self._waiting: list[Order] = []
        self._running: list[Order] = []
        self._numbers, self._lock = count(1), threading.RLock()

    @property
    def is_in_use(self) -> bool:
        return bool(self._sessions)

    def announce(self, event: Announcement) -> None:
        """For the events that only a study needs. A store's log gets no line for each look."""
        if self.is_in_use:
            self._events.publish(event)

    def open(self, switches: Switches) -> str:
        with self._lock:
            if len(self._sessions) >= MOST_SESSIONS:
                raise UserError(f"{MOST_SESSIONS} scripts or pages have control of Pepper already. Close one.")
            self._sessions[name := secrets.token_hex(8)] = Session(switches, time.monotonic())
            self._set_controls()
        return name

    def renew(self, session: str, switches: Switches | None = None) -> None:
        with self._lock:
            if session not in self._sessions:
                raise SessionEnded
            self._sessions[session] = Session(switches or self._sessions[session].switches, time.monotonic())
            self._set_controls()

    def close(self, session: str) -> None:
        with self._lock:
            self._sessions.pop(session, None)
            self._set_controls()

    def order(self, session: str, action: Action, at: float = -math.inf) -> int:
        """Has the action begin at that time, or at once. Its events carry the number that this returns."""
        with self._lock:
            self.renew(session)
            if len(self._waiting) >= MOST_ACTIONS:
                raise UserError(f"{MOST_ACTIONS} actions are waiting already. Let some of them start first.")
            self._waiting.append(order := Order(next(self._numbers), session, action, at))
        self._dispatch(self.advance)
        return order.number

    def advance(self) -> None:
        with self._lock:
            for name, session in list(self._sessions.items()):
                if time.monotonic() - session.heard > LEASE:
                    self.close(name)
            due = [one for one in self._waiting if one.at <= self.clock() or one.session not in self._sessions]
            self._waiting = [one for one in self._waiting if one not in due]
        for order in list(self._running):
            self._step(order)
        for order in due:
            self._begin(order)

    def _begin(self, order: Order) -> None:
        part = order.action.part
        if order.session in self._sessions:
            for earlier in [one for one in self._running if part and one.action.part == part]:
                self._end(earlier, "cancelled")
            if part in BODY:
                self._player.cancel()
        self._running.append(order)
        self._set_controls()
        self._step(order)

    def _step(self, order: Order) -> None:
        controls = self._panel.controls
        if order.session not in self._sessions:
            return self._end(order, "cancelled")
        if order.action.needs_the_robot and controls.paused:
            reasons = ", ".join(sorted(controls.pauses)) or "resting"
            return self._end(order, "failed", f"Pepper is paused ({reasons}). See the staff page.")
        try:
            while (onset := next(order.action.steps)) is not None:
                self._tell(order, "started", onset)
        except StopIteration:
            self._end(order, "finished")
        except (RobotError, UserError) as error:
            self._end(order, "failed", str(error))
        return None

    def _end(self, order: Order, status: ActionStatus, cause: str | None = None) -> None:
        order.action.steps.close()
        self._running.remove(order)
        self._set_controls()
        self._tell(order, status, self.clock(), cause)

    def _tell(self, order: Order, status: ActionStatus, t: float, cause: str | None = None) -> None:
        self._events.publish(ActionProgressed(t, order.number, order.action.name, order.action.about, status, cause))

    def _set_controls(self) -> None:
        with self._lock:
            switches = [session.switches for session in self._sessions.values()]
            actions = [order.action for order in tuple(self._running)]
            unlit = None if all(one.eye_colours for one in switches) else NEUTRAL_COLOUR
            self._panel.change(
                follow=all(one.follow for one in switches) and not any(one.holds_following for one in actions),
                behaviours=all(one.behaviours for one in switches) and not any(one.part in BODY for one in actions),
                script_colour=next((one.colour for one in actions if one.colour is not None), unlit),
            )
