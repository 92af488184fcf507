"""Opening hours, for each day of the week."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from pepper_app.messages import phrase
from pepper_app.site.setting import Setting

DAYS = (
    phrase("monday"),
    phrase("tuesday"),
    phrase("wednesday"),
    phrase("thursday"),
    phrase("friday"),
    phrase("saturday"),
    phrase("sunday"),
)
MINUTES_A_DAY, NOON = 24 * 60, 12 * 60
EARLIEST_YEAR = 2025  # a clock that says less has lost the time
TO = r" ?(?:-|\N{EN DASH}|to) ?"
CLOCK = r"([01]?\d|2[0-4])(?:[:.h]([0-5]\d)?)? ?([ap]m)?"

Span = tuple[int, int]  # opening and closing, in minutes after midnight; one that closes earlier runs overnight


@dataclass(frozen=True)
class Hours:
    week: tuple[tuple[Span, ...], ...]  # from Monday

    @classmethod
    def read(cls, setting: Setting) -> Self:
        """Reads one text for every day, or a text for each day or range of days. A day left out is closed."""
        week: dict[int, tuple[Span, ...]] = {}
        for days, value in (setting.entries() if setting.is_mapping else {"mon-sun": setting}).items():
            for day in _days(days, value):
                if day in week:
                    raise value.mistake(f"{DAYS[day].title()} has hours twice. Remove one.")
                week[day] = _spans(value)
        if not any(week.values()):
            raise setting.mistake("these hours never open, so Pepper would always rest. Give hours for a day.")
        return cls(tuple(week.get(day, ()) for day in range(len(DAYS))))

    def is_closed(self, now: datetime) -> bool:
        minute = now.weekday() * MINUTES_A_DAY + 60 * now.hour + now.minute
        return now.year >= EARLIEST_YEAR and not any(
            (minute - day * MINUTES_A_DAY - opens) % (len(DAYS) * MINUTES_A_DAY)
            < ((closes - opens) % MINUTES_A_DAY or MINUTES_A_DAY)
            for day, spans in enumerate(self.week)
            for opens, closes in spans
        )

    def as_json(self) -> str | dict[str, str]:
        texts = [", ".join(map(_text, spans)) or "closed" for spans in self.week]
        return texts[0] if len(set(texts)) == 1 else dict(zip(DAYS, texts, strict=True))


def _days(text: str, where: Setting) -> list[int]:
    numbers = {day[:length]: number for number, day in enumerate(DAYS) for length in range(3, len(day) + 1)}
    ends = re.split(TO, text)
    if len(ends) > 2 or not numbers.keys() >= set(ends):
        raise where.mistake(f"'{text}' is no day of the week. Write one in English, as monday or mon-fri.")
    first, last = numbers[ends[0]], numbers[ends[-1]]
    return [(first + later) % len(DAYS) for later in range((last - first) % len(DAYS) + 1)]


def _spans(setting: Setting) -> tuple[Span, ...]:
    text = setting.text().lower()
    return () if text == "closed" else tuple(_span(part, setting) for part in re.split(r" ?(?:[,;/&]|and) ?", text))


def _span(text: str, setting: Setting) -> Span:
    if not (match := re.fullmatch(CLOCK + TO + CLOCK, text)):
        mend = "Write the 24-hour clock, as 09:00-18:30 or 09:00-12:30, 14:00-19:00, or else 'closed'."
        raise setting.mistake(f"{setting.name} has '{setting.text()}'. {mend}")
    opens, closes = _minutes(*match.groups()[:3]), _minutes(*match.groups()[3:])
    # A shop that does close at half past five in the morning says so, with 05:30 or 5:30am.
    if closes < opens < closes + NOON and not (match[4].startswith("0") or match[6]):
        hours = _text((opens, closes + NOON))
        mend = f"Write the 24-hour clock, as {hours}."
        raise setting.mistake(f"{setting.name} has '{text}', which would run overnight. {mend}")
    return opens, closes


def _minutes(hour: str, minute: str | None, half: str | None) -> int:
    return 60 * (int(hour) % 12 + 12 * (half == "pm") if half else int(hour)) + int(minute or 0)


def _text(span: Span) -> str:
    return "-".join(f"{minutes // 60:02}:{minutes % 60:02}" for minutes in span)
