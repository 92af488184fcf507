"""One product in the catalogue, and how the rows of its variants become products."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from pepper_app.catalogue.prices import price_range
from pepper_app.errors import UserError


@dataclass(frozen=True)
class Listing:
    """Most products are not on display, so a row is checked, and its markup removed, only once it is placed."""

    path: Path
    line: int
    name: str
    price: str
    old_price: str
    description: str
    image: str
    place: tuple[str, ...]  # x, y and z, as typed
    cells: dict[str, str]  # the whole row, by `field_name`, without its empty cells
    variant: str = ""
    family: str = ""  # which the variants of one product share
    parent: str = ""  # for a variant with a name of its own: one of its parent's `ids`
    ids: tuple[str, ...] = ()
    sku: str = ""
    in_stock: bool = True
    rival: int | None = None  # the line of a different row with the same name

    def ambiguity(self) -> UserError:
        return UserError(
            f"{self.path}, lines {self.line} and {self.rival}: two products are named '{self.name}'. Rename one."
        )


def with_variants(rows: list[Listing]) -> list[Listing]:
    """Lists each product that has variants, priced by their range, and each variant, with what it shares filled in."""
    by_id = {one: row for row in rows for one in row.ids}
    families: dict[str, list[Listing]] = defaultdict(list)
    for row in rows:
        head = by_id.get(row.parent, row)
        families[head.family or str(head.line)].append(row)
    return [listing for family in families.values() for listing in _family(family)]


def _family(rows: list[Listing]) -> list[Listing]:
    head = next((row for row in rows if row.name and not row.parent), rows[0])
    if not head.name:
        raise UserError(f"{head.path}, line {head.line}: a product has no name. Name it, or remove the row.")
    # A row with neither a name nor a variant only adds a picture.
    others = [row for row in rows if row is not head and (row.name or row.variant)]
    if not others:
        return [head]
    if head.variant:  # the first row is both the product and a variant of it
        others.insert(0, replace(head, place=("", "", "")))
        head = replace(head, price="", old_price="")
    variants = [_variant(row, head) for row in others]
    whole = replace(head, price=head.price or price_range([one.price for one in variants]))
    return [whole, *(one for one in variants if one.name != head.name or not (one.parent or one.variant))]


def _variant(row: Listing, head: Listing) -> Listing:
    name = row.name or head.name
    return replace(
        row,
        name=f"{name} - {row.variant}" if row.variant and name == head.name else name,
        price=row.price or head.price,
        description=row.description or head.description,
        image=row.image or head.image,
        cells=head.cells | row.cells,
    )
