"""Turns a clean render into what the robot would see: a poor camera's picture, cropped a little off the mark."""

import cv2
import numpy as np

from pepper_app.geometry import EYE_SPAN, Array, Intrinsics, angle_between, yaw_pitch
from pepper_app.vision import crop, outputs
from pepper_app.vision.crop import View
from pepper_tools.render.mesh import bump, log_uniform
from pepper_tools.train import renders

EYE_CONTACT_ANGLE = np.radians(6.5)
CLOSED = 0.7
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
_NOISE = np.random.default_rng(0).standard_normal((512, 512), np.float32)


def photographed(render: np.void, span_px: float, rng: np.random.Generator) -> tuple[Array, Intrinsics, View]:
    """The render through a random camera, with `span_px` between the eye corners; that camera; and the true view."""
    # Whole sixths and fifths of the render's size keep its pixels square.
    steps = round(span_px / renders.SPAN_PX * 32)
    width, height = 6 * steps, 5 * steps
    image = cv2.resize(render["image"], (width, height), interpolation=cv2.INTER_AREA).astype(np.float32)
    if rng.random() < 0.8:
        image = cv2.GaussianBlur(image, (5, 5), rng.uniform(0.3, 1.2), sigmaY=rng.uniform(0.3, 1.2))
    uneven = np.exp(rng.normal(0, rng.uniform(0, 0.16), rng.integers(2, 12, 2))).astype(np.float32)
    image = cv2.pow(image / 128 + 1e-3, log_uniform(rng, 0.75, 1.45)) * cv2.resize(uneven, (width, height))
    top, left = rng.integers(0, len(_NOISE) - width, 2)
    noise = _NOISE[top : top + height, left : left + width]
    if rng.random() < 0.5:
        noise = cv2.GaussianBlur(noise, (3, 3), 0.7) * 1.8
    image = image * log_uniform(rng, 45, 150) + noise * log_uniform(rng, 0.3, 3.2) + rng.uniform(-6, 20)
    if rng.random() < 0.3:
        image += (image - cv2.GaussianBlur(image, (5, 5), 1.1)) * rng.uniform(0.2, 1)
    image = image.clip(0, 255).astype(np.uint8)
    if rng.random() < 0.7:
        _, jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(60, 99))])
        image = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE))
    camera = renders.camera_for(float(render["distance"]), float(render["span"])).window(0, 0, steps / 32)
    return image, camera, View(np.array([0, 0, render["distance"] * EYE_SPAN / render["span"]]), np.eye(3))


def wanted(render: np.void) -> float:
    """How often to use a render, which is less where the eyes turn the same way as the head.

    Otherwise the network reads a turned head as a gaze that is turned further, and neglects the eyes.
    """
    (head, _), (gaze, _) = yaw_pitch(render["facing"]), yaw_pitch(render["gaze"])
    return float(np.clip(np.exp(-10 * head * (gaze - head)), 0.3, 1))


def example(render: np.void, rng: np.random.Generator, least_span_px: float = 22) -> tuple[Array, Array]:
    """The network's input, and its right answer."""
    image, camera, truth = photographed(render, log_uniform(rng, least_span_px, 85), rng)
    kind = rng.random()
    is_face = kind > 0.04
    # Most crops are nearly centred. Some are as far off as a face moves between frames, so that the network can track.
    slip = rng.normal(0, [1.3, 1.3, 0.035, 0.03] if kind > 0.2 else [6, 6, 0.1, 0.1])
    if not is_face:
        image, slip[:2] = spoiled(image, rng)
    view = truth.shifted(*slip)
    pixels = view.crop(image, camera)
    if is_face and rng.random() < 0.7:
        pixels = with_deeper_sockets(pixels, render, view.shift_to(truth), rng)
    if rng.random() < 0.25:
        (left, top), (width, height) = rng.integers(0, [crop.WIDTH - 6, crop.HEIGHT - 6]), rng.integers(6, 36, 2)
        patch, cover = pixels[top : top + height, left : left + width], rng.uniform(0.3, 1)
        patch[:] = patch * (1 - cover) + cover * rng.uniform(5, 170)
    if rng.random() < 0.04:  # the picture's edge cuts the face
        turned = np.rot90(pixels, int(rng.integers(4)))
        edge = rng.integers(1, 28)
        turned[:edge] = turned[edge]

    answer = np.zeros(len(outputs.OUTPUTS), np.float32)
    answer[outputs.GAZE] = yaw_pitch(view.view_from_camera @ render["gaze"])
    answer[outputs.HEAD] = yaw_pitch(view.view_from_camera @ render["facing"])
    answer[outputs.SHIFT] = view.shift_to(truth)
    answer[outputs.LOG_SIZE] = np.log(render["span"] / EYE_SPAN)
    answer[outputs.EYES_CLOSED] = closed = render["closed"] > CLOSED
    answer[outputs.EYE_CONTACT] = not closed and angle_between(render["gaze"], -truth.eyes) < EYE_CONTACT_ANGLE
    answer[outputs.FACE] = is_face
    if rng.random() < 0.5:
        return crop.standardise(cv2.flip(pixels, 1)), answer * outputs.MIRROR
    return crop.standardise(pixels), answer


def with_deeper_sockets(pixels: Array, render: np.void, shift: Array, rng: np.random.Generator) -> Array:
    """Real sockets are shaded in more ways than the renderer's, and their dark patches must not pass for eyes."""
    (head_yaw, head_pitch), (_, gaze_pitch) = yaw_pitch(render["facing"]), yaw_pitch(render["gaze"])
    x, y, width, height, darkest, lightest = SOCKET_PATCHES.T
    y = rng.normal(y, 1.2) - 5 * np.sin(gaze_pitch - head_pitch) * (np.arange(len(y)) == 0)
    px_per_mm = crop.SPAN_PX / (1000 * EYE_SPAN) * np.exp(shift[2])
    across = (np.arange(crop.WIDTH) - crop.EYES_PX[0] - shift[0]) / (px_per_mm * np.cos(head_yaw))
    down = (np.arange(crop.HEIGHT) - crop.EYES_PX[1] - shift[1]) / (px_per_mm * np.cos(head_pitch))
    rows, columns = bump((down[:, None] - y) / height, 1), bump((abs(across)[:, None] - x) / width, 1)
    return cv2.convertScaleAbs(pixels * np.exp(rows * rng.uniform(darkest, lightest) @ columns.T))


def spoiled(image: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """A picture, and an offset into it, where a tracker has lost the face."""
    kind, bearing = rng.integers(3), rng.uniform(0, 2 * np.pi)
    if kind == 0:
        return image, rng.uniform(27, 48) * np.array([np.cos(bearing), np.sin(bearing)])
    if kind == 1:
        return cv2.transpose(image), rng.normal(0, 10, 2)
    room = cv2.convertScaleAbs(np.sqrt(renders.clutter(rng)[..., 0]), alpha=200)
    return cv2.add(
        cv2.resize(room, image.shape[::-1]), rng.integers(0, rng.integers(1, 9), image.shape, np.uint8)
    ), np.zeros(2)
