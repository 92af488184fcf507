"""Stands a webcam's or a video's picture in the simulated room, so that a real person faces the simulated robot."""

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from pepper_app.analysis.video import Video
from pepper_app.geometry import Array, Intrinsics, Transform, axes_along, length
from pepper_app.kinematics import Joints
from pepper_app.site.model import Site
from pepper_app.vision.finder import FaceFinder
from pepper_app.vision.picture import Picture
from pepper_tools.sim.scene import CAMERA, HEIGHT, WIDTH
from pepper_tools.webcam import webcam

Pictures = Callable[[float], Array]  # the picture at a time
SEARCH_EVERY = 0.5


def looped(path: Path) -> Pictures:
    video = Video(path)
    frames = iter(video)
    image, shown = next(frames), 0

    def picture(t: float) -> Array:
        nonlocal frames, image, shown
        while shown + 1 <= t * video.fps:
            if (following := next(frames, None)) is None:
                frames = iter(Video(path))
            else:
                image, shown = following, shown + 1
        return image

    return picture


def live(index: int) -> Pictures:
    newest = webcam(index)
    return lambda t: newest()


class Footage:
    """The first face found goes on the visitor's mark, life size. Looking into its lens is then looking at Pepper."""

    def __init__(self, pictures: Pictures, clock: Callable[[], float], site: Site, finder: FaceFinder) -> None:
        self._pictures, self._clock, self._finder = pictures, clock, finder
        self._mark = site.visitor_eyes
        self._search_at = 0.0
        self._eyes = np.array([0, 0, 1.0])  # in the footage's camera frame

    def draw(self, image: Array, depths: Array, camera_from_robot: Transform) -> None:
        t = self._clock()
        footage = self._pictures(t)
        lens = Intrinsics.pepper(footage.shape[1], footage.shape[0])
        if t >= self._search_at:
            faces = self._finder.find(Picture(footage, lens))
            self._eyes, self._search_at = (faces[0].eyes_m, np.inf) if faces else (self._eyes, t + SEARCH_EVERY)

        # The footage is projected onto a screen through the mark, square to the robot's line of sight.
        screen_from_robot = axes_along(self._mark - Joints().robot_from_camera.translation, np.array([0, -1.0, 0]))
        sideways = camera_from_robot.rotation @ screen_from_robot[:2].T * length(self._eyes)
        camera_from_screen = np.column_stack([sideways, camera_from_robot(self._mark)])
        screen_from_footage = axes_along(self._eyes, np.array([1.0, 0, 0])) @ np.linalg.inv(lens.matrix)
        warp = CAMERA.matrix @ camera_from_screen @ screen_from_footage
        distance = camera_from_screen[2, 2]
        if distance > 0.3:
            shrink = CAMERA.fx * length(self._eyes) / (lens.fx * distance)
            softened = cv2.blur(footage, (int(0.5 / shrink) * 2 + 1,) * 2)
            shown = cv2.warpPerspective(
                softened, warp, (WIDTH, HEIGHT), image.copy(), borderMode=cv2.BORDER_TRANSPARENT
            )
            cv2.copyTo(shown, (depths > distance).view(np.uint8), image)
