"""The latest picture and its faces, for the live view. The core never gets a picture."""

from dataclasses import dataclass

from pepper_app.attention.observation import Observation
from pepper_app.health.hardware import FRAMES_TIMED
from pepper_app.robot.camera import Frame
from pepper_app.vision.face import Face


@dataclass(frozen=True)
class Sight:
    frame: Frame
    faces: list[Face]
    observation: Observation
    seconds: float  # that seeing it took


class LatestSight:
    """Remembers the last one that has a picture, and counts how many there have been."""

    def __init__(self) -> None:
        self.sight: Sight | None = None
        self.count = 0
        self.times: tuple[float, ...] = ()  # of the last few
        self.decision_seconds = 0.0

    def note(self, sight: Sight) -> None:
        if sight.frame.yuv is not None:
            self.sight, self.count = sight, self.count + 1
            self.times = (*self.times, sight.frame.t)[-FRAMES_TIMED:]
