"""One product in the catalogue, and how rows that share a name or a parent become a product and its variants."""

from collections import defaultdict
from dataclasses import dataclass, replace

from pepper_app.catalogue.row import FAILED_FORMULA, Row
from pepper_app.text import field_name, name_key, plain_name

NOWHERE = ("", "", "")


@dataclass(frozen=True, slots=True)
class Listing:
    """Most products are not on display, so a row is read, and its markup removed, only once it is placed."""

    name: str
    rows: tuple[Row, ...]  # its own, and then any that it takes what it lacks from
    priced: list[Row]  # those that say what it costs: several, if it has variants
    place: tuple[str, ...]  # x, y and z, as typed
    label: str = ""  # for a variant that is named after its product
    rival: int | None = None  # the line of a row with the same name, which gives it another place

    @property
    def line(self) -> int:
        return self.rows[0].line

    @property
    def image(self) -> str:
        return self.get("image")

    @property
    def in_stock(self) -> bool:
        return not all(row.is_sold_out for row in self.priced)

    @property
    def cells(self) -> dict[str, str]:
        """All that is known of it, by `field_name`."""
        pairs = (pair for row in self.rows[::-1] for pair in zip(row.columns.header, row.cells, strict=False))
        return {field_name(heading): cell for heading, cell in pairs if cell}

    def get(self, meaning: str) -> str:
        return next((cell for row in self.rows for cell in row.all(meaning) if not FAILED_FORMULA.fullmatch(cell)), "")

    def name_in(self, tag: str) -> str:
        if self.label and (name := self.get(f"name_{tag}")):
            return f"{plain_name(name)} - {self.label}"
        name = self.rows[0].get(f"name_{tag}")
        return plain_name(name) if name and not FAILED_FORMULA.fullmatch(name) else self.name


def listings_of(rows: list[Row]) -> tuple[dict[str, Listing], list[Row]]:
    """The products and their variants, by `name_key`, and the rows that belong to none."""
    names = {row.line: plain_name(row.get("name")) for row in rows}
    by_id = {one: row for row in rows for one in (*row.all("sku"), *(f"id:{number}" for number in row.all("id")))}
    by_handle = {handle: row for row in rows[::-1] if names[row.line] and (handle := row.get("handle"))}
    families: dict[str, list[Row]] = defaultdict(list)
    nameless, above = [], ""
    for row in rows:
        name, parent, first = names[row.line], by_id.get(row.get("parent")), by_handle.get(row.get("handle"))
        if first and not (name and (first.get("price") or first.label)):
            parent = parent or first
        family = (parent and names[parent.line]) or name or (above if row.label and not row.get("handle") else "")
        if not family:
            nameless.append(row)
        elif name or row.label or row.get("price"):  # any other only adds a picture
            families[family].append(row)
        above = family
    by_key: dict[str, tuple[str, list[Row]]] = {}
    for name, members in families.items():
        by_key.setdefault(name_key(name), (name, []))[1].extend(members)
    listings: dict[str, Listing] = {}
    for name, members in by_key.values():
        for listing in _family(name, members, names):
            first_of_name = listings.setdefault(key := name_key(listing.name), listing)
            if first_of_name is not listing:
                listings[key] = _joined(first_of_name, listing)
    return listings, nameless


def _family(name: str, rows: list[Row], names: dict[int, str]) -> list[Listing]:
    if len(rows) == 1:
        return [Listing(name, (rows[0],), rows, rows[0].place)]
    key = name_key(name)
    own_names = {row.line: names[row.line] for row in rows if name_key(names[row.line]) not in ("", key)}
    variants = [row for row in rows if row.line in own_names or row.label]
    plain = [row for row in rows if row.line not in own_names and not row.label]
    head = (plain or rows)[0]
    whole = Listing(name, (_shared(plain, False) if plain else _shared(rows, True),), [], head.place)
    for row in plain[1:]:
        whole = _joined(whole, Listing(name, (row,), [], row.place))
    listings = [whole]
    for row in variants:
        label = "" if row.line in own_names else row.label
        # A variant with no price costs what its product does, and never what another variant does.
        priced = head if plain and head.get("price") and not (row.get("price") or row.has_sale) else row
        place = NOWHERE if row is head else row.place
        listings.append(Listing(own_names.get(row.line, f"{name} - {label}"), (row, head), [priced], place, label))
    whole.priced.extend([row for row in rows if row.get("price") or row.has_sale or row.is_shifted] or rows)
    return listings


def _shared(rows: list[Row], is_one_product: bool) -> Row:
    """A row for them all, without the values that they disagree on. The first picture will do for any of them."""
    first = rows[0]
    meanings = ("image", "name", "description", "summary") if is_one_product else ("image", "name")
    any_will_do = {n for key, numbers in first.columns.used.items() if key.startswith(meanings) for n in numbers}
    values: dict[int, str] = {}
    for row in rows:
        for number, cell in enumerate(row.cells):
            if cell and values.setdefault(number, cell) != cell and number not in any_will_do:
                values[number] = ""
    return replace(first, cells=[values.get(number, "") for number in range(max(values, default=0) + 1)])


def _joined(first: Listing, other: Listing) -> Listing:
    first.priced.extend(other.priced)
    if not any(other.place) or other.place == first.place:
        return first
    return replace(first, rival=other.line) if any(first.place) else replace(first, place=other.place)
