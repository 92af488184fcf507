"""Reads the JSON body of a request, and checks it field by field."""

from typing import Any

from flask import request

from pepper_app.errors import UserError
from pepper_app.text import tidy

LONGEST_TEXT, LARGEST_BYTES = 500, 1_000_000


def json_body() -> Any:
    if (request.content_length or 0) > LARGEST_BYTES:
        raise UserError(f"Send {LARGEST_BYTES // 10**6} MB of JSON at most.")
    try:
        return request.get_json()
    except RecursionError as error:
        raise UserError("Send a JSON object that is less deeply nested.") from error


class JsonRequest:
    """The fields of the current request, or of one object within it.

    Browsers let no other site's page send JSON here, so taking only JSON also stops forged requests.
    """

    def __init__(self, fields: Any = None) -> None:
        self._fields = json_body() if fields is None else fields
        if not isinstance(self._fields, dict):
            raise UserError("Send a JSON object.")

    def has(self, name: str) -> bool:
        return self._fields.get(name) is not None

    def optional_text(self, name: str) -> str | None:
        return self.text(name) if self.has(name) else None

    def texts(self, name: str, most: int) -> list[str]:
        value = self._fields.get(name)
        if not isinstance(value, list) or not 0 < len(value) <= most:
            raise UserError(f"Give a list of 1 to {most} {name}.")
        return [JsonRequest({name: item}).text(name) for item in value]

    def text(self, name: str) -> str:
        value = self._fields.get(name)
        if not isinstance(value, str) or not 0 < len(value.strip()) <= LONGEST_TEXT:
            raise UserError(f"Give the {name}, in {LONGEST_TEXT} characters at most.")
        return tidy(value)

    def number(self, name: str, lowest: float, highest: float) -> float:
        value = self._fields.get(name)
        if not isinstance(value, int | float) or not lowest <= value <= highest:
            raise UserError(f"Give {name} as a number from {lowest:g} to {highest:g}.")
        return float(value)

    def flag(self, name: str) -> bool:
        if not isinstance(self._fields.get(name), bool):
            raise UserError(f"Give {name} as true or false.")
        return self._fields[name]

    def pair(self, name: str) -> list["JsonRequest"]:
        value = self._fields.get(name)
        if not isinstance(value, list) or len(value) != 2 or None in value:
            raise UserError(f"Give two {name}.")
        return [JsonRequest(item) for item in value]
