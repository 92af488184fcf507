"""The compiled inner loops that turn triangles into pixels."""

import math

import numpy as np
from numba import njit

from pepper_app.geometry import Array

compiled = njit(cache=True, fastmath=True, nogil=True, error_model="numpy")

FAR = 1e9


@compiled
def rasterise(points: Array, triangles: Array, width: int, height: int, one_sided: int) -> tuple[Array, Array]:
    """For points as (pixel x, pixel y, depth): each pixel's nearest triangle, or -1, and its depth.

    The first `one_sided` triangles are skipped where they face away.
    """
    nearest = np.full((height, width), -1, np.int32)
    depths = np.full((height, width), FAR, np.float32)
    for index in range(len(triangles)):
        # Unsigned indices spare numba its check for negative ones, which doubles the speed.
        a, b, c = np.uint32(triangles[index, 0]), np.uint32(triangles[index, 1]), np.uint32(triangles[index, 2])
        ax, bx, cx = points[a, 0], points[b, 0], points[c, 0]
        ay, by, cy = points[a, 1], points[b, 1], points[c, 1]
        area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
        if index < one_sided and area > 0:
            continue
        top, bottom = max(math.ceil(min(ay, by, cy)), 0), min(math.floor(max(ay, by, cy)), height - 1)
        left, right = max(math.ceil(min(ax, bx, cx)), 0), min(math.floor(max(ax, bx, cx)), width - 1)
        if left > right or top > bottom or abs(area) < 1e-9:
            continue
        u_x, u_y, v_x, v_y = (cy - ay) / area, (ax - cx) / area, (ay - by) / area, (bx - ax) / area
        depth_a, depth_u, depth_v = points[a, 2], points[b, 2] - points[a, 2], points[c, 2] - points[a, 2]
        for y in range(np.uint64(top), np.uint64(bottom + 1)):
            dx, dy = np.float32(left) - ax, np.float32(y) - ay
            u, v = u_x * dx + u_y * dy, v_x * dx + v_y * dy
            for x in range(np.uint64(left), np.uint64(right + 1)):
                depth, before = depth_a + u * depth_u + v * depth_v, depths[y, x]
                shows = (min(u, v, np.float32(1) - u - v) > np.float32(-1e-4)) & (depth < before)
                depths[y, x] = depth if shows else before
                nearest[y, x] = index if shows else nearest[y, x]
                u, v = u + u_x, v + v_x
    return nearest, depths


@compiled
def interpolate(points: Array, triangles: Array, nearest: Array, attributes: Array) -> Array:
    """Spreads each vertex's attributes over the pixels that `rasterise` gave its triangles."""
    height, width = nearest.shape
    spread = np.zeros((height, width, attributes.shape[1]), np.float32)
    for y in range(height):
        for x in range(width):
            index = nearest[y, x]
            if index >= 0:
                a, b, c = triangles[index, 0], triangles[index, 1], triangles[index, 2]
                ax, ay = points[a, 0], points[a, 1]
                bx, by, cx, cy = points[b, 0] - ax, points[b, 1] - ay, points[c, 0] - ax, points[c, 1] - ay
                scale = 1 / (bx * cy - by * cx)
                u = np.float32(((x - ax) * cy - (y - ay) * cx) * scale)
                v = np.float32(((y - ay) * bx - (x - ax) * by) * scale)
                for k in range(attributes.shape[1]):
                    first = attributes[a, k]
                    spread[y, x, k] = first + u * (attributes[b, k] - first) + v * (attributes[c, k] - first)
    return spread


@compiled
def vertex_normals(vertices: Array, triangles: Array) -> Array:
    normals = np.zeros_like(vertices)
    for index in range(len(triangles)):
        a, b, c = triangles[index, 0], triangles[index, 1], triangles[index, 2]
        for axis in range(3):
            i, j = (axis + 1) % 3, (axis + 2) % 3
            area = (vertices[b, i] - vertices[a, i]) * (vertices[c, j] - vertices[a, j])
            area -= (vertices[b, j] - vertices[a, j]) * (vertices[c, i] - vertices[a, i])
            normals[a, axis] += area
            normals[b, axis] += area
            normals[c, axis] += area
    for index in range(len(normals)):
        scale = 1 / math.sqrt(normals[index, 0] ** 2 + normals[index, 1] ** 2 + normals[index, 2] ** 2 + 1e-20)
        for axis in range(3):
            normals[index, axis] *= scale
    return normals


@compiled
def blurred(values: Array, triangles: Array) -> Array:
    """Each vertex's values, averaged over the triangles that it belongs to."""
    sums, counts = np.zeros_like(values), np.zeros((len(values), 1), np.float32)
    for index in range(len(triangles)):
        a, b, c = triangles[index, 0], triangles[index, 1], triangles[index, 2]
        for vertex in (a, b, c):
            counts[vertex, 0] += 3
            for k in range(values.shape[1]):
                sums[vertex, k] += values[a, k] + values[b, k] + values[c, k]
    return sums / np.maximum(counts, np.float32(1))


@compiled
def unshadowed(depths: Array, points: Array, softness: float) -> Array:
    """How much of a light reaches each point, given the depths that the light sees."""
    lit = np.ones(len(points), np.float32)
    for index in range(len(points)):
        x, y, depth = points[index, 0], points[index, 1], points[index, 2]
        if 0 <= x < depths.shape[1] - 1 and 0 <= y < depths.shape[0] - 1:
            total = 0.0
            for row in range(int(y), int(y) + 2):
                for column in range(int(x), int(x) + 2):
                    clear = min(max(1 + (depths[row, column] - depth) / softness, 0.0), 1.0)
                    total += clear * (1 - abs(x - column)) * (1 - abs(y - row))
            lit[index] = total
    return lit
