"""What Pepper can say and show about one thing on display."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

OWN_FIELDS = ("name", "price", "description")  # which every product has, whatever its catalogue calls them


@dataclass(frozen=True)
class Product:
    name: str
    price: str = ""  # as the shop writes it
    description: str = ""
    image: Path | None = None
    old_price: str = ""  # during a sale
    cells: dict[str, str] = field(default_factory=dict, compare=False)  # its whole row, by `field_name`

    def text_of(self, field_name: str) -> str:
        return getattr(self, field_name) if field_name in OWN_FIELDS else self.cells.get(field_name, "")

    def as_json(self) -> dict[str, Any]:
        return {name: self.text_of(name) for name in OWN_FIELDS} | {"image": self.image and str(self.image)}
