"""Turns a clean face into what the robot would see: a poor camera's picture, cropped a little off the mark.

An answer is NaN where a crop does not teach it.
"""

import cv2
import numpy as np

from pepper_app.geometry import EYE_SPAN, Array, Intrinsics, angle_between, yaw_pitch
from pepper_app.vision import crop, outputs
from pepper_app.vision.crop import View
from pepper_tools.render import framing
from pepper_tools.render.mesh import bump, log_uniform
from pepper_tools.train import renders

EYE_CONTACT_ANGLE, EYE_CONTACT_BLUR = np.radians([6, 1])
CLOSED = 0.7
# How far crops slip (right and down in pixels, log zoom and roll), as standard deviations, and how often.
SLIPS = {
    "centred": ([1.1, 1.1, 0.03, 0.025], 0.77),
    "moved since the last frame": ([5, 5, 0.09, 0.09], 0.11),
    "caught on a fringe, a brow or a mask": ([9, 19, 0.2, 0.22], 0.085),
    "decoy": ([5, 8, 0.2, 0.15], 0.035),
}
ON_THE_EYES = np.array([10, 8, 0.25, 0.3])  # a crop that slips further shows no gaze, but still leads to the eyes
WITHIN_REACH = np.array([30, 34, 0.6, 0.7])
# Millimetres from between the eyes (x, y, width, height), and the range of the change in log brightness.
SOCKET_PATCHES = np.array(
    [
        [32, -7.5, 11, 4, -0.1, 0.35],  # the upper lid, which comes down with the gaze
        [27, -14, 14, 4, -0.35, 0.1],  # the hollow above it
        [15, 0, 7, 12, -0.45, 0.05],  # beside the nose
        [27, 12, 15, 7, -0.45, 0.08],  # under the eye
        [0, -38, 60, 16, -0.05, 0.3],  # the forehead
    ]
)
DEEPER_SOCKETS = 0.55
_NOISE = np.random.default_rng(0).standard_normal((512, 512), np.float32)
_SPREADS, _CHANCES = zip(*SLIPS.values(), strict=True)
_THRESHOLDS = np.cumsum(_CHANCES)[:-1]


def photographed(render: np.void, span_px: float, rng: np.random.Generator) -> tuple[Array, Intrinsics, View]:
    """The render through a random camera, with `span_px` between the eye corners; that camera; and the true view."""
    side = round(span_px / framing.SPAN_PX * framing.SIDE_PX)
    image = cv2.resize(render["image"], (side, side), interpolation=cv2.INTER_AREA).astype(np.float32)
    if rng.random() < 0.75:
        image = cv2.GaussianBlur(image, (5, 5), rng.uniform(0.3, 1.2), sigmaY=rng.uniform(0.3, 1.2))
    uneven = np.exp(rng.normal(0, rng.uniform(0, 0.16), rng.integers(2, 12, 2))).astype(np.float32)
    image = cv2.pow(image / 128 + 1e-3, log_uniform(rng, 0.75, 1.45)) * cv2.resize(uneven, (side, side))
    top, left = rng.integers(0, len(_NOISE) - side, 2)
    noise = _NOISE[top : top + side, left : left + side]
    if rng.random() < 0.5:
        noise = cv2.GaussianBlur(noise, (3, 3), 0.7) * 1.8
    image = image * log_uniform(rng, 35, 150) + noise * log_uniform(rng, 0.3, 3) + rng.uniform(-6, 20)
    if rng.random() < 0.3:
        image += (image - cv2.GaussianBlur(image, (5, 5), 1.1)) * rng.uniform(0.2, 1)
    image = image.clip(0, 255).astype(np.uint8)
    if rng.random() < 0.7:
        _, jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(60, 99))])
        image = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE))
    camera = framing.camera_for(float(render["distance"]), float(render["span"])).window(0, 0, side / framing.SIDE_PX)
    return image, camera, framing.straight_ahead(float(render["distance"] * EYE_SPAN / render["span"]))


