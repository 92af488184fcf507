"""Whether the participant is on their spot, and whether they are still there at all. Nobody is recognised."""

import numpy as np

from pepper_app.errors import UserError
from pepper_app.geometry import Array, Transform, length
from pepper_app.vision.detector import windows
from pepper_app.vision.finder import SURE_DETECTION, FaceFinder
from pepper_app.vision.picture import Picture
from pepper_app.vision.region import Region

TO_ARRIVE, OUT_OF_VIEW, IDLE = 30.0, 10.0, 180.0  # the seconds after which someone has left
NEARBY = 0.8
OFF_IN_HEIGHT = 0.3
OFF_IN_RANGE, LEAST_OFF_IN_RANGE = 0.25, 0.35  # a share and metres; range comes from the face's size, which varies


def eyes_in(picture: Picture, robot_from_camera: Transform, expected: Array, finder: FaceFinder) -> list[Array]:
    """Everyone's eyes, in the robot frame. The spot gets a closer search, because a face on a far spot is tiny.

    The gaze network has no say, since the looks that it cannot read are the ones most worth collecting.
    """
    camera, image = picture.camera, picture.image
    spot = robot_from_camera.inverse()(expected)
    closer = Region(camera.project(spot), 2 * NEARBY * camera.fx / length(spot))
    found = [detection for window in [*windows(*picture.size), closer] for detection in finder.detect(image, window)]
    meshes = ((detection.score, finder.mesh(image, detection.region)) for detection in found)
    return [
        robot_from_camera(mesh.view(camera).eyes) for score, mesh in meshes if mesh.is_face or score > SURE_DETECTION
    ]


def on_the_spot(seen: list[Array], expected: Array, camera: Array, leeway: float) -> Array:
    """The eyes of whoever is on the spot: in the direction that they were seen in, and at the spot's distance."""
    if not seen:
        raise UserError("Pepper sees nobody, so that look was not stored. Stand on your spot, and face Pepper.")
    reach = length((expected - camera)[:2])

    def at_the_spots_distance(eyes: Array) -> Array:
        return camera + (eyes - camera) * reach / length((eyes - camera)[:2])

    def misses(eyes: Array) -> Array:
        """As shares of what is allowed."""
        _, right, up = at_the_spots_distance(eyes) - expected
        further = length((eyes - camera)[:2]) - reach
        return np.array([further / max(OFF_IN_RANGE * reach, LEAST_OFF_IN_RANGE), right / leeway, up / OFF_IN_HEIGHT])

    nearest = min(seen, key=lambda eyes: abs(misses(eyes)).max())
    further, right, up = misses(nearest)
    if abs(further) > 1 or abs(right) > 1:
        way = (
            ("closer" if further > 0 else "back") if abs(further) > 1 else f"to your {'left' if right > 0 else 'right'}"
        )
        raise UserError(f"You are not on your spot, so that look was not stored. Step {way}.")
    if abs(up) > 1:
        cause = f"Your eyes are {'above' if up > 0 else 'below'} the height that you gave, so that look was not stored"
        raise UserError(f"{cause}. Stand upright, or stop and correct the height.")
    return at_the_spots_distance(nearest)


class Attendance:
    """Says when a participant must be taken to have left, so that their consent never covers the next person."""

    def __init__(self, t: float) -> None:
        self._place: Array | None = None  # where they were last seen
        self._due, self._active = t + TO_ARRIVE, t

    def saw(self, t: float, seen: list[Array], expected: Array) -> None:
        """A face counts only near the spot, or near where they last were. Any other may be the researcher's."""
        for place in (expected, self._place):
            if place is not None and (near := [eyes for eyes in seen if length(eyes - place) < NEARBY]):
                self._place, self._due = near[0], t + OUT_OF_VIEW
                return

    def acted(self, t: float) -> None:
        self._active = t

    def reason_to_stop(self, t: float) -> str | None:
        if t > self._due:
            return "Pepper could not see you for a while, so it has stopped."
        return "No look was recorded for a while, so Pepper has stopped." if t - self._active > IDLE else None
