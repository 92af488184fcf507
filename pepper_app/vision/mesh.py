"""MediaPipe's face mesh."""

from dataclasses import dataclass

import cv2

from pepper_app.geometry import EYE_SPAN, Array, Intrinsics, length
from pepper_app.vision.crop import View
from pepper_app.vision.engine import Network
from pepper_app.vision.manifest import FACE_NETWORKS
from pepper_app.vision.region import INPUT_PX, Region

EYE_CORNERS = [33, 133, 362, 263]  # from the picture's left
LIDS = [160, 159, 158, 144, 145, 153, 387, 386, 385, 373, 374, 380]
BROWS, OUTLINE = [70, 105, 107, 300, 334, 336], [10, 168, 1, 152, 234, 454]
TELLING = [*EYE_CORNERS, *LIDS, *BROWS, *OUTLINE]


@dataclass(frozen=True)
class Landmarks:
    pixels: Array  # 468 of x and y
    depths: Array  # away from the camera, on the scale of pixels
    is_face: bool

    def view(self, camera: Intrinsics) -> View:
        return _view(self._in_space(camera))

    def shape(self, camera: Intrinsics) -> Array:
        """The telling points in the axes of the face's view, in eye spans, as one flat vector."""
        points = self._in_space(camera)
        view = _view(points)
        return ((points - view.eyes) @ view.view_from_camera.T / EYE_SPAN).ravel()

    def _in_space(self, camera: Intrinsics) -> Array:
        """The telling points, taking the outer eye corners to be EYE_SPAN apart."""
        rays, depths = camera.rays(self.pixels[TELLING]), self.depths[TELLING]
        points = rays * (1 + (depths - depths[:4].mean()) / camera.fx * rays[:, 2])[:, None]
        return points * (EYE_SPAN / length(points[3] - points[0]))


def _view(points: Array) -> View:
    return View.of(points[:4].mean(0), points[2:4].sum(0) - points[:2].sum(0))


class FaceMesh:
    def __init__(self) -> None:
        self._network = Network(FACE_NETWORKS / f"mesh{Network.SUFFIX}")

    def __call__(self, image: Array, region: Region) -> Landmarks:
        coordinates, logit = self._network(region.tensor(image, 0, cv2.BORDER_REPLICATE))
        points = coordinates.reshape(-1, 3)
        return Landmarks(region.to_picture(points[:, :2]), points[:, 2] * (region.side / INPUT_PX), logit.item() > 0)
