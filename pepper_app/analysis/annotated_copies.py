"""Writes the annotated copies that `analyze --out` asks for."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import cv2

from pepper_app.analysis.containers import set_frame_times
from pepper_app.analysis.result import Result
from pepper_app.analysis.video import USUAL_FPS, opencv_name
from pepper_app.errors import UserError
from pepper_app.geometry import Array
from pepper_app.vision.drawing import annotated


class AnnotatedCopies:
    """Writes each result into a folder. It never overwrites a file: a name that is taken gets a number."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._video: VideoCopy | None = None

    def add(self, result: Result) -> None:
        if result.frame == 0:
            self.close()
        image = annotated(result.picture, result.looks)
        if result.t is None:
            with _whole_or_absent(path := self._free_path(result, ".jpg")):
                path.write_bytes(cv2.imencode(".jpg", image)[1].data)
        else:
            self._video = self._video or VideoCopy(self._free_path(result, ".mp4"), result.picture.size)
            self._video.add(image, result.t)

    def close(self) -> None:
        video, self._video = self._video, None
        if video:
            video.close()

    def _free_path(self, result: Result, suffix: str) -> Path:
        self._folder.mkdir(parents=True, exist_ok=True)
        stem = Path(result.source).stem
        paths = (self._folder / f"{stem}{f'-{n}' if n > 1 else ''}{suffix}" for n in count(1))
        return next(path for path in paths if not path.exists())


class VideoCopy:
    """An MP4 in which each frame keeps its time. OpenCV spaces frames evenly, so the times are set at the end."""

    def __init__(self, path: Path, size: tuple[int, int]) -> None:
        self._path, self._size = path, size
        self._writer = cv2.VideoWriter(opencv_name(path), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*"mp4v"), 100, size)
        self._times: list[float] = []

    def add(self, image: Array, t: float) -> None:
        self._times.append(t)
        if self._writer.write(cv2.resize(image, self._size)) is False:  # OpenCV 4 says nothing, and `close` finds out
            raise _cannot_write(self._path)

    def close(self) -> None:
        self._writer.release()
        times = self._times
        last = times[-1] - times[-2] if len(times) > 1 else 1 / USUAL_FPS
        with _whole_or_absent(self._path):
            set_frame_times(self._path, [0, *times[1:], times[-1] + last])


@contextmanager
def _whole_or_absent(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError) as error:
        path.unlink(missing_ok=True)
        raise _cannot_write(path) from error


def _cannot_write(path: Path) -> UserError:
    return UserError(f"Cannot write {path}. Check the free space and the folder's permissions.")
