"""A behaviour is something that Pepper says or does: a trigger and a list of steps.

behaviour_parser.py reads one from YAML, interaction/player.py plays it, and docs/behaviours.md has the format.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pepper_app.site.actions import Action

CONDITIONS = ("followed", "listening", "in_reach", "silent")


class Trigger(NamedTuple):
    """As `when` has it, such as `visitor: lingers`. An object's name is case-folded."""

    kind: str
    cue: str | float | tuple[str, ...]


@dataclass(frozen=True)
class Repeat:
    """Plays its steps for `each` object, or else for the next one in turn."""

    each: bool
    steps: "tuple[Step, ...]"


@dataclass(frozen=True)
class If:
    condition: str
    holds: bool
    steps: "tuple[Step, ...]"


Step = Action | Repeat | If


@dataclass(frozen=True)
class Behaviour:
    name: str
    trigger: Trigger
    variants: dict[str, tuple[Step, ...]]  # one is drawn for each visit. Plain `steps` are the only one, and unnamed
    priority: float
    cooldown: float
    once_per_visit: bool
    needs_product: bool
    uninterrupted: bool  # what a look sets off waits until it is over
    language: str  # of its trigger's words
    source: str = field(compare=False)  # its YAML, for recordings

    @property
    def actions(self) -> Iterator[Action]:
        return _actions(step for steps in self.variants.values() for step in steps)


def _actions(steps: Iterable[Step]) -> Iterator[Action]:
    for step in steps:
        yield from (step,) if isinstance(step, Action) else _actions(step.steps)
