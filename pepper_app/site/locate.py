"""Finds the place in the room that staff tapped on in the camera's picture."""

import math

import numpy as np

from pepper_app.errors import UserError
from pepper_app.geometry import UP, Array, length, ray_meets_plane
from pepper_app.kinematics import Joints
from pepper_app.site.model import Site

FLATTEST = math.radians(8)  # a flatter ray says little about distance


def is_level(ray: Array) -> bool:
    return bool(abs(ray[2]) < math.sin(FLATTEST) * length(ray))


def tapped_point(site: Site, joints: Joints, pixel: Array, height: float, in_line_with: str | None = None) -> Array:
    """Where a tap meets a surface of that height; or else the point as far from Pepper as another product."""
    robot_from_camera = joints.robot_from_camera
    origin, ray = robot_from_camera.translation, robot_from_camera.rotation @ site.camera.rays(pixel)
    if in_line_with and (other := site.find(in_line_with)):
        reach = length(np.subtract(other.position, origin)[:2]) / length(ray[:2])
        return np.array([*(origin + ray * reach)[:2], height])
    if is_level(ray):
        raise UserError(
            "That shelf is level with Pepper's camera, which cannot judge its distance. "
            "Choose a product that it is in line with."
        )
    if (point := ray_meets_plane(origin, ray, height * UP, UP)) is None:
        raise UserError(f"A surface {height * 100:.0f} cm high cannot be where you tapped. Check the height.")
    return point
