"""One rendered person in front of Pepper's camera, looking anywhere."""

import numpy as np

from pepper_app.geometry import Array, direction, level_axes, unit
from pepper_app.kinematics import Joints
from pepper_app.site.model import Site
from pepper_app.vision.picture import Picture
from pepper_tools.sim.scene import CAMERA, Scene
from pepper_tools.sim.visitor import Visitor


def sitter(rng: np.random.Generator) -> tuple[Picture, Array]:
    """The picture, and the gaze in the camera frame. Every fourth person looks at the camera."""
    eyes = rng.uniform([0.7, -0.3, 1.2], [1.8, 0.3, 1.8])
    robot_from_camera = Joints(*Joints().aim(eyes)).robot_from_camera
    angles = rng.uniform([-0.7, -0.8], [0.7, 0.4]) * (rng.random() > 0.25)
    gaze = direction(*angles) @ level_axes(unit(robot_from_camera.translation - eyes))
    scene, visitor = Scene(Site(), rng), Visitor(eyes[:2], eyes[2], rng)
    scene.visitors, visitor.blinks = [visitor], False
    visitor.look_at(-1, eyes + 2 * gaze, rng.uniform(0.2, 0.9))
    return Picture(scene.photograph(0, robot_from_camera, np.zeros(2)), CAMERA), gaze @ robot_from_camera.rotation
