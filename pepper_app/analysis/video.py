"""Decodes a video with the FFmpeg inside OpenCV, which the robot has too."""

import math
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2

from pepper_app.analysis.containers import is_whole
from pepper_app.errors import UserError
from pepper_app.geometry import Array

USUAL_FPS = 30.0
FEWEST_TRIES, MOST_TRIES = 50, 100_000
CLOCK_RESTART = 0.5  # seconds; a stamp this far back starts another recording that was joined on


class Video:
    """Gives every frame that decodes, as a player shows it: upright, and with square pixels."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._capture = capture = cv2.VideoCapture(opencv_name(path), cv2.CAP_FFMPEG)
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # some versions leave a phone's video on its side
        fps = capture.get(cv2.CAP_PROP_FPS)
        self.fps = fps if math.isfinite(fps) and 0 < fps <= 1000 else USUAL_FPS
        self.length = max(int(capture.get(cv2.CAP_PROP_FRAME_COUNT)), 0)
        wide, high = capture.get(cv2.CAP_PROP_SAR_NUM), capture.get(cv2.CAP_PROP_SAR_DEN)
        stretch = wide / high if 0 < high / 4 < wide < high * 4 else 1
        self._stretch = (1, stretch) if capture.get(cv2.CAP_PROP_ORIENTATION_META) % 180 else (stretch, 1)
        self._decoded = 0
        self._first_loss: float | None = None

    def __iter__(self) -> Iterator[Array]:
        return (image for image, _ in self.frames())

    def frames(self) -> Iterator[tuple[Array, float]]:
        """Each frame with its own time, in seconds from the video's start. The times always rise."""
        t = before = 0.0
        while (image := self._next_image(t)) is not None:
            stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000  # 0 for a frame that has none
            if stamp > t or not self._decoded:
                t = max(stamp, 0)
            elif stamp and t - stamp < CLOCK_RESTART:
                t += 0.001
            else:
                t += stamp - before if stamp > before else 1 / self.fps
            before, self._decoded = stamp, self._decoded + 1
            yield image, t
        if not self._decoded:
            raise UserError(f"{self._path} is missing, damaged or no video. Check the path, or save it as MP4.")

    def report_damage(self) -> None:
        """Raises UserError if the frames that were given may not be all that was recorded."""
        if self._first_loss is not None or not is_whole(self._path):
            cause = "damaged or cut short" if self._first_loss is None else f"damaged after {self._first_loss:.2f} s"
            raise UserError(
                f"{self._path} is {cause}, and only the {self._decoded} frames that decode were read. "
                "Copy it from the original again."
            )

    def _next_image(self, t: float) -> Array | None:
        """OpenCV fails alike at a damaged frame and at the end, so this tries once for each frame still due."""
        for failures in range(min(max(self.length - self._decoded, 0) + FEWEST_TRIES, MOST_TRIES)):
            decoded, image = self._capture.read()
            if decoded:
                if failures and self._first_loss is None:
                    self._first_loss = t
                across, down = self._stretch
                return image if across == down else cv2.resize(image, None, fx=across, fy=down)
        return None


def opencv_name(path: Path) -> Any:
    """OpenCV crashes on a name that is not Unicode, as those from old disks can be. It must get the bytes."""
    name = str(path.absolute())
    return name if name.encode(errors="ignore") == os.fsencode(name) else os.fsencode(name)
