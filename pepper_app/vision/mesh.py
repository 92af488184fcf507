"""MediaPipe's face mesh."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2

from pepper_app.geometry import EYE_SPAN, Array, Intrinsics, length
from pepper_app.vision.crop import View
from pepper_app.vision.engine import Network
from pepper_app.vision.manifest import FACE_NETWORKS
from pepper_app.vision.region import INPUT_PX, Region

EYE_CORNERS = [33, 133, 362, 263]  # from the picture's left


@dataclass(frozen=True)
class Landmarks:
    pixels: Array  # 468 of x and y
    depths: Array  # away from the camera, on the scale of pixels
    is_face: bool

    def view(self, camera: Intrinsics) -> View:
        corners = self.in_space(camera)
        return View.of(corners.mean(0), corners[2:].sum(0) - corners[:2].sum(0))

    def in_space(self, camera: Intrinsics, others: Sequence[int] = ()) -> Array:
        """The eye corners and then the others, taking the outer corners to be EYE_SPAN apart."""
        chosen = [*EYE_CORNERS, *others]
        rays, depths = camera.rays(self.pixels[chosen]), self.depths[chosen]
        points = rays * (1 + (depths - depths[:4].mean()) / camera.fx * rays[:, 2])[:, None]
        return points * (EYE_SPAN / length(points[3] - points[0]))


class FaceMesh:
    def __init__(self) -> None:
        self._network = Network(FACE_NETWORKS / f"mesh{Network.SUFFIX}")

    def __call__(self, image: Array, region: Region) -> Landmarks:
        coordinates, logit = self._network(region.tensor(image, 0, cv2.BORDER_REPLICATE))
        points = coordinates.reshape(-1, 3)
        return Landmarks(region.to_picture(points[:, :2]), points[:, 2] * (region.side / INPUT_PX), logit.item() > 0)
