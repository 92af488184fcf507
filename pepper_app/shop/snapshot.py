"""Everything that is known about one frame once it has been decided on."""

from dataclasses import dataclass

from pepper_app.attention.decision import Decision
from pepper_app.attention.observation import Observation
from pepper_app.robot.camera import Frame
from pepper_app.shop.controls import Controls
from pepper_app.site.model import Site
from pepper_app.vision.face import Face
from pepper_app.vision.picture import Picture


@dataclass(frozen=True)
class Snapshot:
    frame: Frame
    controls: Controls
    faces: list[Face]
    observation: Observation
    decision: Decision
    eye_colour: int
    vision_seconds: float
    decision_seconds: float


class LatestPicture:
    """Remembers the last snapshot that has a picture, and counts how many there have been."""

    TIMES = 8

    def __init__(self) -> None:
        self.snapshot: Snapshot | None = None
        self.count = 0
        self.times: tuple[float, ...] = ()  # of the last few

    def on_snapshot(self, snapshot: Snapshot) -> None:
        if snapshot.frame.yuv is not None:
            self.snapshot, self.count = snapshot, self.count + 1
            self.times = (*self.times, snapshot.frame.t)[-self.TIMES :]


def picture_of(frame: Frame, site: Site) -> Picture:
    """A frame's pixels, with the lens that took them."""
    assert frame.yuv is not None
    zoom = frame.yuv.shape[1] / 640  # NAOqi may send another size than was asked
    return Picture(frame.yuv, site.camera if zoom == 1 else site.camera.window(0, 0, zoom))
