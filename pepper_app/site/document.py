"""Changes the keys of a site file, and leaves its comments and the rest of its text as they were typed."""

import io
import re
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from pepper_app.text import decode_yaml, name_key, tidy


class _AllText(VersionedResolver):
    """Takes every value as text, as `Setting` does, so that a name like `null` or `007` is written back as typed."""

    @property
    def versioned_resolver(self) -> dict:
        return {}


class Document:
    """`content` must be a site that has no mistake. Keys are matched in any letter case, as the parser matches them."""

    def __init__(self, content: bytes) -> None:
        self._yaml = YAML()
        self._yaml.Resolver, self._yaml.preserve_quotes, self._yaml.width = _AllText, True, 10_000
        self._yaml.indent(mapping=2, sequence=4, offset=2)
        self._root = self._yaml.load(decode_yaml(content))

    def content(self) -> bytes:
        self._yaml.dump(self._root, written := io.BytesIO())
        return written.getvalue()

    def has(self, key: str) -> bool:
        return _spelling(self._root, key) in self._root

    def set(self, key: str, value: Any) -> None:
        """None removes the key."""
        _set(self._root, key, value)

    def set_pictures(self, files: dict[str, str]) -> None:
        """`files` are by product."""
        if files:
            pictures = self._section("pictures", CommentedMap())
            typed = {name_key(tidy(name)): name for name in pictures}
            for name, file in files.items():
                pictures[_as_typed(typed.get(name_key(name), name))] = _as_typed(file)

    def set_object(self, name: str, position: list[float], instead_of: list[float] | None) -> None:
        if not (found := self._entries(name)):
            self._section("objects", CommentedSeq()).append(entry := CommentedMap(name=_as_typed(name)))
            entry.fa.set_flow_style()
            found = [entry]
        _set(found[0], "position", position)
        _set(found[0], "instead_of", instead_of)

    def remove_object(self, name: str) -> None:
        for entry in self._entries(name):
            self._section("objects", CommentedSeq()).remove(entry)

    def _entries(self, name: str) -> list[CommentedMap]:
        entries = self._root.get(_spelling(self._root, "objects")) or []
        return [entry for entry in entries if _same(entry[_spelling(entry, "name")], name)]

    def _section(self, key: str, empty: Any) -> Any:
        key = _spelling(self._root, key)
        if not self._root.get(key):
            self._root[key] = empty
        return self._root[key]


def _same(one: str, other: str) -> bool:
    return name_key(tidy(one)) == name_key(other)


def _spelling(mapping: CommentedMap, key: str) -> str:
    return next((typed for typed in mapping if _same(typed, key)), key)


def _set(mapping: CommentedMap, key: str, value: Any) -> None:
    if value is None:
        mapping.pop(_spelling(mapping, key), None)
    else:
        mapping[_as_typed(_spelling(mapping, key))] = _as_typed(value)


def _as_typed(value: Any) -> Any:
    if isinstance(value, dict):
        return CommentedMap({_as_typed(key): _as_typed(inner) for key, inner in value.items()})
    if isinstance(value, list):
        (items := CommentedSeq(map(_as_typed, value))).fa.set_flow_style()
        return items
    # ruamel leaves more unquoted than PyYAML, which reads the file, can take.
    return str(value) if re.fullmatch(r"[\w .'/-]+", str(value)) else DoubleQuotedScalarString(str(value))
