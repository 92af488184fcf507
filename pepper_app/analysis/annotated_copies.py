"""Writes the annotated copies that `analyze --out` asks for."""

from itertools import count
from pathlib import Path

import cv2

from pepper_app.analysis.result import Result
from pepper_app.errors import UserError
from pepper_app.vision.drawing import annotated


class AnnotatedCopies:
    """Writes each result into a folder. It never overwrites a file: a name that is taken gets a number."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._video: cv2.VideoWriter | None = None

    def add(self, result: Result) -> None:
        image = annotated(result.picture, result.looks)
        if result.fps is None:
            self._free_path(result, ".jpg").write_bytes(cv2.imencode(".jpg", image)[1].data)
            return
        if self._video is None or result.frame == 0:
            self.close()
            path = self._free_path(result, ".mp4")
            self._video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), result.fps, result.picture.size)
            if not self._video.isOpened():
                raise UserError(f"Cannot write {path}. Check the folder's permissions and the free space.")
        self._video.write(image)

    def close(self) -> None:
        if self._video:
            self._video.release()

    def _free_path(self, result: Result, suffix: str) -> Path:
        self._folder.mkdir(parents=True, exist_ok=True)
        stem = Path(result.source).stem
        paths = (self._folder / f"{stem}{f'-{n}' if n > 1 else ''}{suffix}" for n in count(1))
        return next(path for path in paths if not path.exists())
