"""Pictures of products and the store's logo: finding one, and making it small enough for the tablet."""

import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

import cv2
import numpy as np

from pepper_app.site.folder import Folder

KINDS = {"jpeg": rb"\xff\xd8\xff", "png": rb"\x89PNG", "gif": rb"GIF8", "webp": rb"RIFF....WEBP"}
LONGEST_SIDE = 800  # pixels
USUAL_FOLDERS = ("", "images/", "pictures/")


def kind_of(content: bytes) -> str | None:
    return next((kind for kind, start in KINDS.items() if re.match(start, content, re.DOTALL)), None)


def file_name(cell: str) -> str:
    """The name of the first picture in a catalogue's cell, which may hold a path, or a web shop's addresses."""
    first = unquote(re.split(r"[?,;|]", cell)[0]) if "://" in cell else cell
    return re.split(r"[/\\]", first)[-1].strip()


def find_picture(folder: Folder, cell: str) -> Path | None:
    """Nothing is downloaded. For an address, a file of the same name stands in."""
    for name in dict.fromkeys([cell, *(usual + file_name(cell) for usual in USUAL_FOLDERS)]):
        if path := folder.find(name):
            with path.open("rb") as file:
                if kind_of(file.read(12)):
                    return path
    return None


def version_of(path: Path | None) -> str | None:
    """Changes when the picture does, so that an open page fetches it again."""
    try:
        return f"{path.stat().st_ctime_ns:x}" if path else None
    except OSError:
        return None


def for_a_page(path: Path) -> tuple[bytes, str]:
    """The picture and its media type. A large one is scaled down, since twenty photographs would stall the tablet."""
    return _scaled(path, version_of(path))


@lru_cache(128)
def _scaled(path: Path, _version: str | None) -> tuple[bytes, str]:
    content = path.read_bytes()
    kind, image = kind_of(content), None
    # Only IMREAD_COLOR turns a photograph upright, and only IMREAD_UNCHANGED keeps transparency.
    flags = cv2.IMREAD_COLOR if kind == "jpeg" else cv2.IMREAD_UNCHANGED
    with suppress(cv2.error):  # what OpenCV cannot decode is left to the browser
        image = cv2.imdecode(np.frombuffer(content, np.uint8), flags)
    if image is not None and (scale := LONGEST_SIDE / max(image.shape[:2])) < 1:
        size = [max(1, round(side * scale)) for side in image.shape[1::-1]]
        kind = "jpeg" if image.shape[2:] == (3,) and image.dtype == np.uint8 else "png"
        content = cv2.imencode(f".{kind}", cv2.resize(image, size, interpolation=cv2.INTER_AREA))[1].tobytes()
    return content, f"image/{kind}"
