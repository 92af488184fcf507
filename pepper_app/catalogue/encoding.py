"""The encoding of a list that is not Unicode. A site keeps it as `encoding`; this is for one that does not yet."""

import codecs
import re
from collections.abc import Collection

WESTERN, JAPANESE = "cp1252", "cp932"
LATIN = (WESTERN, "cp1250", "cp1254")
NOT_WESTERN = re.compile("[^\0-\x7f\xa0]{3,}|[\ufffd\u0192\u201a†‡\u02c6‰\u2039\u203a\u02dc¤¦¨¬¯\xb8¹³¾]")
LOOKED_AT = 200_000  # bytes that are not ASCII, at most


def code_page_named(name: str) -> str | None:
    """What people call Shift JIS or Latin-1 is nearly always Windows' wider form of it."""
    try:
        page = codecs.lookup(name).name
        is_like_ascii = b"name,0".decode(page) == "name,0"
    except (LookupError, ValueError):
        return None
    return {"shift_jis": JAPANESE, "iso8859-1": WESTERN}.get(page, page) if is_like_ascii else None


def is_unicode(content: bytes) -> bool:
    """UTF-16 has a mark, and hardly any other text is valid UTF-8."""
    if content.startswith((b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf")):
        return True
    return content.decode(errors="ignore").encode() == content


def likely_encoding(content: bytes, code_page: str, names: Collection[str]) -> str | None:
    """The one in which the site's products are found, or else the one that gives sense. None if that is unclear.

    `code_page` is the one that Excel uses for the site's language.
    """
    sample = b"\n".join(line for line in content.splitlines() if not line.isascii())[:LOOKED_AT]
    texts = {page: sample.decode(page, "replace").casefold() for page in (code_page, WESTERN, JAPANESE)}
    found = {page: sum(name.casefold() in text for name in names) for page, text in texts.items()}
    if len(best := [page for page in found if found[page] == max(found.values())]) == 1:
        return best[0]
    if re.search("[ぁ-ヶ]", texts[JAPANESE]) and "\ufffd" not in texts[JAPANESE][:-1]:
        return JAPANESE
    western = sample.decode(WESTERN, "replace")
    if 4 * sum(map(len, NOT_WESTERN.findall(western))) <= sum(byte > 127 for byte in sample):
        return code_page if code_page in LATIN else WESTERN
    return None if code_page == WESTERN else code_page
