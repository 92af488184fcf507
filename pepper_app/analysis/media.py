"""Finds pictures and videos on disk, and decodes the pictures."""

import io
import math
import re
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np

from pepper_app.errors import UserError
from pepper_app.geometry import Array

if TYPE_CHECKING:
    from pepper_app.analysis.video import Video

MAY_MOVE = {".apng", ".gif", ".png", ".webp"}
PICTURES = {
    *(*MAY_MOVE, ".avif", ".bmp", ".heic", ".heif", ".hif", ".jfif", ".jp2", ".jpe", ".jpeg", ".jpg"),
    *(".pbm", ".pgm", ".pnm", ".ppm", ".tif", ".tiff"),
}
VIDEOS = {
    *(".264", ".265", ".3g2", ".3gp", ".asf", ".avi", ".divx", ".dv", ".f4v", ".flv", ".h264", ".h265", ".hevc"),
    *(".m2t", ".m2ts", ".m2v", ".m4v", ".mjpeg", ".mjpg", ".mkv", ".mod", ".mov", ".mp4", ".mpeg", ".mpg", ".mts"),
    *(".mxf", ".ogv", ".qt", ".tod", ".ts", ".vob", ".webm", ".wmv", ".y4m"),
}
UNSUPPORTED = {".arw", ".braw", ".cr2", ".cr3", ".dng", ".jxl", ".nef", ".orf", ".psd", ".r3d", ".raf", ".rw2"}
MOST_PIXELS = 210_000_000
LONGEST_SIDE_PX = 32_000  # OpenCV's warps go no further

START_OF_JPEG, END_OF_JPEG = b"\xff\xd8", b"\xff\xd9"

OnError = Callable[[UserError], None]


def fail(error: UserError) -> None:
    raise error


def is_video(path: Path) -> bool:
    """An animation is a video too."""
    if (suffix := path.suffix.lower()) not in MAY_MOVE:
        return suffix in VIDEOS
    try:
        from PIL import Image

        with warnings.catch_warnings(action="ignore"), Image.open(path) as picture:
            return bool(getattr(picture, "is_animated", False))
    except Exception:  # whatever is wrong with it, reading it as a picture says why
        return False


def open_video(path: Path) -> "Video":
    try:
        from pepper_app.analysis.video import Video
    except ImportError as error:
        raise UserError(f"{path} is a video, which the robot cannot read. Analyse it on a workstation.") from error
    return Video(path)


def gather(paths: Iterable[str | Path], on_error: OnError = fail) -> list[Path]:
    """Lists the files in the order given. A folder stands for all the pictures and videos under it, by name."""
    files = []
    for path in map(Path, paths):
        if path.is_dir():
            files += _under(path, on_error)
        elif path.is_file():
            files.append(path)
        else:
            on_error(UserError(f"There is no file or folder {path}. Check the path."))
    return files


def _under(folder: Path, on_error: OnError) -> list[Path]:
    visible = [
        file
        for file in sorted(folder.rglob("*"), key=_as_people_count)
        if not any(part.startswith(".") for part in file.relative_to(folder).parts) and file.is_file()
    ]
    found = [file for file in visible if file.suffix.lower() in PICTURES or file.suffix.lower() in VIDEOS]
    twins = {file.with_suffix("") for file in found}  # a camera can save each picture both raw and as JPEG
    if left := [file for file in visible if file.suffix.lower() in UNSUPPORTED and file.with_suffix("") not in twins]:
        mend = "Export them as JPEG or MP4."
        on_error(UserError(f"{folder} has files of a kind that cannot be read ({len(left)}, as {left[0]}). {mend}"))
    elif not found:
        on_error(UserError(f"{folder} holds no pictures or videos. Check the folder."))
    return found


def _as_people_count(path: Path) -> tuple[list[list[str | int]], Path]:
    """Puts 2 before 10, in any letter case."""
    parts = (re.split(r"([0-9]+)", part.casefold()) for part in path.parts)
    return [[int(run) if index % 2 else run for index, run in enumerate(runs)] for runs in parts], path


def read_picture(path: Path) -> Array:
    """Decodes a picture as 8-bit BGR, turned upright."""
    try:
        content = np.memmap(path, np.uint8, "r")
        image = _decoder(content[:12].tobytes())(content)
    except OSError as error:
        if error.strerror:
            raise UserError(f"Cannot read {path} ({error.strerror}). Check its permissions.") from error
        image = None
    except Exception:  # each decoder has its own kinds
        image = None
    if image is None or max(image.shape) > LONGEST_SIDE_PX:
        raise UserError(
            f"{path} is damaged, too large or no picture. Save it as JPEG or PNG, of 200 megapixels at most."
        )
    return image


def _decoder(start: bytes) -> Callable[[Array], Array | None]:
    """The content decides, because exports from a phone often keep the wrong ending."""
    if start[4:] == b"ftypavif":
        return _by_pillow  # OpenCV would leave it on its side
    return _heic if start[4:8] == b"ftyp" else _jpeg if start.startswith(START_OF_JPEG) else _by_opencv


def _by_opencv(content: Array) -> Array | None:
    return cv2.imdecode(content, cv2.IMREAD_COLOR)


def _jpeg(content: Array) -> Array | None:
    """One that lacks its end is whole if no pixel depends on what follows."""
    if (image := _by_opencv(content)) is not None:
        return image
    one, other = (_by_pillow(content.tobytes() + filler * 64 + END_OF_JPEG) for filler in (b"\x00", b"\xaa"))
    return one if np.array_equal(one, other) else None


def _by_pillow(content: Array | bytes) -> Array:
    from PIL import Image, ImageOps

    with Image.open(io.BytesIO(bytes(content))) as picture:
        return cv2.cvtColor(np.asarray(ImageOps.exif_transpose(picture).convert("RGB")), cv2.COLOR_RGB2BGR)


def _heic(content: Array) -> Array | None:
    import pi_heif  # only here, because the robot has no need of it

    picture = pi_heif.open_heif(content.tobytes(), bgr_mode=True)
    return np.asarray(picture)[..., :3].copy() if math.prod(picture.size) <= MOST_PIXELS else None


def frame_count(path: Path) -> int:
    """An estimate, for a progress bar."""
    try:
        return open_video(path).length if is_video(path) else 1
    except UserError:
        return 0
