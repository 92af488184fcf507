"""Finds the files to upload with a site. deploy.sh has no YAML library, so it searches the text for file names."""

from __future__ import annotations

import html
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from pepper_app.errors import UserError

TEXTS = (".csv", ".tsv", ".txt", ".xlsx", ".yaml", ".yml")
ENCODINGS = ("utf-8", "utf-16", "cp1252")
ENDING = r"\.(?:csv|tsv|txt|xlsx|ya?ml|jpe?g|png|gif|webp)\b"
FILE_NAME = re.compile(r"[^\s,;:\"'\[\]-][^\t\r\n,;:\"\[\]]{0,200}?" + ENDING, re.I)


def site_files(site: Path) -> dict[str, Path]:
    """The site, and each file in its folder that it or its catalogue names. The robot itself checks what they mean."""
    if not site.read_bytes().strip():
        raise UserError(f"{site} is empty. See docs/sites.md for an example.")
    folder, found, unread = site.resolve().parent, {"site.yaml": site}, [site]
    while unread:
        for name in _names_in(unread.pop()):
            path = (folder / name.replace("\\", "/")).resolve()
            if path.is_relative_to(folder) and path.is_file() and str(path.relative_to(folder)) not in found:
                found[str(path.relative_to(folder))] = path
                unread += [path] if path.suffix.lower() in TEXTS else []
    return found


def _names_in(path: Path) -> Iterator[str]:
    """A wrong reading does no harm, since only files that exist are taken."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as book:
            parts = [book.read(part).decode(errors="replace") for part in book.namelist() if part.endswith(".xml")]
        texts = [html.unescape(re.sub(r"<[^>]*>", "\n", part)) for part in parts]
    else:
        texts = [path.read_bytes().decode(encoding, "replace") for encoding in ENCODINGS]
    for text in texts:
        for name in FILE_NAME.findall(text) if re.search(ENDING, text, re.I) else ():
            yield name
            # A file of the same name stands in for a web address, as in site/pictures.py.
            yield from (usual + unquote(name.rpartition("/")[2]) for usual in ("", "images/", "pictures/"))
