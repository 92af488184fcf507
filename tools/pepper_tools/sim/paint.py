"""Draws everything but heads: with simple shading, no shadows, and in one pass."""

import math

import numpy as np

from pepper_app.geometry import Array, Intrinsics, Transform
from pepper_tools.render.mesh import Mesh
from pepper_tools.render.raster import compiled, vertex_normals
from pepper_tools.sim.solids import GAMMA

NEAREST = 0.08  # a triangle with a corner nearer than this is dropped
FROM_ABOVE = (0.45, 0.45, 0.77)


class Painted:
    """A mesh whose shading is worked out once. `light` is a direction in the mesh's own frame."""

    def __init__(self, mesh: Mesh, light: tuple[float, ...] = FROM_ABOVE, ambient: float = 0.5) -> None:
        lit = ambient + (1 - ambient) * abs(vertex_normals(mesh.vertices, mesh.triangles) @ light)
        self._mesh = mesh
        self._bgr = (255 * (mesh.colours[:, ::-1] * lit[:, None]).clip(0, 1) ** (1 / GAMMA)).astype(np.float32)

    def draw(self, image: Array, depths: Array, camera: Intrinsics, camera_from_mesh: Transform) -> None:
        projection = camera.matrix @ np.column_stack([camera_from_mesh.rotation, camera_from_mesh.translation])
        _paint(self._mesh.vertices, self._mesh.triangles, self._bgr, projection, image, depths)


@compiled
def _paint(vertices: Array, triangles: Array, colours: Array, projection: Array, image: Array, depths: Array) -> None:
    height, width = depths.shape
    seen = np.empty((len(vertices), 3))  # pixel x and y, and inverse depth, which is linear across the picture
    for index in range(len(vertices)):
        for axis in range(3):
            row = projection[axis]
            seen[index, axis] = row[0] * vertices[index, 0] + row[1] * vertices[index, 1] + row[2] * vertices[index, 2]
            seen[index, axis] += row[3]
        inverse = 1 / seen[index, 2] if seen[index, 2] > NEAREST else 0
        seen[index, 0], seen[index, 1], seen[index, 2] = seen[index, 0] * inverse, seen[index, 1] * inverse, inverse

    for index in range(len(triangles)):
        a, b, c = triangles[index, 0], triangles[index, 1], triangles[index, 2]
        ax, bx, cx, ay, by, cy = seen[a, 0], seen[b, 0], seen[c, 0], seen[a, 1], seen[b, 1], seen[c, 1]
        top, bottom = max(math.ceil(min(ay, by, cy)), 0), min(math.floor(max(ay, by, cy)), height - 1)
        left, right = max(min(ax, bx, cx), 0), min(max(ax, bx, cx), width - 1)
        area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
        if top > bottom or left > right or abs(area) < 1e-9 or min(seen[a, 2], seen[b, 2], seen[c, 2]) == 0:
            continue
        u_x, u_y, v_x, v_y = (cy - ay) / area, (ax - cx) / area, (ay - by) / area, (bx - ax) / area
        for y in range(top, bottom + 1):
            # The shares of the corners b and c at this row's x = 0, and the span in which no share is negative.
            u, v, start, end = u_y * (y - ay) - u_x * ax, v_y * (y - ay) - v_x * ax, left, right
            for share, slope in ((u, u_x), (v, v_x), (1 - u - v, -u_x - v_x)):
                if slope > 1e-12:
                    start = max(start, (-1e-6 - share) / slope)
                elif slope < -1e-12:
                    end = min(end, (-1e-6 - share) / slope)
            if start > end:
                continue
            near, near_x = _along(seen[:, 2], a, b, c, u, v, u_x, v_x)
            blue, blue_x = _along(colours[:, 0], a, b, c, u, v, u_x, v_x)
            green, green_x = _along(colours[:, 1], a, b, c, u, v, u_x, v_x)
            red, red_x = _along(colours[:, 2], a, b, c, u, v, u_x, v_x)
            pixels, row_depths = image[y], depths[y]
            for x in range(np.uint64(math.ceil(start)), np.uint64(math.floor(end) + 1)):
                at = np.float64(np.int32(x))
                if (near + near_x * at) * row_depths[x] > 1:
                    row_depths[x] = 1 / (near + near_x * at)
                    pixels[x, 0] = np.int32(blue + blue_x * at + 0.5)
                    pixels[x, 1] = np.int32(green + green_x * at + 0.5)
                    pixels[x, 2] = np.int32(red + red_x * at + 0.5)


@compiled
def _along(values: Array, a: int, b: int, c: int, u: float, v: float, u_x: float, v_x: float) -> tuple[float, float]:
    """A value at the start of a row, and its change from one pixel to the next."""
    to_b, to_c = values[b] - values[a], values[c] - values[a]
    return values[a] + u * to_b + v * to_c, u_x * to_b + v_x * to_c
