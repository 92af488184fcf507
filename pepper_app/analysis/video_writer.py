"""Encodes a video with PyAV."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path

import av
import cv2

from pepper_app.errors import UserError
from pepper_app.geometry import Array

TICKS = 30_000  # a second; all the usual frame rates are a whole number of them


class VideoWriter:
    """An H.264 MP4, which ELAN and browsers play, in which each frame keeps its time. It is either whole or absent."""

    def __init__(self, path: Path, size: tuple[int, int]) -> None:
        self._path, self._size, self._tick = path, (size[0] + size[0] % 2, size[1] + size[1] % 2), -1
        self._container = av.open(str(path.absolute()), "w", format="mp4")
        options = {"preset": "ultrafast", "crf": "20", "g": "30"}
        self._stream = self._container.add_stream("libx264", 30, options=options)
        encoder = self._stream.codec_context
        (encoder.width, encoder.height), encoder.pix_fmt = self._size, "yuv420p"
        encoder.time_base = Fraction(1, TICKS)

    def add(self, image: Array, t: float) -> None:
        frame = av.VideoFrame.from_ndarray(self._fitted(image), "bgr24")
        frame.pts = self._tick = max(round(t * TICKS), self._tick + 1)
        with self._whole_or_absent():
            self._container.mux(self._stream.encode(frame))

    def close(self) -> None:
        if self._path.exists() or self._tick >= 0:
            with self._whole_or_absent():
                self._container.mux(self._stream.encode(None))
                self._container.close()

    def _fitted(self, image: Array) -> Array:
        """A phone that is turned changes its frames' shape, so those get black bars."""
        width, height = self._size
        if image.shape[1] > width or image.shape[0] > height:
            zoom = min(width / image.shape[1], height / image.shape[0])
            image = cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        return cv2.copyMakeBorder(image, 0, height - image.shape[0], 0, width - image.shape[1], cv2.BORDER_CONSTANT)

    @contextmanager
    def _whole_or_absent(self) -> Iterator[None]:
        try:
            yield
        except (OSError, av.FFmpegError) as error:
            with suppress(OSError, av.FFmpegError):
                self._container.close()
            self._path.unlink(missing_ok=True)
            self._tick = -1
            raise UserError(f"Cannot write {self._path}. Check the free space and the folder's permissions.") from error
