"""Turns the head and the eyes in a photograph by known angles, and puts a mask on it."""

import cv2
import numpy as np
from scipy.spatial import Delaunay

from pepper_app.geometry import Array, Transform, unit
from pepper_tools.render import attire, framing
from pepper_tools.render.framing import PX_PER_MM, SIDE_PX, to_pixels
from pepper_tools.render.mesh import log_uniform, sheet
from pepper_tools.render.raster import interpolate, rasterise, vertex_normals

# How far each part moves, in millimetres, for a radian of the eye's turn. They are the renderer's averages.
IRIS_MM, UPPER_LID_MM, LOWER_LID_MM = 10.5, 11.0, 6.8
GRID = 41
BACKDROP_MM = 70


def with_turned_eyes(image: Array, eyes: Array, change: Array) -> Array:
    """Slides each iris sideways, and the lids up or down with it, by the change in the gaze's unit vector."""
    places: Array = np.indices(image.shape, np.float32)
    rows, columns = places
    across = np.arange(SIDE_PX)
    for eye in to_pixels(eyes * np.array([[[1, 1]], [[-1, 1]]])):
        left, right = sorted(eye[[0, 8], 0])
        width, upper = right - left, eye[12, 1]
        iris, lower = np.clip(eye[16, 0], left + 0.3 * width, right - 0.3 * width), max(eye[4, 1], upper + 2)
        lower_drop = change[1] * LOWER_LID_MM * PX_PER_MM
        upper_drop = change[1] * UPPER_LID_MM * PX_PER_MM * (1 if change[1] > 0 else 0.8)
        upper_drop = min(upper_drop, lower - upper + lower_drop - 1.2)
        top, bottom = upper + upper_drop, lower + lower_drop
        heights = [upper - 13 + 0.3 * max(upper_drop, 0), top - 2, top, bottom, bottom + 2, lower + 13]
        drop = np.interp(across, heights, [0, upper_drop, upper_drop, lower_drop, lower_drop, 0])
        arch = np.clip(1 - ((across - left - width / 2) / (width / 2 + 2.5)) ** 2, 0, 1) ** 0.7
        rows -= np.outer(drop, arch)

        slide = np.clip(change[0] * IRIS_MM * PX_PER_MM, 0.6 * (left - iris), 0.6 * (right - iris))
        radius = min(0.2 * width, iris + slide - left, right - iris - slide)
        profile = np.interp(across, [left - 1, iris + slide - radius, iris + slide + radius, right + 1], [0, 1, 1, 0])
        columns -= slide * np.outer(np.interp(across, [top - 4, top, bottom, bottom + 3], [0, 1, 1, 0]), profile)
    return cv2.remap(image, columns, rows, cv2.INTER_CUBIC)


def with_turned_head(image: Array, mesh: Array, motion: Transform, distance: float) -> tuple[Array, Array]:
    """Drapes the picture over its mesh, moves that, and photographs it from `distance`. Returns its depths too."""
    source = np.stack(np.meshgrid(*[np.linspace(0, SIDE_PX - 1, GRID)] * 2), -1)
    edge = (source.min(-1) == 0) | (source.max(-1) == SIDE_PX - 1)
    source[edge] += 1.2 * (source[edge] - framing.EYES_PX)  # so that the turned picture still fills its frame
    cloth = sheet(np.dstack([(source - framing.EYES_PX) / PX_PER_MM, cv2.resize(_relief(mesh), (GRID, GRID))]), 1)
    points = _projected(motion(cloth.vertices), distance)
    nearest, depths = rasterise(points, cloth.triangles, *framing.SIZE, 0)
    taken_from = interpolate(points, cloth.triangles, nearest, source.reshape(-1, 2).astype(np.float32))
    return cv2.remap(image, taken_from, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE), depths


def with_mask(
    image: Array, depths: Array, mesh: Array, camera_from_head: Array, distance: float, rng: np.random.Generator
) -> Array:
    """Fits one of the renderer's masks to a mesh that is in the picture's axes."""
    mask = attire.mask(mesh @ camera_from_head * (1.03, 1.05, 1), attire.Skull(np.zeros(3), np.full(3, 68.0)), rng)
    vertices = (mask.vertices @ camera_from_head.T).astype(np.float32)
    normals = vertex_normals(vertices, mask.triangles)
    towards_lamp = -np.sign(normals[:, 2]) * (normals @ unit(rng.normal([0, -0.8, -0.6], 0.35)))
    light = np.maximum(towards_lamp, 0) + rng.uniform(0.15, 0.8)
    against_skin = mask.colours.mean(1) * light / light.mean() / log_uniform(rng, 0.1, 0.5)
    shades = (against_skin[:, None] ** (1 / 2.2) * image[85:125, 60:132].mean()).astype(np.float32)
    points = _projected(vertices, distance)
    nearest, mask_depths = rasterise(points, mask.triangles, *framing.SIZE, 0)
    masked = np.where(mask_depths < depths + 6, interpolate(points, mask.triangles, nearest, shades)[..., 0], image)
    return cv2.convertScaleAbs(masked, alpha=290 / max(masked.max(), 290))  # a white mask dims the exposure


def _projected(millimetres: Array, distance: float) -> Array:
    points = np.add(millimetres, (0, 0, 1000 * distance))
    return np.c_[framing.camera_for(distance).project(points), points[:, 2]].astype(np.float32)


def _relief(mesh: Array) -> Array:
    """The depth of the face at every second pixel. Around the face it falls away to a backdrop."""
    places, half = (to_pixels(mesh) / 2).astype(np.float32), SIDE_PX // 2
    nearest, depths = rasterise(np.c_[places, mesh[:, 2]], _triangles(mesh), half, half, 0)
    covered = (nearest >= 0).astype(np.float32)
    rim = cv2.GaussianBlur(depths * covered + 0.003, (0, 0), 5) / (cv2.GaussianBlur(covered, (0, 0), 5) + 1e-4)
    beyond = cv2.distanceTransform((nearest < 0).view(np.uint8), cv2.DIST_L2, 3)
    return cv2.GaussianBlur(np.where(nearest < 0, (rim + 1.3 * beyond).clip(-10, BACKDROP_MM), depths), (0, 0), 1.2)


def _triangles(mesh: Array) -> Array:
    """Joins the landmarks as they lie when the face is seen from its front, where none hides another."""
    across = unit(mesh[263] - mesh[33])
    return Delaunay(np.c_[mesh @ across, mesh[:, 1]]).simplices.astype(np.int32)
