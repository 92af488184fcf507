"""Amounts of money: reading them as shops write them, and writing them for the tablet and for the voice."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from functools import cache

from babel import numbers

from pepper_app.languages import ENGLISH, Language
from pepper_app.text import tidy

RANGE = " \N{EN DASH} "
NUMBER = r"[0-9](?:(?:[0-9.,']| (?=[0-9]{3}(?![0-9]))){0,24}[0-9])?"
GROUPED = re.compile(
    r"(?P<whole>\d{1,12}|[1-9]\d{0,2}(?P<mark>[ '.,])\d{3}(?:(?P=mark)\d{3})*)(?:(?P<point>[.,])(\d+))?"
)
EITHER_WAY = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")  # 1.204 is a thousand to some, and little more than 1 to others
DECIMAL_MARK = re.compile(r"\d([.,])(?:\d\d?|\d{4,})(?![\d.,])")
# Signs that Babel lacks, or has only for a shop's own language. Those with no code stand for several currencies.
SIGNS = {
    **dict.fromkeys(("euro", "euros", "Euro", "Euros", "EURO", "eur", "Eur"), "EUR"),
    **{"円": "JPY", "원": "KRW", "zł": "PLN", "Kč": "CZK", "₽": "RUB", "₺": "TRY", "Fr.": "CHF", "US$": "USD"},
    **dict.fromkeys(("kr", "kr.", "元"), ""),
}
BACKSLASH = {"cp932": "円", "cp949": "원"}  # Windows shows it as the currency's sign where it uses these
FOLLOWS_IN = {"円": "ja", "元": "zh", "원": "ko"}  # words, which follow the number where a sign would lead it
READ_ALOUD = ("EUR", "GBP")  # European voices read these signs better than their names: "seven euros fifty"
SPOKEN_RANGE = {
    "en": "{low} to {high}",
    "fr": "de {low} à {high}",
    "de": "{low} bis {high}",
    "es": "de {low} a {high}",
    "it": "da {low} a {high}",
    "nl": "{low} tot {high}",
    "ja": "{low}から{high}",
}


class UnsureError(Exception):
    """Why a price cannot be given: a sentence for staff."""


@dataclass(frozen=True)
class Money:
    amount: Decimal
    sign: str = ""  # as the shop writes it
    code: str = ""  # ISO 4217, if the sign leaves no doubt
    written: str = ""  # the shop's own spelling, if it is fit to show

    @property
    def currency(self) -> str:
        return self.code or self.sign

    def shown(self, language: Language) -> str:
        if FOLLOWS_IN.get(self.sign) == language.code[:2]:
            return f"{self._formatted('#,##0.00', language)}{self.sign}"
        sign = self.currency if self.sign in FOLLOWS_IN else self.sign
        pattern = language.locale.currency_formats["standard"].pattern if sign else "#,##0.00"
        return re.sub(r"(?<=[A-Za-z])(?=\d)", " ", self._formatted(pattern, language, sign))

    def spoken(self, language: Language) -> str:
        """No digits are grouped, since a voice may take the groups for separate numbers."""
        locale, number = language.locale, self._formatted("0.00", language)
        if self.code in READ_ALOUD and language.code in SPOKEN_RANGE.keys() - {"ja"}:
            return self._formatted(locale.currency_formats["standard"].pattern.replace("#,##", ""), language, self.code)
        count = int(self.amount) if self.amount % 1 == 0 else self.amount
        if self.code:
            word = numbers.get_currency_name(self.code, count, locale)
        else:
            word = _dollars(count, language) if "$" in self.sign else self.sign
        return tidy(numbers.get_currency_unit_pattern(self.code, count, locale).format(number, word))

    def _formatted(self, pattern: str, language: Language, sign: str = "") -> str:
        """Babel writes the sign for a code, and any other sign as it is."""
        decimals = 0 if self.amount % 1 == 0 else max(2, _decimals(self.code))
        pattern = pattern.replace(".00", "." + "0" * decimals if decimals else "")
        return tidy(numbers.format_currency(self.amount, sign, pattern, language.locale, currency_digits=False))


@dataclass(frozen=True)
class Price:
    """One amount, a range, or the shop's own words around amounts, as "$4 a pair"."""

    parts: tuple[Money | str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.parts)

    @property
    def money(self) -> Money | None:
        return self.parts[0] if len(self.parts) == 1 and isinstance(self.parts[0], Money) else None

    @property
    def lacks_currency(self) -> bool:
        return any(isinstance(part, Money) and not part.sign for part in self.parts)

    def shown(self, language: Language, as_written: bool) -> str:
        return "".join(
            part if isinstance(part, str) else (as_written and part.written) or part.shown(language)
            for part in self.parts
        )

    def spoken(self, language: Language) -> str:
        parts = [part if isinstance(part, str) else part.spoken(language) for part in self.parts]
        if parts[1:-1] == [RANGE] and language.code in SPOKEN_RANGE:
            return SPOKEN_RANGE[language.code].format(low=parts[0], high=parts[2])
        return tidy(re.sub(r"[\\^$]", " ", "".join(parts)))


