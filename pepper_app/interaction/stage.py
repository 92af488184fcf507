"""The one engine for actions. Behaviours and scripts hold parts of the robot, and the holds become commands."""

import math
from collections.abc import Callable, Generator
from dataclasses import dataclass
from itertools import count

from pepper_app import commands
from pepper_app.attention.machine import GLANCING, Attention
from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.commands import Command, Finished, Place, Screen, Speech, Started, Wish
from pepper_app.interaction.events import Event, MarkerAdded, Onset, Said
from pepper_app.site.actions import Steps, Target
from pepper_app.site.wording import Text
from pepper_app.states import State

# How long each part that reports back may take. The voice's and NAOqi's own calls have timeouts.
TAKES = {"head": 4 * THRESHOLDS.move_timeout, "arm": THRESHOLDS.move_timeout, "voice": math.inf, "installed": math.inf}
STUCK = {
    "head": "Pepper's head did not get there. Check that nothing holds it.",
    "arm": "Pepper's arm did not get there. It stops when someone is close, so stand back.",
}


class Failed(Exception):
    """An action could not be done. The message says why."""


@dataclass(eq=False)
class Hold:
    wish: Wish
    owner: "Performance | None"  # None while a sentence is finished for a behaviour that has ended
    number: int
    asked: float
    started: float | None = None
    is_done: bool = False
    failure: str | None = None


class Stage:
    def __init__(self, attention: Attention) -> None:
        self.attention, self.t, self.numbers = attention, 0.0, count(1)
        self.outputs: list[Command | Event] = []
        self.delays: dict[str, float] = {"voice": 0.2}  # from a command to its onset, as last measured
        self.listens_until = 0.0  # somebody is speaking
        self._holds: list[Hold] = []
        self._sent: dict[str, Command] = {}
        self._glance: Hold | None = None
        self._turn: tuple[int, str | None] | None = None  # the latest move of the head that has an onset

    def emit(self, output: Command | Event) -> None:
        self.outputs.append(output)

    def holding(self, part: str) -> Hold | None:
        """A script's hold comes before a behaviour's."""
        holds = [hold for hold in self._holds if part == hold.wish.PART]
        return max(holds, key=lambda hold: bool(hold.owner and hold.owner.IS_A_SCRIPT), default=None)

    @property
    def speech(self) -> Hold | None:
        return self.holding("voice")

    def take(self, owner: "Performance", wish: Wish) -> Hold:
        hold = Hold(wish, owner, next(self.numbers), self.t)
        self._drop(lambda other: other.wish.PART == wish.PART and other.owner in (owner, None))
        if isinstance(wish, commands.Message):
            self.emit(Command(wish.PART, hold.number, wish))
        elif isinstance(wish, commands.Marker):
            self.emit(MarkerAdded(self.t, wish.label))
        else:
            self._holds.append(hold)
        if wish.PART not in TAKES:
            hold.started, hold.is_done = self.t, True
        return hold

    def release(self, owner: "Performance | None", gently: bool = False) -> None:
        """`gently` lets a sentence finish."""
        if gently and (speech := self.speech) and speech.owner is owner:
            speech.owner = None
        self._drop(lambda hold: hold.owner is owner)

    def on_report(self, report: Started | Finished) -> None:
        hold = next((hold for hold in self._holds if hold.number == report.number), None)
        if isinstance(report, Finished):
            if hold:
                hold.is_done, hold.failure = True, report.failure
                self._drop(lambda other: other is hold and isinstance(hold.wish, Speech))
            return
        if self._turn and self._turn[0] == report.number:
            self.emit(Onset(report.t, "head", self._turn[1], False))
        elif hold and hold.wish.PART in ("voice", "arm"):
            self.emit(Onset(report.t, hold.wish.PART, getattr(hold.wish, "text", None), report.estimated))
        if hold:
            hold.started = report.t
            if not report.estimated:
                self.delays[hold.wish.PART] = report.t - hold.asked

    def steer_the_head(self) -> None:
        """Passes a new hold of the head on to the state machine, and finishes it once the head is there."""
        hold, attention = self.holding("head"), self.attention
        if hold is not self._glance:
            self._glance = hold
            attention.glance(self.t, hold.wish if hold and isinstance(hold.wish, commands.Glance) else None)
            if hold and isinstance(hold.wish, commands.Glance):
                self._turn = hold.number, hold.wish.name
        if hold and isinstance(hold.wish, commands.FaceTheVisitor):
            hold.is_done = attention.state in (State.MUTUAL_GAZE, State.IDLE)
        elif hold and not hold.is_done and attention.state is not State.FOLLOWING_GAZE:
            hold.is_done, hold.failure = True, None if attention.state in GLANCING else STUCK["head"]

    def note_a_turn(self, about: str | None) -> None:
        """For a glance that no action asked for, or for turning back. Small moves that follow a face have no onset."""
        self._turn = next(self.numbers), about

    def command_the_parts(self, turn: commands.Turn, colour: commands.Colour) -> None:
        self.command(Command("head", self._turn[0] if self._turn else 0, turn))
        self.command(Command("eyes", 0, colour))
        for part in ("voice", "arm", "installed"):
            hold = self.holding(part)
            self.command(Command(part, hold.number, hold.wish) if hold else Command(part, 0, None))

    def command(self, command: Command) -> None:
        if command != self._sent.get(command.part):
            self._sent[command.part] = command
            self.emit(command)

    def _drop(self, is_over: Callable[[Hold], bool]) -> None:
        for hold in [hold for hold in self._holds if is_over(hold)]:
            self._holds.remove(hold)
            if isinstance(hold.wish, Speech) and hold.started is not None:
                self.emit(Said(hold.started, hold.wish.text, hold.is_done and not hold.failure))


class Performance:
    """One behaviour, or one order from a script, while it plays. A script's words are taken as they are."""

    IS_A_SCRIPT = True

    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.first: Hold | None = None

    def do(self, wish: Wish) -> Steps:
        hold = self.stage.take(self, wish)
        self.first = self.first or hold
        if not (yield from self.until(lambda: hold.is_done, TAKES.get(wish.PART, 0))) or hold.failure:
            raise Failed(hold.failure or STUCK[wish.PART])

    def until(self, condition: Callable[[], object], seconds: float) -> Generator[None, None, bool]:
        """Returns whether that came about in time."""
        deadline = self.stage.t + seconds
        while not condition():
            if self.stage.t >= deadline - 1e-6:
                return False
            yield
        return True

    def wait(self, seconds: float) -> Steps:
        yield from self.until(lambda: False, seconds)

    def speak(self, text: Text, only_news: bool = False) -> Steps:
        return self.do(Speech(text.template, text.language))

    def written(self, text: Text) -> str:
        return text.template

    def find(self, target: Target) -> tuple[str, Place] | None:
        if target.name and target.place:
            return target.name, target.place
        thing = self.stage.attention.site.find(target.name or "")
        return (thing.name, thing.position) if thing else None

    def card(self, target: Target, asking: bool) -> Screen:
        return Screen(target.name)
