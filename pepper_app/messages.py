"""Retells an English message in the staff's language.

Errors, faults and changes are written as plain English f-strings, since the log, the journal, the site's history and
the API keep them so. A page may show one years later, so it is translated from its words: each sentence is matched
with the catalogue's, and its fields are carried over. A sentence that matches none stays in English.
"""

import re
from functools import cache, lru_cache

from pepper_app.languages import LANGUAGES
from pepper_app.translation import MESSAGES, catalogue, staff_language, staff_locale

FIELD = re.compile(r"\{(\w+)\}")
# These fields hold a message, or a list of phrases. Any other holds users' text, which stays as it is.
MESSAGE_FIELDS, PHRASE_FIELDS = ("undoes",), ("in_words", "settings", "setting", "unit", "day")
LANGUAGE_FIELDS = ("language", "missing", "voices")  # with languages, as NAOqi names them
WITHOUT_SPACES = ("ja", "zh", "zh-TW")


def phrase(english: str) -> str:
    """Marks a message for the catalogues. One that ends in a full stop is found without it."""
    return english


def retold(message: str) -> str:
    return _retold(message, code) if (code := staff_language.get()) != "en" else message


def retold_phrases(phrases: str) -> str:
    """They are separated by commas."""
    return ("、" if staff_language.get() in WITHOUT_SPACES else ", ").join(map(retold, phrases.split(", ")))


@lru_cache(512)  # the staff page asks for the faults twice a second
def _retold(message: str, code: str) -> str:
    sentences, rest, lower = [], message, message.lower()
    candidates = [one for one in _templates(code) if one[0] in lower]
    while rest:
        if found := [(match, words) for _, english, words in candidates if (match := _pattern(english).match(rest))]:
            # A field could swallow whole sentences, so the shortest match counts, and then the one with least in them.
            match, words = min(found, key=lambda one: (one[0].end(), sum(map(len, one[0].groups()))))
            sentence, rest = _filled(words, match.groupdict()), rest[match.end() + 1 :]
            sentences.append(sentence if code in WITHOUT_SPACES else f"{sentence} ")
        else:
            sentence, stop, rest = rest.partition(". ")
            sentences.append(sentence + stop)
    return "".join(sentences).rstrip(" ")


def _filled(words: str, fields: dict[str, str]) -> str:
    def value(field: re.Match[str]) -> str:
        name, text = field[1], fields.get(field[1], field[0])
        if name in LANGUAGE_FIELDS:
            return ", ".join(_language_name(one) for one in re.split(", | or ", text))
        return retold(text) if name in MESSAGE_FIELDS else retold_phrases(text) if name in PHRASE_FIELDS else text

    return FIELD.sub(value, words)


def _language_name(name: str) -> str:
    return (name in LANGUAGES and LANGUAGES[name].locale.get_display_name(staff_locale())) or name


@cache
def _templates(code: str) -> list[tuple[str, str, str]]:
    """Each one's longest fixed part, by which most are ruled out before they are compiled, and its two versions."""
    pairs = catalogue(code, MESSAGES).items()
    return [(max(FIELD.split(english)[::2], key=len).lower(), english, words) for english, words in pairs]


@cache
def _pattern(english: str) -> re.Pattern[str]:
    """Its groups are atomic, so that the time grows only with a message's length."""
    parts = FIELD.split(english)
    fixed = [re.escape(part) for part in parts[::2]]
    fixed[-1] += "(?= |$)" if english.endswith((".", "?", ":")) else "$"
    fields = (f"(?>(?P<{name}>.*?){after})" for name, after in zip(parts[1::2], fixed[1:], strict=True))
    return re.compile(fixed[0] + "".join(fields), re.IGNORECASE | re.DOTALL)
