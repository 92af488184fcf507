"""What Pepper makes of one face in one frame. `analyze --site` and the live view report it."""

from dataclasses import dataclass, replace
from typing import Self

from pepper_app.attention.belief import ROBOT, PersonalError, hypotheses
from pepper_app.attention.observation import Gaze, in_robot_frame
from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.kinematics import Joints
from pepper_app.site.model import Site
from pepper_app.vision.face import Face

LEAST_CANDIDATE = 0.05  # the probability for being listed after the first two


@dataclass(frozen=True)
class FaceAtSite:
    """A face whose gaze has been weighed against everything at a site, by the rule that the robot decides with."""

    face: Face  # its `eye_contact` is the probability that Pepper is the target, and no longer the network's alone
    gaze: Gaze
    probabilities: list[tuple[str, float]]  # each hypothesis, and how likely it is

    @classmethod
    def of(cls, face: Face, site: Site, joints: Joints) -> Self:
        gaze = in_robot_frame(face, joints.robot_from_camera)
        chances = PersonalError().weigh(gaze, site.positions, joints).probabilities.tolist()
        return cls(replace(face, eye_contact=chances[ROBOT]), gaze, list(zip(hypotheses(site), chances, strict=True)))

    @property
    def target(self) -> str | None:
        """The name of what the face looks at, or None when Pepper would be unsure."""
        name, probability = self.likeliest
        return name if probability >= THRESHOLDS.sure else None

    @property
    def candidates(self) -> list[tuple[str, float]]:
        """The likeliest objects, the likeliest first."""
        ranked = sorted(self.probabilities[:ROBOT], key=lambda entry: -entry[1])
        return ranked[:2] + [entry for entry in ranked[2:] if entry[1] >= LEAST_CANDIDATE]

    @property
    def likeliest(self) -> tuple[str, float]:
        return max(self.probabilities, key=lambda entry: entry[1])
