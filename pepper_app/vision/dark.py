"""Noise hides dark eyes, and the network then falls back on the head. A tracked face's last crop helps to see them."""

import math

import cv2

from pepper_app.geometry import Array
from pepper_app.vision import outputs
from pepper_app.vision.crop import EYE_BAND, EYES_PX
from pepper_app.vision.reading import Reading

DARK = 18  # grey levels around the eyes


def is_dark(pixels: Array) -> bool:
    return cv2.mean(pixels[EYE_BAND])[0] < DARK


def averaged(crop: Array, before: Reading) -> Array:
    """With the last crop, which was averaged in its turn. That leaves about half the noise, and one frame's lag."""
    right, down, zoom, roll = before.answer[outputs.SHIFT].tolist()
    centring = cv2.getRotationMatrix2D(EYES_PX, -math.degrees(roll), math.exp(zoom))
    centring[:, 2] += right, down
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return (crop + cv2.warpAffine(before.crop, centring, crop.shape[::-1], None, flags, cv2.BORDER_REPLICATE)) / 2