def example(render: np.void, rng: np.random.Generator, least_span_px: float = 25) -> tuple[Array, Array]:
    """The network's input, and its right answer."""
    image, camera, truth = photographed(render, log_uniform(rng, least_span_px, 80), rng)
    kind = int(np.searchsorted(_THRESHOLDS, rng.random()))
    is_decoy, view = kind == len(SLIPS) - 1, truth.shifted(*rng.normal(0, _SPREADS[kind]))
    pixels, shift = view.crop(decoy(image, rng) if is_decoy else image, camera), view.shift_to(truth)
    if not is_decoy and rng.random() < DEEPER_SOCKETS:
        pixels = with_deeper_sockets(pixels, render, shift, rng)
    obstruct(pixels, rng)

    answer = np.full(len(outputs.OUTPUTS), np.nan, np.float32)
    answer[outputs.FACE] = on_the_eyes = not is_decoy and (abs(shift) < ON_THE_EYES).all()
    if not is_decoy and (abs(shift) < WITHIN_REACH).all():
        answer[outputs.SHIFT] = shift
    if on_the_eyes:
        answer[outputs.HEAD] = yaw_pitch(view.view_from_camera @ render["facing"])
        answer[outputs.LOG_SIZE] = np.log(render["span"] / EYE_SPAN)
        answer[outputs.EYES_CLOSED] = closed = render["closed"] > CLOSED
        beyond = (angle_between(render["gaze"], -truth.eyes) - EYE_CONTACT_ANGLE) / EYE_CONTACT_BLUR
        answer[outputs.EYE_CONTACT] = 0 if closed else 0.5 - 0.5 * np.tanh(beyond / 2)
        if not closed:  # so that nearly shut eyes read as a steep look down, and not as a blink's average
            answer[outputs.GAZE] = yaw_pitch(view.view_from_camera @ render["gaze"])
    if rng.random() < 0.5:
        return crop.standardise(cv2.flip(pixels, 1)), answer * outputs.MIRROR
    return crop.standardise(pixels), answer


def refusal(mistake: np.void, rng: np.random.Generator) -> tuple[Array, Array]:
    """The example for something that was mistaken for eyes."""
    image, camera, view = photographed(mistake, log_uniform(rng, 25, 80), rng)
    answer = np.full(len(outputs.OUTPUTS), np.nan, np.float32)
    answer[outputs.FACE] = 0
    pixels = view.shifted(*rng.normal(0, [2, 2, 0.06, 0.06])).crop(image, camera)
    return crop.standardise(cv2.flip(pixels, 1) if rng.random() < 0.5 else pixels), answer


def obstruct(pixels: Array, rng: np.random.Generator) -> None:
    """Sometimes something covers a part of the crop, or the picture's edge cuts it."""
    if rng.random() < 0.2:
        (left, top), (width, height) = rng.integers(0, [crop.WIDTH - 6, crop.HEIGHT - 6]), rng.integers(6, 36, 2)
        patch, cover = pixels[top : top + height, left : left + width], rng.uniform(0.3, 1)
        patch[:] = patch * (1 - cover) + cover * rng.uniform(5, 170)
    if rng.random() < 0.04:
        turned = np.rot90(pixels, int(rng.integers(4)))
        edge = rng.integers(1, 28)
        turned[:edge] = turned[edge]


def with_deeper_sockets(pixels: Array, render: np.void, shift: Array, rng: np.random.Generator) -> Array:
    """Real sockets are shaded in more ways than the renderer's, and their dark patches must not pass for eyes."""
    head_yaw, head_pitch = yaw_pitch(render["facing"])
    x, y, width, height, darkest, lightest = SOCKET_PATCHES.T
    px_per_mm = crop.SPAN_PX / (1000 * EYE_SPAN) * np.exp(shift[2])
    across = (np.arange(crop.WIDTH) - crop.EYES_PX[0] - shift[0]) / (px_per_mm * np.cos(head_yaw))
    down = (np.arange(crop.HEIGHT) - crop.EYES_PX[1] - shift[1]) / (px_per_mm * np.cos(head_pitch))
    rows, columns = bump((down[:, None] - rng.normal(y, 1.5)) / height, 1), bump((abs(across)[:, None] - x) / width, 1)
    return cv2.convertScaleAbs(pixels * np.exp(rows * rng.uniform(darkest, lightest) @ columns.T))


def decoy(image: Array, rng: np.random.Generator) -> Array:
    """A picture with no upright eyes in its middle: a face that is turned over, another part of one, or a room."""
    kind, side = rng.random(), len(image)
    if kind < 0.45:
        return np.ascontiguousarray(np.rot90(image, rng.choice([1, 2, 2, 3])))
    if kind < 0.85:
        part = image[: round(side * rng.uniform(0.25, 0.42))] if kind < 0.68 else image[round(side * 0.62) :]
        margin = round(side * rng.uniform(0, 0.3))
        return cv2.resize(np.rot90(part[:, margin : side - margin], rng.choice([0, 0, 0, 1, 2])), (side, side))
    room = cv2.resize(cv2.convertScaleAbs(np.sqrt(renders.clutter(rng)[..., 0]), alpha=200), (side, side))
    return cv2.add(room, rng.integers(0, rng.integers(1, 9), image.shape, np.uint8))