class PriceReader:
    """Reads the prices of one list. `marks` are the decimal marks that they show, and `currency` is the site's."""

    def __init__(self, language: Language, currency: str, marks: Collection[str], code_page: str | None = None) -> None:
        self._language, self._marks, self._currency = language, marks, _narrow(currency)
        self._codes = _codes(language)
        if self._currency.upper() in numbers.list_currencies():
            self._currency = self._currency.upper()
        own = self._codes.get(self._currency, "")
        # A site that names its currency says which dollar, crown or yen a sign stands for.
        shared = {"$": "USD CAD AUD NZD SGD HKD TWD MXN CLP ARS COP", "kr": "DKK NOK SEK ISK", "¥": "JPY CNY"}
        self._codes = self._codes | {sign: own for sign, codes in shared.items() if own in codes.split()}
        self._backslash = "円" if own == "JPY" else BACKSLASH.get(code_page or language.code_page, "\\")
        known = sorted({*self._codes, self._currency} - {""}, key=len, reverse=True)
        sign = "|".join(map(re.escape, known))
        amount = rf"(?P<number>{NUMBER})(?:[.,][-\N{{EN DASH}}]+)?"
        self._money = re.compile(
            rf"(?:(?<![A-Za-z])(?P<before>{sign}) ?)?{amount}(?: ?(?P<after>{sign})(?![A-Za-z]|[0-9]))?"
        )

    def read(self, cell: str, currency: str = "") -> Price:
        """An amount with no sign is in `currency`, or else in the site's. Zero is what systems write for no price."""
        text = _narrow(cell).strip("=\"'").replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
        text = re.sub(r"(\d) ?€ ?(\d\d)$", r"\1,\2 €", text)
        text = re.sub(r"\\(?=\d)", lambda _: self._backslash, text)
        if not text:
            return Price()
        currency = _narrow(currency) or self._currency
        if match := self._money.fullmatch(text):
            money = self._amount(match, currency, "" if "\\" in cell else cell.strip("=\"'"))
            return Price((money,) if money.amount else ())
        ends = [self._money.fullmatch(end) for end in re.split(r" ?[-\N{EN DASH}~〜] ?", text)]
        if len(ends) == 2 and ends[0] and ends[1] and (sign := _sign(ends[0]) or _sign(ends[1]) or currency):
            low, high = (self._amount(end, sign, end[0]) for end in (ends[0], ends[1]))
            if 0 < low.amount < high.amount:
                return Price((low, RANGE, high))
        return self._phrase(text, cell)

    def _phrase(self, text: str, cell: str) -> Price:
        parts: list[Money | str] = []
        end = 0
        for match in filter(_sign, self._money.finditer(text[:200])):
            parts += [text[end : match.start()], self._amount(match, "", match[0])]
            end = match.end()
        is_reduction = re.search(r"%|\boff\b|引|^\(.*\)$|(?<![\w.,])[-\N{MINUS SIGN}]\W?\d", text, re.IGNORECASE)
        if not parts or is_reduction or len(text) > 200:
            raise UnsureError(f"'{cell[:60]}' is not an amount. Write one, such as 4.50.")
        return Price(tuple(filter(None, [*parts, text[end:]])))

    def _amount(self, match: re.Match[str], currency: str, written: str) -> Money:
        sign, number = _sign(match) or currency, match["number"]
        code, parts = self._codes.get(sign, ""), GROUPED.fullmatch(number)
        if not parts or (parts["mark"] and parts["mark"] == parts["point"]):
            raise UnsureError(f"'{match[0]}' is not an amount. Write one, such as 4.50.")
        point = parts["point"]
        if either := EITHER_WAY.fullmatch(number):
            point = self._decimal_mark(match, either[1], code)
        amount = numbers.parse_decimal(re.sub("[ ']", "", number), "de" if _is_comma(point, parts["mark"]) else "en")
        rounded = amount.quantize(Decimal(10) ** -_decimals(code), ROUND_HALF_UP) if amount < 10**12 else 0 * amount
        if abs(amount - rounded) >= Decimal("0.001"):  # less than that is a computer's rounding
            raise UnsureError(f"'{match[0]}' has more decimals than can be paid. Round it.")
        is_for_people = not either and amount == rounded and (_sign(match) or not sign) and sign != code
        return Money(rounded, sign, code, written if is_for_people or not sign else "")

    def _decimal_mark(self, match: re.Match[str], mark: str, code: str) -> str:
        """For a number such as 1,204: what the currency, the list's other prices or the language show it to be."""
        if mark == "," and _decimals(code) == 0:
            return "."
        if len(self._marks) == 1:
            return next(iter(self._marks))
        leads = self._language.locale.currency_formats["standard"].pattern.startswith("¤")
        if not self._marks and match["before" if leads else "after"]:  # it is written as this language would
            return numbers.get_decimal_symbol(self._language.locale)
        raise UnsureError(f"'{match[0]}' could be either of two amounts. Write it with two decimals, or with no mark.")


