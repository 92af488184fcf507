"""The best display for some products on a table or shelves: its site file, its advice, and its sheet to print."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from pepper_app.errors import UserError
from pepper_app.geometry import Array
from pepper_app.site.document import Document
from pepper_app.site.editor import CENTRE_ABOVE_BASE
from pepper_app.site.furniture import Furniture, Shelves, Table
from pepper_app.site.score import Score, score
from pepper_app.site.search import best_places
from pepper_app.templates import templates_in

MOST_PRODUCTS = 200
POOR, GOOD = 0.85, 0.9  # a display that scores under the first is offered as many products as reach the second
MOST_TO_OFFER = 16

_TEMPLATES = templates_in(Path(__file__).parent)
_TEMPLATES.filters |= {"cm": lambda metres: round(100 * metres)}


@dataclass(frozen=True)
class Arrangement:
    """The products stand in the order of their `names`, from the visitors' left to their right."""

    furniture: Furniture
    names: Sequence[str]

    def __post_init__(self) -> None:
        if not 0 < len(self.names) <= MOST_PRODUCTS:
            raise UserError(f"Give from 1 to {MOST_PRODUCTS} products.")
        if not all(self.names):
            raise UserError("A product has no name. Give it one, or leave it out.")
        name, times = Counter(name.casefold() for name in self.names).most_common(1)[0]
        if times > 1:
            raise UserError(f"Two products are named '{name}'. Rename one.")

    @property
    def positions(self) -> Array:
        return best_places(self.furniture, len(self.names))

    @property
    def centres(self) -> dict[str, list[float]]:
        return dict(zip(self.names, self.positions.tolist(), strict=True))

    @property
    def table_height(self) -> float | None:
        return self.furniture.height if isinstance(self.furniture, Table) else None

    @property
    def score(self) -> Score:
        return score(self.positions, self.furniture.mark)

    @cached_property
    def advice(self) -> list[str]:
        heights = self.furniture.out_of_reach if isinstance(self.furniture, Shelves) else []
        unused = [f"Pepper's neck cannot reach the shelf at {100 * z:.0f} cm, so that stays empty." for z in heights]
        return [*self._fewer(), *unused]

    @property
    def standing(self) -> list[str]:
        """Where Pepper and the visitors are to be."""
        furniture = self.furniture
        if isinstance(furniture, Table):
            return [
                f"Park Pepper behind the middle of the table, facing it, with its own middle {100 * furniture.gap:.0f} "
                "cm from the edge.",
                f"Visitors stand opposite, {100 * furniture.VISITOR_GAP:.0f} cm from the table. They cannot reach the "
                "tablet from there.",
            ]
        return [
            f"Park Pepper beside the shelves, facing as they do, with its own middle {100 * furniture.GAP:.0f} cm from "
            f"their end and {100 * furniture.FRONT:.0f} cm behind their front edge.",
            f"Visitors stand {100 * furniture.mark[0]:.0f} cm in front of Pepper's middle, within reach of the tablet.",
        ]

    def as_json(self) -> dict[str, Any]:
        table = {"table": {"height": self.table_height}} if self.table_height else {}
        return table | {
            "visitor": list(self.furniture.mark),
            "objects": [{"name": name, "position": centre} for name, centre in self.centres.items()],
            "expected": self.score.as_json(self.names),
            "standing": self.standing,
            "advice": self.advice,
        }

    def site_file(self, catalogue: str | None = None) -> str:
        document = Document(b"visitor: []")
        document.set("visitor", list(self.furniture.mark))
        document.set("table", self.table_height and {"height": self.table_height})
        document.set("catalogue", catalogue)
        for name, centre in self.centres.items():
            document.set_object(name, centre, None)
        notes = [f"Pepper should read {self.score.right:.0%} of first looks rightly.", *self.advice, *self.standing]
        return "".join(f"# {note}\n" for note in notes) + document.content().decode()

    def drawing(self) -> str:
        """HTML: the furniture as visitors see it, and each product's measurements."""
        return self._fill_in("arrangement.html")

    def sheet(self) -> str:
        """A whole page, which needs no other file."""
        return self._fill_in("sheet.html")

    def _fill_in(self, template: str) -> str:
        bases = (self.positions - [0, 0, CENTRE_ABOVE_BASE]).tolist()
        products = list(zip(self.names, bases, self.score.chances.tolist(), strict=True))
        return _TEMPLATES.get_template(template).render(plan=self, furniture=self.furniture, products=products)

    def _fewer(self) -> Iterator[str]:
        def right(count: int) -> float:
            return float(score(best_places(self.furniture, count), self.furniture.mark).chances.mean())

        if right(count := len(self.names)) < POOR:
            counts = range(1, min(count, MOST_TO_OFFER + 1))
            if fewer := bisect_left(counts, True, key=lambda some: right(some) < GOOD):
                share = right(fewer)
                yield (
                    f"Fewer products would serve better: with {fewer} instead of {count}, Pepper should read "
                    f"{share:.0%} of first looks rightly."
                )
