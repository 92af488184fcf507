"""Writes the annotated copies that `analyze --out` asks for."""

from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np

from pepper_app.analysis.result import Result
from pepper_app.geometry import Array
from pepper_app.vision.drawing import annotated

if TYPE_CHECKING:
    from pepper_app.analysis.video_writer import VideoWriter

NAME_BGR, SHADOW_BGR = (255, 200, 40), (0, 0, 0)


class AnnotatedCopies:
    """Writes each result into a folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._video: VideoWriter | None = None

    def add(self, result: Result) -> None:
        if result.frame == 0:
            self.close()
        image = _with_names(annotated(result.picture, result.looks), result)
        if result.t is None:
            write_new(free_path(self._folder, result.source, ".jpg"), cv2.imencode(".jpg", image)[1].tobytes())
            return
        from pepper_app.analysis.video_writer import VideoWriter  # the robot has no PyAV

        self._video = self._video or VideoWriter(free_path(self._folder, result.source, ".mp4"), result.picture.size)
        self._video.add(image, result.t)

    def close(self) -> None:
        video, self._video = self._video, None
        if video:
            video.close()


def _with_names(image: Array, result: Result) -> Array:
    """Those that the tables use for the regions and, in a video, for the people."""
    things = result.regions.things if result.regions else ()
    cv2.polylines(image, [region.outline.round().astype(int) for region in things], True, NAME_BGR, 2, cv2.LINE_AA)
    labels = [(region.name, region.outline.min(0)) for region in things]
    if result.regions or result.t is not None:
        labels += [(result.names[face.track], face.box[:2]) for face in result.faces]
    scale = max(image.shape) / 1280
    for name, corner in labels:
        place = np.maximum(corner - (0, 6 * scale), (0, 24 * scale)).astype(int)
        for colour, at in ((SHADOW_BGR, place + 1), (NAME_BGR, place)):
            cv2.putText(image, name, at.tolist(), cv2.FONT_HERSHEY_DUPLEX, scale, colour, 1, cv2.LINE_AA)
    return image


def free_path(folder: Path, source: str, suffix: str) -> Path:
    """Named after the source. Nothing is ever overwritten: a name that is taken gets a number."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = (folder / f"{Path(source).stem}{f'-{n}' if n > 1 else ''}{suffix}" for n in count(1))
    return next(path for path in paths if not path.exists())


def write_new(path: Path, content: bytes) -> None:
    """Leaves no part of a file on a full disk."""
    try:
        path.write_bytes(content)
    except OSError:
        path.unlink(missing_ok=True)
        raise
