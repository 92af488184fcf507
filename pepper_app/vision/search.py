"""When and where the detector looks for new faces in a stream."""

import math
from concurrent.futures import Executor, Future

from pepper_app.vision.detector import Detection, Detector, padded_window, windows
from pepper_app.vision.picture import Picture
from pepper_app.vision.region import Region

SWEEP_PERIOD = 0.4  # every part of the picture is searched this often
PADDED_EVERY = 4  # sweeps, while nobody is in view
STALE_AFTER = 0.7


class Search:
    """With `background`, the detector runs there and its answer comes a frame or two late, but it stalls nothing."""

    def __init__(self, detect: Detector, background: Executor | None) -> None:
        self._detect, self._background = detect, background
        self._running: tuple[float, Future[list[Detection]]] | None = None
        self._sweep_started = -math.inf
        self._sweeps = self._searched = 0

    def hurry(self) -> None:
        """Starts the next sweep at once."""
        self._sweep_started = -math.inf

    def detections(self, picture: Picture, t: float, nobody_in_view: bool) -> list[Detection]:
        if self._running:
            started, answer = self._running
            if not answer.done():
                return []
            self._running = None
            if t - started < STALE_AFTER:
                return answer.result()
        due = self._windows_due(picture, t, nobody_in_view)

        def detect() -> list[Detection]:
            return [detection for window in due for detection in self._detect(picture.image, window)]

        if due and self._background:
            self._running = t, self._background.submit(detect)
            return []
        return detect()

    def _windows_due(self, picture: Picture, t: float, nobody_in_view: bool) -> list[Region]:
        """A large picture's tiles are spread over the sweep, so that no one frame pays for them all."""
        sweep, done = windows(*picture.size), self._searched
        progress = (t - self._sweep_started) / SWEEP_PERIOD
        if progress < 0.999:
            self._searched = max(done, math.ceil(len(sweep) * progress))
            return sweep[done : self._searched]
        padded = [padded_window(*picture.size)] if nobody_in_view and self._sweeps % PADDED_EVERY == 0 else []
        self._sweep_started, self._sweeps, self._searched = t, self._sweeps + 1, 1
        return sweep[:1] + sweep[max(done, 1) :] + padded
