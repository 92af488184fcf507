"""One row of a list, read by the meanings of its columns."""

import re
from dataclasses import dataclass

from pepper_app.catalogue.columns import Columns
from pepper_app.catalogue.dates import LOOKS_LIKE_A_DATE, split_period
from pepper_app.catalogue.headings import currency_in, plain
from pepper_app.catalogue.money import rough_amount

# As Excel and pandas write one, in any language: #N/A, #DIV/0!, #NOM?, #¡VALOR!, #NV, NaN.
FAILED_FORMULA = re.compile(r"#(?:N/?[ADV]|[¡¿]?[A-ZÜ/0]+[!?])|NaN|nan")
AN_AMOUNT = re.compile(r"\D{0,5}\d[\d.,' ]*\D{0,5}")
SOLD_OUT = re.compile(
    r"0+(?:_0+)?|no|non|nein|nee|false|out_?of_?stock|sold_out|epuise|(?:en_)?rupture(?:_de_stock)?|ausverkauft"
    r"|agotado|なし|在庫なし|在庫切れ|売り?切れ?|品切れ?"
)


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: list[str]
    columns: Columns
    is_shifted: bool = False  # a stray separator has moved its values into the wrong columns

    def cell(self, number: int) -> str:
        return self.cells[number] if number < len(self.cells) else ""

    def all(self, meaning: str) -> list[str]:
        return [cell for number in self.columns.used.get(meaning, ()) if (cell := self.cell(number))]

    def get(self, meaning: str) -> str:
        for number in self.columns.used.get(meaning, ()):
            if cell := self.cell(number):
                return cell
        return ""

    def currency(self, meaning: str) -> str:
        return self.get("currency").upper() or currency_in(self.columns.heading(meaning))

    @property
    def place(self) -> tuple[str, ...]:
        return self.get("x"), self.get("y"), self.get("z")

    @property
    def label(self) -> str:
        """What tells it from the product's other variants."""
        return " / ".join(self.all("variant"))

    @property
    def is_sold_out(self) -> bool:
        return bool(SOLD_OUT.fullmatch(plain(self.get("stock"))))

    @property
    def has_sale(self) -> bool:
        return bool(self.get("sale_price").strip("0.,- "))

    @property
    def sale_dates(self) -> tuple[str, str]:
        starts, ends = split_period(self.get("sale_period"))
        return self.get("sale_starts") or starts, self.get("sale_ends") or ends

    def casts_doubt(self, number: int) -> bool:
        """Whether a column of unknown meaning may change this row's price: by another amount, or by dating its sale."""
        cell, used = self.cell(number), self.columns.used
        if not cell:
            return False
        if LOOKS_LIKE_A_DATE.search(cell[:40]) and len(cell) < 60:
            has_both_dates = "sale_period" in used or {"sale_starts", "sale_ends"} <= used.keys()
            return self.has_sale and not has_both_dates and not cell.startswith("0000")
        is_amount = number in self.columns.rivals and AN_AMOUNT.fullmatch(cell[:40])
        return bool(is_amount) and rough_amount(cell) not in (0, rough_amount(self.get("price")))
