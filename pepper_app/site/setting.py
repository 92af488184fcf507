"""Reads a YAML file that a person typed, and says by line what is wrong with it."""

import difflib
import math
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Self

import yaml

from pepper_app.catalogue.spreadsheet import decimal
from pepper_app.errors import UserError
from pepper_app.messages import phrase
from pepper_app.text import decode_yaml, tidy

LARGEST_BYTES = 250_000
REACH = (-5, 5)  # metres from the robot


def read_bounded(path: Path) -> bytes:
    """The file, or enough of it to see that it is too large."""
    with path.open("rb") as file:
        return file.read(LARGEST_BYTES + 1)


@dataclass(frozen=True)
class Setting:
    """One value in the file. The reader says which type it wants, so a name like `no` or `007` stays as typed."""

    node: yaml.Node
    path: Path
    name: str
    line: int = 0

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls._remembered(read_bounded(path), path)

    @classmethod
    @lru_cache(32)  # every change to a site reads its behaviours again
    def _remembered(cls, content: bytes, path: Path) -> Self:
        return cls.parse(content, path)

    @classmethod
    def parse(cls, content: bytes, path: Path) -> Self:
        """Reads YAML that belongs at `path`. Messages name that file, and other files are looked for beside it."""
        if len(content) > LARGEST_BYTES:
            raise UserError(f"{path} is over {LARGEST_BYTES // 1000} kB. Check that it is the right file.")
        try:
            root = yaml.compose(decode_yaml(content), yaml.BaseLoader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            mend = "Indent with spaces, and check the brackets and quotes."
            raise UserError(f"{path}, line {line}: {error.problem}. {mend}") from error
        except (yaml.YAMLError, RecursionError) as error:
            raise UserError(f"{path} is not YAML text. Save it as plain text in UTF-8.") from error
        if root is None:
            raise UserError(f"{path} is empty. See docs/sites.md for an example.")
        return cls(root, path, phrase("the file"))

    @classmethod
    def of(cls, text: str, path: Path, name: str, line: int) -> Self:
        """A value from another kind of file, to be read in the same way. Its lines count from 1."""
        return cls(yaml.ScalarNode("", text), path, name, line - 1)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, yaml.MappingNode)

    def mistake(self, message: str) -> UserError:
        return UserError(f"{self.path}, line {self.line + 1}: {message}")

    def entries(self) -> dict[str, "Setting"]:
        """The values of a mapping, by their keys in lower case."""
        if not self.is_mapping:
            raise self.mistake(f"{self.name} must be `key: value` pairs. Put a colon and a space after each key.")
        found: dict[str, Setting] = {}
        for key_node, value in self.node.value:
            key = Setting(key_node, self.path, phrase("a key"), key_node.start_mark.line)
            name = key.text().lower()
            if name in found:
                raise key.mistake(f"'{name}' is given twice. Remove one.")
            found[name] = Setting(value, self.path, key.text(), key.line)
        return found

    def fields(self, required: Collection[str] = (), optional: Collection[str] = ()) -> dict[str, "Setting"]:
        found, known = self.entries(), [*required, *optional]
        for name, value in found.items():
            if name.isdigit():
                raise value.mistake(f"a stray '{name}'. If it follows a decimal comma, write a point.")
            if name not in known:
                raise value.mistake(f"unknown key '{name}'. {did_you_mean(name, known)}")
        for name in required:
            if name not in found:
                raise self.mistake(f"{self.name} has no '{name}'. Add it.")
        return found

    def items(self, each: str) -> list["Setting"]:
        if self.node.value == "":
            return []
        if not isinstance(self.node, yaml.SequenceNode):
            raise self.mistake(f"{self.name} must be a list. Write it in [brackets], or start each line with '- '.")
        return [Setting(node, self.path, each, node.start_mark.line) for node in self.node.value]

    def text(self) -> str:
        if not isinstance(self.node, yaml.ScalarNode) or not self.node.value.strip():
            raise self.mistake(f"{self.name} needs a single value. Write one, in quotes if it has brackets.")
        try:
            return tidy(self.node.value)
        except UserError as error:
            raise self.mistake(str(error)) from error

    def choice(self, known: Collection[str]) -> str:
        if (word := self.text().casefold()) not in known:
            raise self.mistake(f"{self.name} cannot be '{self.text()}'. {did_you_mean(word, known)}")
        return word

    def flag(self) -> bool:
        answer = yaml.constructor.SafeConstructor.bool_values.get(self.text().lower())
        if answer is None:
            raise self.mistake(f"{self.name} is '{self.text()}'. Write true or false.")
        return answer

    def number(self, lowest: float, highest: float, unit: str) -> float:
        value = decimal(self.text())
        if not math.isfinite(value):
            raise self.mistake(f"{self.name} has '{self.text()}', which is no number. Write a plain number of {unit}.")
        if lowest <= value <= highest:
            return value
        if unit == phrase("metres") and abs(value) >= 5 and lowest <= value / 100 <= highest:
            raise self.mistake(
                f"{self.name} has {value:g}, which looks like centimetres. Write {value / 100:g}, in metres."
            )
        raise self.mistake(f"{self.name} has {value:g}. Give {unit}, from {lowest:g} to {highest:g}.")

    def numbers(self, unit: str, **ranges: tuple[float, float]) -> list[float]:
        items = self.items(self.name)
        if len(items) != len(ranges):
            shape = f"[{', '.join(ranges)}]"
            raise self.mistake(
                f"{self.name} has {len(items)} numbers. Write {shape}, with points and no decimal commas."
            )
        return [item.number(*span, unit) for item, span in zip(items, ranges.values(), strict=True)]


def did_you_mean(word: str, known: Collection[str]) -> str:
    near = difflib.get_close_matches(word, known, 1)
    return f"Did you mean '{near[0]}'?" if near else f"Use one of {', '.join(list(known)[:15])}."
