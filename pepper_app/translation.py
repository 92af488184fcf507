"""Looks up shipped texts in the gettext catalogues. Each language is one file, locale/CODE.po."""

from functools import cache
from pathlib import Path

from babel.messages.pofile import read_po

LOCALE = Path(__file__).with_name("locale")


@cache
def catalogue(code: str) -> dict[str, str]:
    """Each English text that has a translation into the language with that code."""
    if not (path := LOCALE / f"{code}.po").is_file():
        return {}
    with path.open("rb") as file:
        return {str(message.id): str(message.string) for message in read_po(file) if message.id and message.string}


def translate(english: str, code: str) -> str:
    return catalogue(code).get(english, english)
