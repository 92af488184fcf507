"""The dates of sales, however a list spells them, and the clock that they are held against."""

import re
import time
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache, lru_cache

from babel import Locale

TIME_WAS_SET = datetime(2025, 1, 1, tzinfo=UTC)  # a clock that says less has lost the time
ORDERS = ("dmy", "mdy", "ymd")
MONTHS_IN = ("en", "fr", "de", "es", "it", "nl")
TIME = re.compile(r"(?:t|\b)(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?([ap]m)? ?(z|utc|[+-]\d\d(?::?\d\d)?)?$")
LOOKS_LIKE_A_DATE = re.compile(
    r"\d[-/.年] ?\d\d?[-/.月] ?\d|\d[ .-]+[^\W\d]{3,10}[ .,-]+\d\d|^[^\W\d]{3,9}\.? \d\d?, \d"
)


class Clock:
    """Says whether a moment has come, and remembers each answer, to notice when one no longer holds."""

    def __init__(self) -> None:
        self._answers: dict[float, bool] = {}

    def has_passed(self, moment: datetime) -> bool:
        return self._answers.setdefault(moment.timestamp(), moment.timestamp() <= time.time())

    def has_changed(self) -> bool:
        now = time.time()
        return any((moment <= now) != answer for moment, answer in self._answers.items())


def possible_orders(texts: Iterable[str]) -> tuple[str, ...]:
    """The orders of day, month and year that fit all of a list's dates. One 31/03/2027 settles 03/04/2027."""
    fitting = [fits for text in set(texts) if (fits := {order for order in ORDERS if _read(text, order)})]
    return tuple(order for order in ORDERS if all(order in fits for fits in fitting)) or ORDERS


def split_period(text: str) -> tuple[str, str]:
    ends = re.split(r"/(?=\d{4}-)| - | to | ?[\N{EN DASH}~〜\N{FULLWIDTH TILDE}] ?", text)
    return (ends[0], ends[1]) if len(ends) == 2 else (text, text and "?")


def is_blank(text: str) -> bool:
    return not text.strip("0-: ")  # databases write 0000-00-00


def moment(text: str, order: str, zone: tzinfo | None, is_end: bool) -> datetime | None:
    """When a sale starts or ends. A last day counts in full. With no `zone`, it is this machine's."""
    if not (read := _read(text, order)):
        return None
    if is_end and (read.hour, read.minute) == (23, 59):
        read += timedelta(seconds=60 - read.second)
    elif is_end and not (read.tzinfo or read.hour or read.minute):
        read += timedelta(1)
    return read if read.tzinfo else read.replace(tzinfo=zone)


@lru_cache(4096)
def _read(text: str, order: str) -> datetime | None:
    """`order` counts only where the text itself does not show it."""
    text = unicodedata.normalize("NFKC", text[:60]).lower()
    if re.fullmatch(r"[45]\d{4}", text):  # a spreadsheet's own count of days, from a cell that lost its format
        return datetime(1899, 12, 30) + timedelta(int(text))
    clock = TIME.search(text)
    day = re.sub(r"^(20\d\d)(\d\d)(\d\d)$", r"\1-\2-\3", text[: clock.start()].strip() if clock else text)
    numbers = re.findall(r"[0-9]+", day)
    months = [_months()[word] for word in re.findall(r"[^\W\d]+", day) if word in _months()]
    if months and len(numbers) == 2:
        numbers.insert(1, str(months[-1]))
        order = "dmy"
    elif re.fullmatch(r"\d\d?\. ?\d\d?\. ?\d+", day):
        order = "dmy"
    if len(numbers) != 3:
        return None
    parts = dict(zip("ymd" if len(numbers[0]) == 4 else order, numbers, strict=True))
    if len(parts["y"]) not in (2, 4):
        return None
    with suppress(ValueError, OverflowError):
        year = min(max(int(parts["y"]) + 2000 * (len(parts["y"]) == 2), 1971), 2999)
        read = datetime(year, int(parts["m"]), int(parts["d"]))
        if not clock:
            return read
        hour = int(clock[1]) % 12 + 12 * (clock[4] == "pm") if clock[4] else int(clock[1])
        offset = datetime.fromisoformat(f"2000-01-01T00:00{clock[5].replace('utc', 'z').upper()}") if clock[5] else read
        return read.replace(hour=hour, minute=int(clock[2]), second=int(clock[3] or 0), tzinfo=offset.tzinfo)
    return None


@cache
def _months() -> dict[str, int]:
    names = (Locale(code).months["format"][width] for code in MONTHS_IN for width in ("wide", "abbreviated"))
    return {name.lower().rstrip("."): number for months in names for number, name in months.items()}
