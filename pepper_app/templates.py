"""What every Jinja template has for writing in the staff's language: its texts, its numbers and its dates."""

from datetime import date
from pathlib import Path

import jinja2
from babel import dates, numbers
from markupsafe import Markup, escape

from pepper_app.messages import retold, retold_phrases
from pepper_app.translation import for_staff, staff_language, staff_locale


def localised(environment: jinja2.Environment) -> jinja2.Environment:
    environment.globals |= {"_": _text, "staff_language": staff_language.get, "staff_locale": staff_locale}
    environment.filters |= {
        "retold": retold,
        "retold_phrases": retold_phrases,
        "number": lambda value: numbers.format_decimal(value, locale=staff_locale()),
        "tenths": lambda value: numbers.format_decimal(value, "#,##0.0", staff_locale()),
        "percent": lambda share: numbers.format_percent(share, locale=staff_locale()),
        "day": _day,
    }
    return environment


def templates_in(folder: Path) -> jinja2.Environment:
    return localised(jinja2.Environment(loader=jinja2.FileSystemLoader(folder), autoescape=True))


def _text(english: str, **fields: object) -> Markup:
    """A field may be markup, such as an input in the middle of its label."""
    return escape(for_staff(english)).format(**fields)


def _day(iso: str) -> str:
    """English is read in countries that disagree on the order of day and month, so it keeps the ISO form."""
    return iso if staff_language.get() == "en" else dates.format_date(date.fromisoformat(iso), "long", staff_locale())
