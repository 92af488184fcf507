"""A behaviour's text, and how its fields are filled in so that a missing price leaves no gap in a sentence."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pepper_app.text import field_name

FIELD = re.compile(r"\{([^{}]*)\}")
# Besides a product's own, and its catalogue's columns. docs/behaviours.md says what each holds.
FIELDS = ("summary", "runner_up", "runner_up_price", "other", "other_price", "cheaper", "group")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^\sa-zà-ÿ\d])|(?<=[。！？])\s*(?=\S)")  # noqa: RUF001
_CLAUSE_START = re.compile(r"(?=[,、](?!\d))")


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text.strip()) if sentence]


@dataclass(frozen=True)
class Text:
    """Words that may hold fields, as {price}. `language` is the site's if the behaviour has it."""

    template: str
    language: str

    def filled(self, value: Callable[[str], str]) -> Iterator[tuple[str, bool]]:
        """Each sentence, and whether it had fields. Braces in a field's own text stay as they are."""
        for template in sentences(self.template):
            values = {name: value(field_name(name)) for name in FIELD.findall(template)}
            if values and not any(values.values()):
                continue
            body = template.rstrip(".!?。！？ \xa0")  # noqa: RUF001
            clauses = [clause for clause in _CLAUSE_START.split(body) if _is_whole(clause, values)]
            words = FIELD.sub(lambda field: values[field[1]], "".join(clauses).lstrip(",、"))  # noqa: B023
            if words := words.strip(", "):
                yield from ((sentence, bool(values)) for sentence in sentences(words + template[len(body) :]))


def _is_whole(clause: str, values: dict[str, str]) -> bool:
    """One that is only a row of fields can do without some of them."""
    return all(values[name] for name in FIELD.findall(clause)) or not re.search(r"\w", FIELD.sub("", clause))
