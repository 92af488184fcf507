"""A behaviour is something that Pepper says or does: a trigger and a list of steps.

behaviour_parser.py reads one from YAML, shop/player.py plays it, and docs/behaviours.md has the format.
"""

import re
from dataclasses import dataclass

from pepper_app.catalogue.product import Product
from pepper_app.states import State
from pepper_app.text import field_name

FIELD = re.compile(r"\{([^{}]*)\}")
RUNNER_UP_FIELDS = {"runner_up": "name", "runner_up_price": "price"}


@dataclass(frozen=True)
class Text:
    """Words that may hold a product's fields, as {price}. `language` is the site's if the behaviour has it."""

    template: str
    language: str

    def about(self, product: Product | None, runner_up: Product | None = None) -> str:
        """Fills the fields in one pass, so that braces in a product's own text stay as they are."""

        def text_of(name: str) -> str:
            if name in RUNNER_UP_FIELDS:
                return runner_up.text_of(RUNNER_UP_FIELDS[name]) if runner_up else ""
            return product.text_of(name) if product else ""

        return FIELD.sub(lambda field: text_of(field_name(field[1])), self.template)


@dataclass(frozen=True)
class OnState:
    state: State


@dataclass(frozen=True)
class OnObject:
    name: str | None  # case-folded; None for any object


@dataclass(frozen=True)
class OnUnsure:
    stage: str  # "question", or "guess" once that has left doubt


@dataclass(frozen=True)
class OnLinger:
    pass


@dataclass(frozen=True)
class OnTap:
    label: str  # of its tile on the tablet


@dataclass(frozen=True)
class OnIdle:
    seconds: float


@dataclass(frozen=True)
class OnEvent:
    key: str  # in ALMemory


Trigger = OnState | OnObject | OnUnsure | OnLinger | OnTap | OnIdle | OnEvent


@dataclass(frozen=True)
class Say:
    text: Text


@dataclass(frozen=True)
class Show:
    text: Text | None  # None for the product's card


@dataclass(frozen=True)
class ShowBoth:
    """The product and its runner-up, for the visitor to choose between."""


@dataclass(frozen=True)
class Look:
    name: str | None  # an object's; None for the product


@dataclass(frozen=True)
class LookAtVisitor:
    pass


@dataclass(frozen=True)
class Point:
    name: str | None  # an object's; None for the product


@dataclass(frozen=True)
class LightEyes:
    colour: int


@dataclass(frozen=True)
class Wait:
    seconds: float


@dataclass(frozen=True)
class RunInstalled:
    name: str  # of a NAOqi behaviour


@dataclass(frozen=True)
class RaiseEvent:
    key: str  # in ALMemory


@dataclass(frozen=True)
class ForEachObject:
    steps: "tuple[Step, ...]"


@dataclass(frozen=True)
class ForNextObject:
    steps: "tuple[Step, ...]"


@dataclass(frozen=True)
class IfFollowed:
    followed: bool  # the steps run if the visitor did, or did not, follow Pepper's lead to the product
    steps: "tuple[Step, ...]"


Action = Say | Show | ShowBoth | Look | LookAtVisitor | Point | LightEyes | Wait | RunInstalled | RaiseEvent
Step = Action | ForEachObject | ForNextObject | IfFollowed


@dataclass(frozen=True)
class Behaviour:
    name: str
    trigger: Trigger
    steps: tuple[Step, ...]
    priority: float
    cooldown: float
    once_per_visit: bool
    needs_product: bool
    uninterrupted: bool = False  # what a look sets off waits until it is over
