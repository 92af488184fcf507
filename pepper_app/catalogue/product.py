"""What Pepper can say and show about one thing on display."""

from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

OWN_FIELDS = ("name", "price", "description")  # which every product has, whatever its catalogue calls them


@dataclass(frozen=True)
class Product:
    name: str
    price: str = ""  # as it is shown, or empty where Pepper is not sure of it
    description: str = ""
    image: Path | None = None
    old_price: str = ""  # during a sale
    cells: dict[str, str] = field(default_factory=dict, compare=False)  # its whole row, by `field_name`
    spoken_price: str = ""  # for the voice, and free of the signs that NAOqi would obey
    amount: Decimal | None = None  # the price, where it is one plain amount, and not a range or "2 for 5"
    currency: str = ""  # of the amount. Only amounts of the same currency can be compared
    sku: str = ""
    in_stock: bool = True  # unless the catalogue surely says otherwise
    group: str = ""  # what Pepper calls it together with its neighbours, such as "the jams"

    def text_of(self, field_name: str) -> str:
        return getattr(self, field_name) if field_name in OWN_FIELDS else self.cells.get(field_name, "")

    def as_json(self) -> dict[str, Any]:
        return {name: self.text_of(name) for name in OWN_FIELDS} | {"image": self.image and str(self.image)}
