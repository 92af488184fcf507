"""Which column of a list means what: as staff have said, or as its heading leaves no doubt."""

from collections.abc import Mapping
from dataclasses import dataclass

from pepper_app.catalogue import headings
from pepper_app.catalogue.headings import known, plain
from pepper_app.text import name_key

UNUSED = "unused"  # the meaning that staff give to a column that Pepper is to leave alone
PRICING = ("price", "sale_price", "sale_starts", "sale_ends", "sale_period", "currency")
SINGLE = ("name", *PRICING, "old_price", "stock", "group", "x", "y", "z")  # a blank is not filled from a second column


@dataclass(frozen=True)
class Columns:
    """Columns are given by their numbers."""

    header: list[str]
    used: dict[str, list[int]]  # by meaning, the preferred one first
    guesses: dict[int, str]  # meanings that change nothing until staff confirm them
    rivals: list[int]  # not in use, but an amount there may be what customers really pay
    unexplained: list[int]  # not in use, and nobody has said that they can be left alone
    dismissed: list[int]  # those that staff have said are unused
    missing: dict[str, str]  # headings that staff gave a meaning, and that the list no longer has

    @property
    def maybe_prices(self) -> list[int]:
        """Where no column is known to hold the price, those that might."""
        return [
            n for n in self.unexplained if "price" not in self.used and headings.PRICE.search(plain(self.header[n]))
        ]

    def heading(self, meaning: str) -> str:
        return self.header[self.used[meaning][0]] if meaning in self.used else ""


def understand(header: list[str], choice: Mapping[str, str]) -> Columns:
    """`choice` gives meanings by heading. A meaning that it gives is not looked for under any other heading."""
    numbers = {name_key(heading): number for number, heading in reversed(list(enumerate(header)))}
    chosen = {numbers[key]: meaning for heading, meaning in choice.items() if (key := name_key(heading)) in numbers}
    missing = {one: meaning for one, meaning in choice.items() if name_key(one) not in numbers and meaning != UNUSED}
    free = {number: plain(heading) for number, heading in enumerate(header) if number not in chosen}
    sure = {number: meaning for number, meaning in _sure(header, free).items() if meaning not in choice.values()}
    used: dict[str, list[int]] = {}
    for number, meaning in sorted((chosen | sure).items(), key=lambda pair: _preference(header, pair[0])):
        if meaning != UNUSED and not (meaning in SINGLE and meaning in used):
            used.setdefault(meaning, []).append(number)
    if translated := [numbers for meaning, numbers in used.items() if meaning.startswith("name_")]:
        used.setdefault("name", min(translated)[:1])  # a product's name in the site must not follow the language
    in_use = {number for numbers in used.values() for number in numbers}
    idle = {number: name for number, name in free.items() if number not in in_use}
    price = known(header[used["price"][0]]) if "price" in used else None
    is_settled = "price" in choice.values() or bool(price and price.includes_tax)
    return Columns(
        header,
        used,
        _guesses(idle, used),
        [number for number, name in idle.items() if _is_rival(name, sure.get(number), is_settled)],
        [number for number, name in idle.items() if not headings.OTHER_DATE.search(name)],
        [number for number, meaning in chosen.items() if meaning == UNUSED],
        missing,
    )


def fit_as_header(cells: list[str], choice: Mapping[str, str]) -> int:
    """How much a row looks like the header. One with a name's heading beats any other, and then words beat numbers."""
    chosen = {name_key(heading): meaning for heading, meaning in choice.items()}
    cells = [cell for cell in cells if cell]
    meanings = {chosen.get(name_key(cell)) or ((found := known(cell)) and found.meaning) for cell in cells} - {None}
    has_name = any(meaning and meaning.partition("_")[0] == "name" for meaning in meanings)
    words = 0 if meanings else sum(not cell[0].isdigit() for cell in cells)
    return 1_000_000 * has_name + 1000 * len(meanings) + words


def _preference(header: list[str], number: int) -> tuple[int, int]:
    return found.rank if (found := known(header[number])) else 1000, number


def _sure(header: list[str], names: dict[int, str]) -> dict[int, str]:
    sure = {number: found.meaning for number in names if (found := known(header[number]))}
    if {"variant_price", "option1_value"} & set(map(plain, header)):  # it is Shopify's
        sure |= {number: "handle" for number, name in names.items() if name == "handle"}
    if "price" not in sure.values():
        prices = [number for number, heading in enumerate(header) if headings.PRICE.search(plain(heading))]
        for number, name in names.items():
            is_alone = prices == [number] and not {"sale_starts", "sale_ends", "sale_period"} & {*sure.values()}
            if name in headings.USUAL_PRICES or (is_alone and name in (*headings.LONE_PRICES, "sale_price")):
                sure[number] = "price"
    return sure


def _guesses(idle: dict[int, str], used: dict[str, list[int]]) -> dict[int, str]:
    guesses: dict[int, str] = {}
    for number, name in idle.items():
        meaning = headings.GUESSES.get(name)
        if headings.PRICE.search(name) and not headings.NOT_PAID.search(name):
            meaning = "sale_price" if headings.REDUCTION.search(name) else "price"
        if meaning and meaning not in used and meaning not in guesses.values():
            guesses[number] = meaning
    return guesses


def _is_rival(name: str, meaning: str | None, is_price_settled: bool) -> bool:
    with_tax = headings.PRICE.search(name) and headings.WITH_TAX.search(name) and not headings.NOT_PAID.search(name)
    is_reduction = headings.REDUCTION.search(name) and not headings.COUNT.search(name)
    return bool(is_reduction or ((meaning == "price" or with_tax) and not is_price_settled))
