"""What the head's camera sees."""

import math
from typing import Protocol
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from pepper_app.geometry import Array, Intrinsics, Transform
from pepper_app.kinematics import HEAD_FROM_CAMERA
from pepper_app.site.model import Site
from pepper_tools.render.light import SKY, Lighting
from pepper_tools.render.mesh import Mesh, join
from pepper_tools.render.portrait import Portrait
from pepper_tools.sim import furniture
from pepper_tools.sim.body import Body
from pepper_tools.sim.display import supports, things_on_display
from pepper_tools.sim.paint import Painted
from pepper_tools.sim.solids import GAMMA
from pepper_tools.sim.visitor import Visitor

WIDTH, HEIGHT = 640, 480
CAMERA = Intrinsics.pepper()
HEAD_RADIUS = 0.18
HEAD_PX_PER_METRE = 850  # heads are drawn at least this fine, and averaged down
EXPOSURE_TIME = 1 / 60
_LINEAR = (np.arange(256, dtype=np.float32) / 255) ** np.float32(GAMMA)


class Backdrop(Protocol):
    def draw(self, image: Array, depths: Array, camera_from_robot: Transform) -> None: ...


class Scene:
    def __init__(self, site: Site, rng: np.random.Generator, room: Mesh | None = None) -> None:
        self.visitors: list[Visitor] = []
        self.backdrop: Backdrop | None = None
        self.light = 1.0  # less dims the picture, and leaves its noise as it is
        self._rng, self._room = rng, room or furniture.room(rng)
        self._bodies: WeakKeyDictionary[Visitor, Body] = WeakKeyDictionary()
        self.relight()
        self._softness = rng.uniform(0.4, 0.7)
        self._noise = rng.normal(0, rng.uniform(1, 3), (HEIGHT + 64, WIDTH + 64, 3)).round().astype(np.int8)
        self.furnish(site)

    def furnish(self, site: Site) -> None:
        self._furnished = Painted(join([*things_on_display(site), *supports(site), self._room]))
        self._still: tuple[Array, Array, Array] | None = None

    def body_of(self, visitor: Visitor) -> Body:
        if visitor not in self._bodies:
            self._bodies[visitor] = self._dress(visitor)
        return self._bodies[visitor]

    def _dress(self, visitor: Visitor) -> Body:
        return Body(visitor.person, visitor.eyes[2], visitor.clothes)

    def relight(self) -> None:
        rng = self._rng
        self._set_light(Lighting.random(rng, hard=rng.random() < 0.15), rng.uniform(0.55, 1))

    def _set_light(self, lighting: Lighting, brightness: float) -> None:
        """`lighting` is in a level camera's axes, and `brightness` is that of a white face."""
        on_a_face = np.maximum(0.1 - SKY[:, 2], 0) @ lighting.radiance(SKY) / 11 + lighting.lamp_power * max(
            -lighting.lamp[2], 0
        )
        self._exposure = float(brightness / on_a_face)
        self._lighting = lighting.turned(HEAD_FROM_CAMERA.rotation)

    def photograph(self, t: float, robot_from_camera: Transform, turning: Array) -> Array:
        """Renders the camera's picture, as BGR. `turning` is the head's speed in yaw and pitch."""
        camera_from_robot = robot_from_camera.inverse()
        image, depths = self._empty_room(camera_from_robot)
        if self.backdrop:
            self.backdrop.draw(image, depths, camera_from_robot)
        for visitor in sorted(self.visitors, key=lambda visitor: -visitor.pose(t).robot_from_body.translation[0]):
            self._draw_visitor(visitor, t, image, depths, camera_from_robot)

        smear = np.maximum(abs(turning) * EXPOSURE_TIME * CAMERA.fx, 1).round().astype(int)
        image = cv2.GaussianBlur(cv2.blur(image, smear.tolist()) if smear.max() > 1 else image, (3, 3), self._softness)
        top, left = self._rng.integers(64, size=2)
        image = image if self.light == 1 else cv2.convertScaleAbs(image, alpha=self.light)
        return cv2.add(image, self._noise[top : top + HEIGHT, left : left + WIDTH], dtype=cv2.CV_8U)

    def _empty_room(self, camera_from_robot: Transform) -> tuple[Array, Array]:
        pose = np.c_[camera_from_robot.rotation, camera_from_robot.translation]
        if self._still is None or abs(self._still[0] - pose).max() > 1e-5:
            image, depths = np.full((HEIGHT, WIDTH, 3), 110, np.uint8), np.full((HEIGHT, WIDTH), 99, np.float32)
            self._furnished.draw(image, depths, CAMERA, camera_from_robot)
            self._still = pose, image, depths
        return self._still[1].copy(), self._still[2].copy()

    def _draw_visitor(
        self, visitor: Visitor, t: float, image: Array, depths: Array, camera_from_robot: Transform
    ) -> None:
        pose, body = visitor.pose(t), self.body_of(visitor)
        camera_from_head = camera_from_robot @ pose.robot_from_head
        centre = camera_from_head(np.array([0, 0.008, 0.06]))
        window = (
            _window(CAMERA.project(centre), HEAD_RADIUS * CAMERA.fx * np.linalg.norm(centre) / centre[2] ** 2)
            if centre[2] > 0.3
            else None
        )
        if window:
            zoom = max(math.ceil(HEAD_PX_PER_METRE * centre[2] / CAMERA.fx), 1)
            height, width = depths[window].shape
            size, camera = (width * zoom, height * zoom), CAMERA.window(window[1].start, window[0].start, zoom)
            behind = cv2.resize(
                cv2.LUT(image[window][..., ::-1], _LINEAR / self._exposure), size, interpolation=cv2.INTER_NEAREST
            )
            person = body.wearer(pose.robot_from_head.inverse() @ pose.robot_from_body)
            portrait = Portrait(
                person, camera_from_head, self._lighting.turned(camera_from_robot.rotation), camera, size
            )
            head, head_depths = portrait.draw(pose.look, behind)
            head = cv2.resize(head, (width, height), interpolation=cv2.INTER_AREA)[..., ::-1] * self._exposure
            nearer = (depths[window] > centre[2] - 0.1).view(np.uint8)
            image[window] = cv2.copyTo(
                cv2.convertScaleAbs(cv2.pow(np.maximum(head, 1e-6), 1 / GAMMA), alpha=255), nearer, image[window].copy()
            )
            depths[window] = np.minimum(depths[window], head_depths[zoom // 2 :: zoom, zoom // 2 :: zoom])
        body.painted.draw(image, depths, CAMERA, camera_from_robot @ pose.robot_from_body)


def _window(centre: Array, reach: Array | float) -> tuple[slice, slice] | None:
    (left, top), (right, bottom) = np.clip([centre - reach, centre + reach + 1], 0, [WIDTH, HEIGHT]).astype(int)
    return np.s_[top:bottom, left:right] if left < right and top < bottom else None
