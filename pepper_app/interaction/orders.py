"""Remote control: the sessions that scripts and the Lab tab hold, and the actions that they order."""

import math
from dataclasses import dataclass
from typing import Self

from pepper_app.commands import Vocabulary
from pepper_app.errors import UserError
from pepper_app.interaction.events import ActionProgressed, ControlChanged
from pepper_app.interaction.hearing import meanings, sayable
from pepper_app.interaction.inputs import Ordered, Switched, Switches
from pepper_app.interaction.player import Player
from pepper_app.interaction.stage import Failed, Performance
from pepper_app.site import actions
from pepper_app.site.actions import Action, Arguments, Steps

BODY = ("voice", "head", "arm")  # behaviours use these too, so none plays while an order has one
PARTS = (*BODY, "eyes", "tablet", "ears")
NEED_NO_ROBOT = ("show", "stop", "mark", "wait", "test_display")  # the last waits for the robot to wake
HOLD_THE_PARTNER = ("look", "calibrate", "test_display")


@dataclass(frozen=True)
class Stop(Action):
    """It does nothing, in place of what that part was doing."""

    NAME = "stop"

    which: str

    @classmethod
    def read(cls, given: Arguments) -> Self:
        if (part := given.text("part").casefold()) not in PARTS:
            raise UserError(f"There is no part '{given.text('part')}'. Choose from {', '.join(PARTS)}.")
        return cls(part)

    @property
    def part(self) -> str:
        return self.which

    def run(self, performance: actions.Performance) -> Steps:
        return performance.wait(0)


@dataclass(frozen=True)
class Listen(Action):
    """Adds phrases to those that Pepper listens for."""

    NAME, PART, HOLD = "listen", "ears", (math.inf, math.inf)

    phrases: str  # with | between them

    @classmethod
    def read(cls, given: Arguments) -> Self:
        return cls(given.text("phrases"))

    def run(self, performance: actions.Performance) -> Steps:
        assert isinstance(performance, Performance)
        if not (site := performance.stage.attention.site).listen:
            raise Failed("This site does not let Pepper listen. Set `listen: true`, or tick it on the staff page.")
        # The recogniser is deaf for seconds after its list changes, so only what it lacks is added.
        new = set(map(sayable, self.phrases.split("|"))) - {"", *meanings(site)}
        return performance.do(Vocabulary(tuple(sorted(new)), site.language))


class Running(Performance):
    def __init__(self, player: Player, order: Ordered) -> None:
        super().__init__(player.stage)
        self.order, self.player, self.has_started = order, player, False
        self.is_paused = False
        self.progress: dict[str, object] | None = None  # for the staff page
        self.steps = self._run()

    def _run(self) -> Steps:
        yield from self.order.action.run(self)
        yield from self.wait(self.order.hold)


class Orders:
    def __init__(self, player: Player) -> None:
        self._player, self._stage = player, player.stage
        self.sessions: dict[int, Switches] = {}
        self.running: list[Running] = []
        self._waiting: list[Ordered] = []

    @property
    def switches(self) -> Switches:
        """As the sessions and their running actions leave them."""
        every, busy = self.sessions.values(), [one.order.action for one in self.running]
        return Switches(
            all(one.follow for one in every) and not any(action.NAME in HOLD_THE_PARTNER for action in busy),
            all(one.behaviours for one in every) and not any(action.part in BODY for action in busy),
            all(one.eye_colours for one in every),
            any(one.frames for one in every),
        )

    @property
    def due(self) -> float:
        return min(map(self._start_of, self._waiting), default=math.inf)

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    def switch(self, change: Switched) -> None:
        if change.switches:
            status = "switched" if change.session in self.sessions else "taken"
            self.sessions[change.session] = change.switches
        else:
            status = "lost" if change.was_lost else "given back"
            for running in [one for one in self.running if one.order.session == change.session]:
                self._end(running, "cancelled")
            for order in [one for one in self._waiting if one.session == change.session]:
                self._waiting.remove(order)
                self._tell(order, "cancelled", self._stage.t)
            self.sessions.pop(change.session, None)
        every = self.sessions.values()
        flags = (all(getattr(one, name) for one in every) for name in ("follow", "behaviours", "eye_colours"))
        self._stage.emit(ControlChanged(self._stage.t, status, *flags))

    def add(self, order: Ordered) -> None:
        if order.session is None or order.session in self.sessions:
            self._waiting.append(order)

    def advance(self, pauses: list[str]) -> None:
        for running in list(self.running):
            self._step(running, pauses)
        for order in [order for order in self._waiting if self._start_of(order) <= self._stage.t + 1e-6]:
            self._waiting.remove(order)
            for earlier in [
                one for one in self.running if order.action.part and one.order.action.part == order.action.part
            ]:
                self._end(earlier, "cancelled")
            if order.action.part in BODY:
                self._player.cancel(gently=False)
            self.running.append(running := Running(self._player, order))
            self._step(running, pauses)

    def _start_of(self, order: Ordered) -> float:
        """Early by as long as its part takes to begin."""
        return order.at - self._stage.delays.get(order.action.part or "", 0)

    def _step(self, running: Running, pauses: list[str]) -> None:
        status, cause, running.is_paused = None, None, bool(pauses)
        try:
            if pauses and running.order.action.NAME not in NEED_NO_ROBOT:
                raise Failed(f"Pepper is paused ({', '.join(pauses)}). See the staff page.")
            next(running.steps)
        except StopIteration:
            status = "finished"
        except Failed as error:
            status, cause = "failed", str(error)
        onset = running.first.started if running.first else None if cause else self._stage.t
        if not running.has_started and (onset is not None or status == "finished"):
            running.has_started = True
            self._tell(running.order, "started", self._stage.t if onset is None else onset)
        if status:
            self._end(running, status, cause)

    def _end(self, running: Running, status: str, cause: str | None = None) -> None:
        self._stage.release(running)
        self.running.remove(running)
        self._tell(running.order, status, self._stage.t, cause)

    def _tell(self, order: Ordered, status: str, t: float, cause: str | None = None) -> None:
        self._stage.emit(ActionProgressed(t, order.number, order.action.NAME, order.action.about, status, cause))
