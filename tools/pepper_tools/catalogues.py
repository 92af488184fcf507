"""Brings the gettext catalogues up to date with the source, or begins a new one. docs/languages.md has the steps."""

import argparse
import ast
import re
from collections.abc import Iterator
from pathlib import Path

import yaml
from babel.messages import Catalog
from babel.messages.extract import extract
from babel.messages.pofile import read_po, write_po
from jinja2.ext import babel_extract

from pepper_app.interaction.hearing import ANSWERS
from pepper_app.interaction.known_looks import PROMPT
from pepper_app.languages import LANGUAGES, TABLET_TEXTS
from pepper_app.messages import FIELD
from pepper_app.site.parser import shipped_behaviours
from pepper_app.translation import LOCALE, MESSAGES, PAGES, VISITORS, has_part

APP = LOCALE.parent
SIGN = APP / "records/paper/sign.html"
# The files whose messages may reach a page, each with the one definition that counts, if not all do.
WITH_MESSAGES = (
    *("errors.py", "text.py", "catalogue/*.py", "health/*.py", "records/*.py", "site/*.py"),
    *("web/pages.py:shop_app", "web/staff.py", "web/shop.py", "web/planning.py", "web/papers.py", "web/sessions.py"),
    *("robot/link.py", "robot/health.py:exposure_problem"),
    *("interaction/known_looks.py", "interaction/orders.py", "interaction/stage.py"),
    *("runtime/last_good_site.py", "runtime/recording.py:check"),
)
SENTENCE_END = re.compile(r"(?<=[.?]) |(?<=\{line\}:) |(?<=\{rival\}:) ")
SAYS_NOTHING = ("self", "len", "list", "str", "join", "title", "max", "min", "keys")  # of what a field holds


def _trees(pattern: str) -> Iterator[ast.AST]:
    files, _, definition = pattern.partition(":")
    for path in sorted(APP.glob(files)):
        tree = ast.parse(path.read_bytes())
        yield from (one for one in ast.walk(tree) if getattr(one, "name", "") == definition) if definition else [tree]


def _arguments(tree: ast.AST, *functions: str) -> Iterator[ast.expr]:
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return (call.args[0] for call in calls if ast.unparse(call.func) in functions)


def _strings(node: ast.AST) -> Iterator[str]:
    """Each string below that is no docstring. An f-string's fields are named after their expressions."""
    if isinstance(node, ast.JoinedStr):
        yield "".join(_part(part) for part in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield re.sub(r"(\{\w+):[^{}]*\}", r"\1}", node.value)
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from _strings(child)


def _part(part: ast.expr) -> str:
    if not isinstance(part, ast.FormattedValue):
        return str(ast.literal_eval(part))
    source = re.sub(r"^(self|setting)\.name$", "setting", ast.unparse(part.value))
    source = re.sub(r"^in_words\(.*", "in_words", source)
    names = [name for name in re.findall(r"\b[a-z]\w*", source.lower()) if name not in SAYS_NOTHING]
    return f"{{{names[-1] if names else 'value'}}}"


def _numbered(template: str) -> str:
    """A name that comes again gets a number, since it may stand for another value."""
    seen: list[str] = []

    def rename(field: re.Match[str]) -> str:
        seen.append(field[1])
        return f"{{{field[1]}{count if (count := seen.count(field[1])) > 1 else ''}}}"

    return FIELD.sub(rename, template)


def _marked(path: Path) -> Iterator[str]:
    method = babel_extract if path.suffix == ".html" else "javascript"
    options = {"jsx": False, "parse_template_string": True, "silent": "false"}
    with path.open("rb") as file:
        yield from (str(found[1]) for found in extract(method, file, {"_": None}, options=options))  # type: ignore[arg-type]


def _in_english(node: object) -> Iterator[str]:
    if isinstance(node, dict) and "English" in node:
        yield node["English"]
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _in_english(child)


def _visitors_texts() -> Iterator[str]:
    for path in shipped_behaviours().values():
        yield from _in_english(yaml.load(path.read_bytes(), yaml.BaseLoader))
    yield from (*ANSWERS.values(), PROMPT, *TABLET_TEXTS.values(), *_marked(SIGN))
    for tree in _trees("interaction/*.py"):
        yield from (text for argument in _arguments(tree, "translate", "shipped") for text in _strings(argument))


def _pages_texts() -> Iterator[str]:
    for path in sorted({*APP.rglob("*.html"), *APP.rglob("*.js")} - {SIGN}):
        yield from _marked(path)
    for tree in _trees("**/*.py"):
        yield from (text for argument in _arguments(tree, "for_staff") for text in _strings(argument))


def _messages(for_visitors: set[str]) -> Iterator[str]:
    for tree in (tree for pattern in WITH_MESSAGES for tree in _trees(pattern)):
        yield from (text for argument in _arguments(tree, "phrase") for text in _strings(argument))
        for text in _strings(tree):
            for sentence in SENTENCE_END.split(text) if text not in for_visitors else ():
                sentence = re.sub(r"^\{\w+\} (?=[A-Z])", "", sentence)  # that field holds the sentences before
                has_words = re.search(r"[a-z]{2}", FIELD.sub("", sentence)) and " " in sentence
                if has_words and "\\" not in sentence and re.search(r"(\.|[\w']\?|\{(line|rival)\}:)$", sentence):
                    yield _numbered(sentence)


def shipped_texts() -> dict[str | None, list[str]]:
    """The English texts in the source, by their part of a catalogue."""
    visitors = list(_visitors_texts())
    parts = {VISITORS: visitors, PAGES: list(_pages_texts()), MESSAGES: list(_messages(set(visitors)))}
    return {part: list(dict.fromkeys(texts)) for part, texts in parts.items()}


def update(path: Path, texts: dict[str | None, list[str]], with_staff: bool) -> int:
    """Returns how many texts are still to be translated."""
    template = Catalog(project="pepper-app", version="")
    for part in texts if with_staff else [VISITORS]:
        for text in texts[part]:
            template.add(text, context=part)
    catalog = Catalog(path.stem.replace("-", "_"), project="pepper-app", version="", header_comment="", fuzzy=False)
    if path.exists():
        catalog = read_po(path.read_text("utf-8").splitlines())
    catalog.update(template, update_creation_date=False)
    for message in filter(lambda message: message.id, catalog):
        message.flags.discard("python-format")  # Babel takes "95% interval" for one
    with path.open("wb") as file:
        write_po(file, catalog, width=0, ignore_obsolete=True)
    return sum(bool(message.id) and (message.fuzzy or not message.string) for message in catalog)


def main() -> None:
    parser = argparse.ArgumentParser("python -m pepper_tools.catalogues", description=__doc__)
    codes = [language.code for language in LANGUAGES.values() if language.code != "en"]
    parser.add_argument("code", nargs="?", choices=codes, help="one language, which may be new; by default, all")
    parser.add_argument("--staff", action="store_true", help="add the staff's pages and messages to it")
    options, texts = parser.parse_args(), shipped_texts()
    for path in [LOCALE / f"{options.code}.po"] if options.code else sorted(LOCALE.glob("*.po")):
        print(f"{path}: {update(path, texts, options.staff or has_part(path.stem, PAGES))} to translate")


if __name__ == "__main__":
    main()
