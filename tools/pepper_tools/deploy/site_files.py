"""Finds the files to upload with a site. deploy.sh has no YAML library, so it searches the text for file names."""

from __future__ import annotations

import re
from pathlib import Path

from pepper_app.errors import UserError

TEXTS = (".csv", ".tsv", ".txt", ".yaml", ".yml")
FILE_NAME = re.compile(r"[^\s,;:\"'\[\]-][^\t\r\n,;:\"\[\]]{0,200}?\.(?:csv|tsv|txt|ya?ml|jpe?g|png|gif|webp)\b", re.I)


def site_files(site: Path) -> dict[str, Path]:
    """The site, and each file in its folder that it or its catalogue names. The robot itself checks what they mean."""
    if not site.read_bytes().strip():
        raise UserError(f"{site} is empty. See docs/sites.md for an example.")
    folder, found, unread = site.resolve().parent, {"site.yaml": site}, [site]
    while unread:
        for name in FILE_NAME.findall(unread.pop().read_text("utf-8", errors="replace")):
            path = (folder / name.replace("\\", "/")).resolve()
            if path.is_relative_to(folder) and path.is_file() and str(path.relative_to(folder)) not in found:
                found[str(path.relative_to(folder))] = path
                unread += [path] if path.suffix.lower() in TEXTS else []
    return found
