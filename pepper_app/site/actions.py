"""Everything that Pepper can be told to do: by a behaviour's step, by a script or on the Lab tab.

A new action is one class here. Its `NAME` is its key in a behaviour and in the API, `read` takes its arguments from
either, and `run` plays it. interaction/stage.py is the engine.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Protocol, Self

from pepper_app import commands
from pepper_app.commands import Place, Wish
from pepper_app.site.wording import FIELD, Text

Steps = Iterator[None]  # it yields whenever it has to wait
COLOURS = {
    "white": 0xFFFFFF,
    "red": 0xFF0000,
    "green": 0x00FF00,
    "blue": 0x0000FF,
    "yellow": 0xFFFF00,
    "magenta": 0xFF00FF,
    "cyan": 0x00FFFF,
}
ACTIONS: dict[str, type["Action"]] = {}


@dataclass(frozen=True)
class Target:
    name: str | None = None  # an object's; None for the behaviour's product
    place: Place | None = None  # for a place that is no object


class Arguments(Protocol):
    """A script names each argument. A behaviour's step has one value, which is the first that `read` asks for."""

    def is_word(self, word: str) -> bool: ...
    def text(self, name: str) -> str: ...
    def words(self, name: str) -> Text: ...
    def target(self) -> Target: ...
    def colour(self) -> int: ...
    def seconds(self, most: float) -> float: ...
    def option(self, name: str, lowest: float, highest: float) -> float | None: ...
    def flag(self, name: str) -> bool: ...


class Performance(Protocol):
    """What an action is played in. A part keeps to its last wish until that is over."""

    def do(self, wish: Wish) -> Steps: ...
    def wait(self, seconds: float) -> Steps: ...
    def speak(self, text: Text, only_news: bool = False) -> Steps: ...
    def written(self, text: Text) -> str: ...
    def find(self, target: Target) -> tuple[str, Place] | None: ...
    def card(self, target: Target, asking: bool) -> commands.Screen: ...


@dataclass(frozen=True)
class Action:
    NAME: ClassVar[str]
    PART: ClassVar[str | None] = None  # a script's action replaces its earlier one of this part
    HOLD: ClassVar[tuple[float, float]] = (0, 0)  # how long a script's action is then held: by default, and at most

    def __init_subclass__(cls) -> None:
        ACTIONS[cls.NAME] = cls

    @classmethod
    def read(cls, given: Arguments) -> Self:
        raise NotImplementedError

    def run(self, performance: Performance) -> Steps:
        raise NotImplementedError

    @property
    def part(self) -> str | None:
        return self.PART

    @property
    def about(self) -> str | None:
        """Its first argument, as events give it."""
        first = next(iter(vars(self).values()), None)
        return first.template if isinstance(first, Text) else first.name if isinstance(first, Target) else first

    @property
    def needs_a_product(self) -> bool:
        return any(
            one == Target() or (isinstance(one, Text) and FIELD.search(one.template)) for one in vars(self).values()
        )


@dataclass(frozen=True)
class Say(Action):
    NAME, PART = "say", "voice"

    text: Text

    @classmethod
    def read(cls, given: Arguments) -> Self:
        return cls(given.words("text"))

    def run(self, performance: Performance) -> Steps:
        return performance.speak(self.text)


@dataclass(frozen=True)
class Tell(Say):
    """Says only the sentences that this visitor has not heard yet."""

    NAME = "tell"

    def run(self, performance: Performance) -> Steps:
        return performance.speak(self.text, only_news=True)


@dataclass(frozen=True)
class Look(Action):
    NAME, PART, HOLD = "look", "head", (2, 6)

    target: Target | None  # None for the visitor
    watching: bool = False
    speed: float | None = None

    @classmethod
    def read(cls, given: Arguments) -> Self:
        target = None if given.is_word("visitor") else given.target()
        return cls(target, given.flag("watching"), given.option("speed", 0.02, 0.5))

    def run(self, performance: Performance) -> Steps:
        if self.target is None:
            yield from performance.do(commands.FaceTheVisitor())
        elif found := performance.find(self.target):
            yield from performance.do(commands.Glance(*found, self.watching, self.speed))


@dataclass(frozen=True)
class Point(Action):
    NAME, PART, HOLD = "point", "arm", (2, 30)

    target: Target

    @classmethod
    def read(cls, given: Arguments) -> Self:
        return cls(given.target())

    def run(self, performance: Performance) -> Steps:
        if found := performance.find(self.target):
            yield from performance.do(commands.Reach(found[1]))


@dataclass(frozen=True)
class Light(Action):
    NAME, PART, HOLD = "light", "eyes", (math.inf, math.inf)

    colour: str

    @classmethod
    def read(cls, given: Arguments) -> Self:
        return cls(f"#{given.colour():06x}")

    def run(self, performance: Performance) -> Steps:
        return performance.do(commands.Colour(int(self.colour[1:], 16)))


@dataclass(frozen=True)
class Show(Action):
    NAME, PART, HOLD = "show", "tablet", (math.inf, math.inf)

    what: Target | Text
    asking: bool = False  # the product is shown among the others that may have been meant

    @classmethod
    def read(cls, given: Arguments) -> Self:
        if given.is_word("both") or given.is_word("choices"):
            return cls(Target(), asking=True)
        return cls(given.target() if given.is_word("product") else given.words("text"))

    def run(self, performance: Performance) -> Steps:
        if isinstance(self.what, Text):
            return performance.do(commands.Screen(message=performance.written(self.what)))
        return performance.do(performance.card(self.what, self.asking))


@dataclass(frozen=True)
class Wait(Action):
    NAME = "wait"

    seconds: float

    @classmethod
    def read(cls, given: Arguments) -> Self:
        return cls(given.seconds(600))

    def run(self, performance: Performance) -> Steps:
        return performance.wait(self.seconds)


@dataclass(frozen=True)
class Run(Action):
    """Runs a NAOqi behaviour that is installed on the robot."""

    NAME, PART = "run", "installed"

    name: str

    @classmethod
    def read(cls, given: Arguments) -> Self:
        return cls(given.text("name"))

    def run(self, performance: Performance) -> Steps:
        return performance.do(commands.Installed(self.name))


@dataclass(frozen=True)
class Raise(Action):
    """Raises an ALMemory event, with the product's name as its value."""

    NAME = "raise"

    key: str

    @classmethod
    def read(cls, given: Arguments) -> Self:
        return cls(given.text("key"))

    def run(self, performance: Performance) -> Steps:
        found = performance.find(Target())
        return performance.do(commands.Message(self.key, found[0] if found else ""))


@dataclass(frozen=True)
class Mark(Action):
    NAME = "mark"

    label: str

    @classmethod
    def read(cls, given: Arguments) -> Self:
        return cls(given.text("label"))

    def run(self, performance: Performance) -> Steps:
        return performance.do(commands.Marker(self.label))
