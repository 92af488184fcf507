"""Text that people bring: from bytes, from a web shop's markup, or typed into a page."""

import html
import re
import unicodedata

from bs4 import BeautifulSoup, UnicodeDammit

from pepper_app.errors import UserError

BLOCKS = ("p", "br", "div", "li", "tr", "td", "th", "h1", "h2", "h3", "h4", "h5", "h6")
# Only real tags count, so that "<0.6 l>" and "size <M>" stay as they are.
TAG = re.compile(rf"<(?:/\w+>|!--|(?:{'|'.join(BLOCKS)}|img|meta|span|strong|ul|ol|hr)\b[^<>]*>)", re.IGNORECASE)
ENTITY = re.compile(r"&#?\w{1,30};")
WORDPRESS = re.compile(r"\[/?(?:[a-z]+_\w+|caption|gallery|embed|video)\b[^\[\]]*\]|\\r|\\n")  # shortcodes, line ends
HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")
WIDE_OR_NARROW, NARROW_KANA = re.compile("[\uff01-\uffee]+"), re.compile("[\uff61-\uff9f]+")


def decode(content: bytes, code_page: str = "cp1252") -> str:
    """Reads what Excel and Notepad write: UTF-16 or UTF-8, or else the Windows code page."""
    return (content and UnicodeDammit(content, user_encodings=["utf-8", code_page]).unicode_markup) or ""


def decode_yaml(content: bytes) -> str:
    """Text that was pasted from a web page or an e-mail has no-break spaces, which YAML does not take for spaces."""
    return decode(content).replace("\N{NO-BREAK SPACE}", " ").replace("\r\n", "\n")


def tidy(text: str) -> str:
    """The text on one line, with its accents joined to their letters, which macOS may store apart."""
    if text.isascii():
        return " ".join(text.split())
    if HALF_A_CHARACTER.search(text):
        raise UserError(f"{text[:60]!r} holds half of a character, such as a cut emoji. Type it again.")
    return unicodedata.normalize("NFC", " ".join(text.split()))


def name_key(name: str) -> str:
    """What the spellings of a name share, in any letter case and in Japanese letters of either width."""
    return name.lower() if name.isascii() else _one_width(WIDE_OR_NARROW, name).casefold()


def _one_width(letters: re.Pattern[str], text: str) -> str:
    return letters.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)


def field_name(heading: str) -> str:
    """How a text names a column: "Short description" is {short_description}."""
    return re.sub(r"\W+", "_", heading.casefold()).strip("_")


def plain_name(text: str) -> str:
    """A name is short, and may well hold a bracket, so only a closing tag shows that it has markup."""
    text = _one_width(NARROW_KANA, text)  # as tills write them
    return without_markup(text) if "</" in text else _without_entities(text)


def _without_entities(text: str) -> str:
    return tidy(ENTITY.sub(lambda entity: html.unescape(entity[0]), text))


def without_markup(text: str) -> str:
    """The words of a web shop's description. A paragraph or list item that is followed by another ends in a stop."""
    text = WORDPRESS.sub(" ", text)
    if not TAG.search(text):
        return _without_entities(text)
    page = BeautifulSoup(re.sub(rf"(?i)(?=</?(?:{'|'.join(BLOCKS)})\b)", "\n", text), "html.parser")
    *parts, last = [part for line in page.get_text().split("\n") if (part := tidy(line))] or [""]
    return " ".join([*(f"{part}." if part[-1].isalnum() else part for part in parts), last])
