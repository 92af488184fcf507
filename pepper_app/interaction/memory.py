"""What Pepper remembers of a visit: each look that it answered, what it has said, and what it has played."""

from dataclasses import dataclass, field

from pepper_app.attention.belief import Belief
from pepper_app.attention.look import Look
from pepper_app.attention.person import Person
from pepper_app.interaction.events import Certainty, Event


@dataclass(eq=False)
class Topic:
    """One look, and all that is asked and answered about it. A product that was asked for by name has no look."""

    number: int
    visit: "Visit"
    began: float
    offered: tuple[str, ...]  # Pepper's choice, and then the others that may have been meant
    certainty: Certainty
    look: Look | None = None
    belief: Belief | None = None  # with the answers so far. None once the objects have changed
    first: str = ""  # Pepper's first choice
    refused: list[str] = field(default_factory=list)
    refusals: int = 0
    was_asked: bool = False
    is_a_group: bool = False
    was_enlarged_on: bool = False
    open_until: float = 0  # for a spoken answer or a shake of the head

    @property
    def product(self) -> str:
        return self.offered[0]


@dataclass
class Play:
    t: float
    behaviour: str
    variant: str
    product: str | None
    heard_out: bool = False


@dataclass(eq=False)
class Visit:
    person: Person | None  # None stands for whoever is there while Pepper knows of nobody
    topics: list[Topic] = field(default_factory=list)
    told: set[tuple[str, str | None]] = field(default_factory=set)  # each sentence, and the product that it was about
    played: set[tuple[str, str | None]] = field(default_factory=set)  # each behaviour, and its product
    compared: set[frozenset[str]] = field(default_factory=set)
    variants: dict[str, str] = field(default_factory=dict)
    plays: list[Play] = field(default_factory=list)  # those that presented a product, or have variants
    taps: int = 0
    was_invited: bool = False

    def has_heard_of(self, product: str) -> bool:
        return any(about == product for _, about in self.told)

    def forget(self, product: str) -> None:
        self.told = {(sentence, about) for sentence, about in self.told if about != product}


@dataclass(frozen=True)
class VisitEnded(Event):
    visit: Visit
    skus: dict[str, str]  # by product
