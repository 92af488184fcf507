"""Pictures of products and the store's logo: finding one, and making it small enough for the tablet."""

import io
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import IO
from urllib.parse import unquote

from PIL import Image, ImageOps

from pepper_app.errors import UserError
from pepper_app.site.folder import Folder

# The memory that a pixel takes while a picture is shrunk. A plain JPEG is decoded straight to an eighth of its size.
BYTES_A_PIXEL = {"JPEG": 0.5, "PNG": 9, "GIF": 10, "WEBP": 18}
MOST_MEMORY, LARGEST_FILE = 200_000_000, 40_000_000
LONGEST_SIDE = 800  # pixels
SMALL_FILE = 500_000  # bytes
USUAL_FOLDERS = ("", "images/", "pictures/")
UNREADABLE = "It is not a JPEG, PNG, GIF or WebP picture, or is damaged. Save it as one."
TOO_LARGE = "It is too large for the robot's memory. Save it with 3000 pixels a side at most."

warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)  # the limits here are lower
_one_at_a_time = threading.Lock()  # a page asks for all its pictures at once


def file_name(cell: str) -> str:
    """The name of the first picture in a catalogue's cell, which may hold a path, or a web shop's addresses."""
    first = unquote(re.split(r"[?,;|]", cell)[0]) if "://" in cell else cell
    return re.split(r"[/\\]", first)[-1].strip()


def places_for(cell: str) -> list[str]:
    """Nothing is downloaded. For an address, a file of the same name stands in."""
    return list(dict.fromkeys([cell, *(usual + file_name(cell) for usual in USUAL_FOLDERS)]))


def look_for_picture(folder: Folder, cell: str) -> Path | None:
    return next(filter(None, map(folder.find, places_for(cell))), None)


def find_picture(folder: Folder, cell: str) -> Path | None:
    """Only one that can be shown."""
    return next((path for path in map(folder.find, places_for(cell)) if path and not picture_fault(path)), None)


def picture_fault(path: Path) -> str | None:
    """Why it cannot be shown, as far as its header tells."""
    return _fault(path, version_of(path))


def version_of(path: Path | None) -> str | None:
    """Changes when the picture does, so that an open page fetches it again."""
    try:
        return f"{path.stat().st_ctime_ns:x}" if path else None
    except OSError:
        return None


def for_a_page(path: Path) -> tuple[bytes, str]:
    """The picture and its media type. A large one is scaled down, since twenty photographs would stall the tablet."""
    content, kind = _cached(path, version_of(path))
    return content, f"image/{kind}"


def shrunk(file: IO[bytes]) -> tuple[bytes, str]:
    """The picture, upright and no larger than the tablet needs, and its kind, such as "png"."""
    with _one_at_a_time, _opened(file) as (image, kind, size):
        if max(image.size) <= LONGEST_SIDE and size <= SMALL_FILE:
            file.seek(0)
            return file.read(), kind.lower()
        is_transparent = image.has_transparency_data
        if image.mode in ("1", "P"):  # these are not smoothed when they are scaled
            image = image.convert("RGBA")
        elif image.mode.startswith("I"):
            image = image.point(lambda value: value / 256).convert("L")
        image.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        ImageOps.exif_transpose(image, in_place=True)
        image = image.convert("RGBA" if is_transparent else "RGB")
        kind = "png" if is_transparent and image.getchannel("A").getextrema()[0] != 255 else "jpeg"
        (image if kind == "png" else image.convert("RGB")).save(content := io.BytesIO(), kind, quality=90)
        return content.getvalue(), kind


@lru_cache(64)
def _cached(path: Path, _version: str | None) -> tuple[bytes, str]:
    with path.open("rb") as file:
        return shrunk(file)


@lru_cache(2048)
def _fault(path: Path, _version: str | None) -> str | None:
    with suppress(OSError), path.open("rb") as file:
        try:
            with _opened(file):
                return None
        except UserError as error:
            return str(error)
    return UNREADABLE


@contextmanager
def _opened(file: IO[bytes]) -> Iterator[tuple[Image.Image, str, int]]:
    """The picture, not yet decoded, with its kind and its size in bytes."""
    if (size := file.seek(0, io.SEEK_END)) > LARGEST_FILE:
        raise UserError(TOO_LARGE)
    try:
        image = Image.open(file, formats=list(BYTES_A_PIXEL))
        kind = "JPEG" if image.format == "MPO" else str(image.format)  # a phone's JPEG may hold further pictures
        if image.width * image.height * (BYTES_A_PIXEL[kind] + _held_undecoded(image)) > MOST_MEMORY:
            raise UserError(TOO_LARGE)
        yield image, kind, size
    except Image.DecompressionBombError as error:
        raise UserError(TOO_LARGE) from error
    except (OSError, ValueError, SyntaxError) as error:
        raise UserError(UNREADABLE) from error


def _held_undecoded(image: Image.Image) -> float:
    """A progressive JPEG is kept whole while it is read, at two bytes for each sample of each colour."""
    samples = [across * down for _, across, down, _ in getattr(image, "layer", ())]
    return 2 * sum(samples) / max(samples) if image.info.get("progressive") and any(samples) else 0
