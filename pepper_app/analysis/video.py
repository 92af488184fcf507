"""Decodes a video with PyAV. The robot has no PyAV, so nothing imports this until there is a video to read."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from pepper_app.errors import UserError
from pepper_app.geometry import Array

CLOCK_RESTART = 0.5  # seconds; a stamp this far back starts another recording that was joined on
MOST_STRETCH = 4


class Video:
    """Gives every frame that decodes, as a player shows it: upright, with square pixels, and in time with the sound."""

    def __init__(self, path: Path) -> None:
        self._path, self._converter = path, VideoReformatter()
        with self._opened() as (container, stream):
            rate, stretch = float(stream.guessed_rate or 0), float(stream.sample_aspect_ratio or 1)
            self.fps = rate if 0 < rate <= 1000 else 30.0
            self.seconds = (container.duration or 0) / av.time_base  # as the file declares them, or 0
            self.length = stream.frames or round(self.seconds * self.fps)
            self._start = (container.start_time or 0) / av.time_base  # of the sound, if that comes first
            self._stretch = stretch if 1 / MOST_STRETCH < stretch < MOST_STRETCH else 1
        self._decoded = 0
        self._first_loss: float | None = None

    def __iter__(self) -> Iterator[Array]:
        return (image for image, _ in self.frames())

    def frames(self) -> Iterator[tuple[Array, float]]:
        """Each frame with its own time, in seconds from the start of the file. The times always rise."""
        self._decoded, self._first_loss, t, before = 0, None, 0.0, math.inf
        with self._opened() as (container, stream):
            for frame in _decoded(container, stream):
                if (frame is None or frame.is_corrupt) and self._first_loss is None:
                    self._first_loss = t
                if frame is None:
                    continue
                stamp = self._stamp(frame, stream)
                if not self._decoded:
                    t = stamp if stamp > 0 else 0
                elif stamp > t:
                    t = stamp
                elif t - stamp < CLOCK_RESTART:
                    t += 0.001
                else:
                    t += stamp - before if stamp > before else 1 / self.fps
                before, self._decoded = stamp, self._decoded + 1
                yield self._shown(frame), t
        if not self._decoded:
            raise self._unreadable()

    def at(self, t: float) -> Array:
        """The frame that is on show at a time."""
        shown = None
        for sooner in (0, 5):  # some formats seek to a frame that needs earlier ones
            with self._opened() as (container, stream), suppress(av.FFmpegError):
                container.seek(round((self._start + max(t - sooner, 0)) * av.time_base))
                for frame in filter(None, _decoded(container, stream)):
                    if not self._stamp(frame, stream) <= t:
                        break
                    shown = frame
            if shown:
                return self._shown(shown)
        frames = self.frames()
        image, _ = next(frames)
        for later, time in frames:
            if time > t:
                break
            image = later
        return image

    def report_damage(self) -> None:
        """Raises UserError if the frames that were given may not be all that was recorded."""
        if self._first_loss is not None or not self._is_whole():
            cause = "damaged or cut short" if self._first_loss is None else f"damaged after {self._first_loss:.2f} s"
            raise UserError(
                f"{self._path} is {cause}, and only the {self._decoded} frames that decode were read. "
                "Copy it from the original again."
            )

    def _is_whole(self) -> bool:
        """FFmpeg steps over a cut or a hole, and only its log tells.

        Listening to that log can hang a decoder's threads, so this is a pass of its own that decodes nothing.
        """
        with self._opened() as (container, _), _errors_logged() as errors:
            ends_torn = False
            try:
                for packet in container.demux():
                    ends_torn = packet.is_corrupt if packet.size else ends_torn
            except (av.FFmpegError, IndexError):
                return False
            return not ends_torn and container.format.name not in [source for _, source, _ in errors]

    @contextmanager
    def _opened(self) -> Iterator[tuple[InputContainer, av.VideoStream]]:
        try:
            container = av.open(str(self._path.absolute()))
        except av.FFmpegError as error:
            raise self._unreadable() from error
        with container:
            stream = container.streams.best("video")
            if not isinstance(stream, av.VideoStream) or stream.codec_context is None:
                raise self._unreadable()
            stream.codec_context.thread_type = "AUTO"
            yield container, stream

    def _unreadable(self) -> UserError:
        return UserError(f"{self._path} is missing, damaged or no video. Check the path, or save it as MP4.")

    def _stamp(self, frame: av.VideoFrame, stream: av.VideoStream) -> float:
        """NaN for a frame that has none. AVI stores only when a frame is decoded."""
        ticks = frame.dts if stream.container.format.name == "avi" else frame.best_effort_timestamp
        return math.nan if ticks is None else float(ticks * stream.time_base) - self._start

    def _shown(self, frame: av.VideoFrame) -> Array:
        width = round(frame.width * self._stretch)
        image: Array = self._converter.reformat(frame, width, format="bgr24", threads=1).to_ndarray()
        if (matrix := frame.side_data.get("DISPLAYMATRIX")) is None:
            return image
        (a, b, _), (c, d, _), _ = np.frombuffer(bytes(matrix), np.int32).reshape(3, 3).tolist()
        image, across, down = (image, a, d) if abs(a) >= abs(b) else (cv2.transpose(image), c, b)
        image = cv2.flip(image, 1) if across < 0 else image
        return cv2.flip(image, 0) if down < 0 else image


def _decoded(container: InputContainer, stream: av.VideoStream) -> Iterator[av.VideoFrame | None]:
    """None stands for what did not decode."""
    try:
        for packet in container.demux(stream):
            try:
                yield from packet.decode()
            except av.FFmpegError:
                yield None
    except av.FFmpegError:
        yield None


@contextmanager
def _errors_logged() -> Iterator[list[tuple[int, str, str]]]:
    level, skipping = av.logging.get_level(), av.logging.get_skip_repeated()
    av.logging.set_level(av.logging.ERROR)
    av.logging.set_skip_repeated(False)
    try:
        with av.logging.Capture() as lines:
            yield lines
    finally:
        av.logging.set_level(level)
        av.logging.set_skip_repeated(skipping)
