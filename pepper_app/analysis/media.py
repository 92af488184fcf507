"""Finds and decodes pictures and videos on disk."""

import math
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np

from pepper_app.errors import UserError
from pepper_app.geometry import Array

HEIC = {".heic", ".heif"}
PICTURES = HEIC | {
    ".avif",
    ".bmp",
    ".gif",
    ".jfif",
    ".jpeg",
    ".jpg",
    ".pgm",
    ".png",
    ".ppm",
    ".tif",
    ".tiff",
    ".webp",
}
VIDEOS = {".3gp", ".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".ogv", ".webm", ".wmv"}
MOST_PIXELS = 210_000_000
LONGEST_SIDE_PX = 32_000  # OpenCV's warps go no further
USUAL_FPS = 30.0

OnError = Callable[[UserError], None]


def fail(error: UserError) -> None:
    raise error


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEOS


def gather(paths: Iterable[str | Path], on_error: OnError = fail) -> list[Path]:
    """Lists the files in the order given. A folder stands for all the pictures and videos under it, by name."""
    files = []
    for path in map(Path, paths):
        if path.is_dir():
            found = [
                file
                for file in sorted(path.rglob("*"))
                if file.suffix.lower() in PICTURES | VIDEOS
                and not any(part.startswith(".") for part in file.relative_to(path).parts)
                and file.is_file()
            ]
            if not found:
                on_error(UserError(f"{path} holds no pictures or videos. Check the folder."))
            files += found
        elif path.is_file():
            files.append(path)
        else:
            on_error(UserError(f"There is no file or folder {path}. Check the path."))
    return files


def read_picture(path: Path) -> Array:
    """Decodes a picture as 8-bit BGR, turned upright."""
    try:
        image = (
            _heic(path)
            if path.suffix.lower() in HEIC
            else cv2.imdecode(np.memmap(path, np.uint8, "r"), cv2.IMREAD_COLOR)
        )
    except OSError as error:
        raise UserError(f"Cannot read {path} ({error.strerror}). Check its permissions.") from error
    except (ValueError, EOFError, RuntimeError, SyntaxError, ImportError, cv2.error):  # each decoder has its own
        image = None
    if image is None or max(image.shape) > LONGEST_SIDE_PX:
        raise UserError(
            f"{path} is damaged, too large or no picture. Save it as JPEG or PNG, of 200 megapixels at most."
        )
    return image


def _heic(path: Path) -> Array | None:
    """Decodes HEIC, which iPhones save and OpenCV does not read."""
    import pi_heif  # only here, because the robot has no need of it

    picture = pi_heif.open_heif(path, bgr_mode=True)
    return np.asarray(picture)[..., :3].copy() if math.prod(picture.size) <= MOST_PIXELS else None


class Video:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._capture = cv2.VideoCapture(str(path.absolute()))
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # some versions leave a phone's video on its side
        fps = self._capture.get(cv2.CAP_PROP_FPS)
        self.fps = fps if math.isfinite(fps) and 0 < fps <= 1000 else USUAL_FPS
        self.length = max(int(self._capture.get(cv2.CAP_PROP_FRAME_COUNT)), 0)

    def __iter__(self) -> Iterator[Array]:
        more, image = self._capture.read()
        if not more:
            raise UserError(f"{self._path} is missing, damaged or no video. Check the path, or save it as MP4.")
        while more:
            yield image
            more, image = self._capture.read()


def frame_count(path: Path) -> int:
    return Video(path).length if is_video(path) else 1
