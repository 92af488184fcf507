"""Reads a webcam on a thread of its own."""

import threading
from collections.abc import Callable

import cv2

from pepper_app.errors import UserError
from pepper_app.geometry import Array


def webcam(index: int, size: tuple[int, int] | None = None) -> Callable[[], Array]:
    """Opens a webcam, and returns a function that gives its newest picture."""
    capture = cv2.VideoCapture(index)
    if size:
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
    latest = capture.read()

    def keep_newest() -> None:
        nonlocal latest
        while latest[0]:
            latest = capture.read()

    def newest() -> Array:
        works, image = latest
        if not works:
            raise UserError(f"Camera {index} gives no picture. Try another number, or close the program that uses it.")
        if size and image.shape[1::-1] != size:
            raise UserError(f"Camera {index} gives {image.shape[1]}x{image.shape[0]}. Give that size, and its lens.")
        return image

    newest()
    threading.Thread(target=keep_newest, daemon=True).start()
    return newest
