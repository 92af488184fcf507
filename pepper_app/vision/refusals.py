"""Detections in which no eyes were found. A face in profile would otherwise be examined at every sweep."""

from dataclasses import dataclass

from pepper_app.vision.detector import Detection

LONGEST_REST = 1.6  # seconds
SAME_EYES, SAME_SCORE = 0.2, 0.12  # a share of the box; and more than this is gained by turning to the camera


@dataclass(frozen=True)
class Refusal:
    detection: Detection
    first: float
    latest: float

    def is_of(self, detection: Detection) -> bool:
        moved = abs(detection.eyes - self.detection.eyes).max() / detection.size
        return moved < SAME_EYES and detection.score < self.detection.score + SAME_SCORE


class Refusals:
    """Each rests for twice as long as it has been refused, so that one bad frame delays nobody."""

    def __init__(self) -> None:
        self._refusals: list[Refusal] = []

    def holds(self, detection: Detection, t: float) -> bool:
        return any(
            t - one.latest < min(2 * (one.latest - one.first), LONGEST_REST) and one.is_of(detection)
            for one in self._refusals
        )

    def add(self, detection: Detection, t: float) -> None:
        recent = [one for one in self._refusals if t - one.latest < 2 * LONGEST_REST]
        first = min((one.first for one in recent if one.is_of(detection)), default=t)
        self._refusals = [*(one for one in recent if not one.is_of(detection)), Refusal(detection, first, t)]
