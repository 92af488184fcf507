"""Prices stay as the shop writes them. They are read as numbers only to compare them, or to add a currency."""

import math
import re

from pepper_app.languages import Language

NUMBER = re.compile(r"\d(?:[\d., ']{0,20}\d)?")
BARE = re.compile(
    r"""\d+(?:[.,](?:\d\d?|\d\d00+))?              # 1.234 may or may not be a thousand, so it is left alone
    | \d{1,3}(?:[ ']\d{3})+(?:[.,]\d\d?)?           # 1 234 and 1'234.50
    | \d{1,3}(?:(?:,\d{3})+\.|(?:\.\d{3})+,)\d\d?   # 1,234.50 and 1.234,50""",
    re.VERBOSE,
)
RANGE = " \N{EN DASH} "


def amount(price: str) -> float:
    """The first number in a price, or NaN. A mark before exactly three digits is taken to part thousands."""
    if not (number := NUMBER.search(price)):
        return math.nan
    whole, fraction = re.fullmatch(r"(.*?)(?:[.,](\d{1,2}|\d{4,}))?", number[0]).groups("0")  # type: ignore[union-attr]
    return float(f"{''.join(filter(str.isdigit, whole))}.{fraction}")


def price_range(prices: list[str]) -> str:
    known = sorted((price for price in prices if amount(price) >= 0), key=amount)
    return RANGE.join(dict.fromkeys(known[:1] + known[-1:]))


def with_currency(price: str, currency: str | None, language: Language) -> str:
    """Writes a bare number, as web shops export it, in the way of the language: 7.5 is €7.50 or 7,50 €."""
    if RANGE in price:
        return RANGE.join(with_currency(part, currency, language) for part in price.split(RANGE))
    if not (currency and BARE.fullmatch(price)):
        return price
    number = f"{amount(price):.2f}".removesuffix(".00").replace(".", language.decimal_mark)
    if language.decimal_mark == ",":
        return f"{number} {currency}"
    return f"{currency} {number}" if currency.isalpha() else f"{currency}{number}"
