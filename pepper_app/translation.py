"""Looks up shipped texts in the gettext catalogues. Each language is one file, locale/CODE.po.

A catalogue has three parts: what visitors read and hear, the texts of staff's pages, and messages.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from babel import Locale
from babel.messages.pofile import read_po

from pepper_app.errors import UserError

LOCALE = Path(__file__).with_name("locale")
VISITORS, PAGES, MESSAGES = None, "page", "message"  # each part's msgctxt
_CONTEXT = re.compile(r'^msgctxt "(\w+)"', re.MULTILINE)

# The code of the language that staff's pages are being written in.
staff_language = ContextVar("staff_language", default="en")


@cache
def _entries(code: str) -> dict[str | None, list[str]]:
    """By part, and not yet parsed: every start needs the visitors' part, which is a tenth of the file."""
    parts: dict[str | None, list[str]] = {}
    if (path := LOCALE / f"{code}.po").is_file():
        for entry in path.read_text("utf-8").split("\n\n"):
            parts.setdefault(context[1] if (context := _CONTEXT.search(entry)) else VISITORS, []).append(entry)
    return parts


def has_part(code: str, part: str | None) -> bool:
    return code == "en" or part in _entries(code)


@cache
def catalogue(code: str, part: str | None = VISITORS) -> dict[str, str]:
    """Each English text that has a translation into the language with that code."""
    entries = read_po("\n\n".join(_entries(code).get(part, ())).splitlines())
    return {str(one.id): str(one.string) for one in entries if one.id and one.string and not one.fuzzy}


def translate(english: str, code: str) -> str:
    """For visitors."""
    return catalogue(code).get(english, english)


def for_staff(english: str) -> str:
    return catalogue(staff_language.get(), PAGES).get(english, english)


def staff_locale() -> Locale:
    return Locale.parse(staff_language.get(), sep="-")


@contextmanager
def staff_reading(code: str) -> Iterator[None]:
    if not (code.replace("-", "").isalpha() and has_part(code, PAGES)):
        codes = ["en", *(path.stem for path in sorted(LOCALE.glob("*.po")) if has_part(path.stem, PAGES))]
        raise UserError(f"Staff's pages have no language '{code}'. Choose from {', '.join(codes)}.")
    token = staff_language.set(code)
    try:
        yield
    finally:
        staff_language.reset(token)