def decimal_marks(cells: Iterable[str]) -> frozenset[str]:
    return frozenset(found[1] for cell in cells if (found := DECIMAL_MARK.search(cell)))


def rough_amount(text: str) -> float:
    """The first number in a text, or NaN. It is good for telling rows apart, and never for a price."""
    if not (number := re.search(NUMBER, _narrow(text))):
        return float("nan")
    whole, fraction = re.fullmatch(r"(.*?)(?:[.,](\d{1,2}|\d{4,}))?", number[0]).groups("0")  # type: ignore[union-attr]
    return float(f"{''.join(filter(str.isdigit, whole))}.{fraction}")


def _is_comma(point: str | None, group_mark: str | None) -> bool:
    return point == "," if point else group_mark == "."


def _narrow(text: str) -> str:
    """The text in plain digits and spaces, without the marks that set its direction."""
    return re.sub("[\u200e\u200f]", "", unicodedata.normalize("NFKC", text))


def _sign(match: re.Match[str]) -> str:
    return match["before"] or match["after"] or ""


def _decimals(code: str) -> int:
    return numbers.get_currency_precision(code)


@cache
def _codes(language: Language) -> dict[str, str]:
    """Each sign's currency, where that language is spoken."""
    symbols = (pair for one in (ENGLISH, language) for pair in one.locale.currency_symbols.items())
    by_sign = {_narrow(sign): code for code, sign in symbols if code in _in_use() and sign}
    return {code: code for code in _in_use()} | SIGNS | by_sign | {"$": ""}


@cache
def _in_use() -> frozenset[str]:
    territories = ENGLISH.locale.territories
    since = date(2025, 1, 1), date.max  # not from today, which a robot with a flat clock battery does not know
    return frozenset(code for place in territories for code in numbers.get_territory_currencies(str(place), *since))


def _dollars(count: int | Decimal, language: Language) -> str:
    """The word that the names of two dollars share. In Spanish the sign is as likely a peso's, so it gets none."""
    if language.code == "es":
        return ""
    american, canadian = (numbers.get_currency_name(code, count, language.locale) for code in ("USD", "CAD"))
    return next((word for word in re.split(r"[\s-]", american) if word in canadian.split()), american)
