"""The pictures that the page sends from the browser's webcam. Only the newest is kept, and only in memory."""

import time

import cv2
import numpy as np

from pepper_app.errors import UserError
from pepper_app.geometry import Array

SILENT_FOR = 3.0  # a page that has sent nothing for this long has been closed
LARGEST = 400_000  # bytes; the web server would put a request of over 512 kB into a temporary file


class BrowserWebcam:
    def __init__(self) -> None:
        self._picture: Array | None = None
        self._arrived = 0.0

    def receive(self, jpeg: bytes) -> None:
        picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if 0 < len(jpeg) <= LARGEST else None
        if picture is None:
            raise UserError(f"That is not a picture of up to {LARGEST // 1000} kB. Send a small JPEG.")
        self._arrived, self._picture = time.monotonic(), picture

    def stop(self) -> None:
        self._picture = None

    def newest(self) -> Array | None:
        if time.monotonic() - self._arrived > SILENT_FOR:
            self.stop()
        return self._picture
