"""Whether a look ends inside the picture, and where, judged from its ray alone."""

from dataclasses import dataclass

import numpy as np

from pepper_app.geometry import Array, Intrinsics, axes_along
from pepper_app.vision.face import Face
from pepper_app.vision.head import Head
from pepper_app.vision.picture import Picture

IN_FRAME_THRESHOLD = 0.5
FEW, MANY = 192, 4096
# A ray does not say how far away its target is. Most things are within a few metres, and a look down ends sooner, on a
# table. That is 0.4 m below the eyes of someone who sits and 0.8 m if they stand, and 0.4 m below Pepper's camera.
USUAL_REACH, BELOW_THE_EYES, BELOW_THE_CAMERA, LEAST_DROP = 2.0, 0.55, 0.4, 0.25
TILT_TAKES_OVER = 1.2  # metres; further off, the camera's unknown tilt makes its height the poorer guide
SOFT_EDGE = 0.03  # of the picture
_DRAWS = np.random.default_rng(0).standard_normal((MANY // 2, 4)).repeat(2, 0)
_DRAWS[::2, 0] *= -1  # in mirrored pairs, so that a mirrored picture gives the mirrored answer
_REACHES, _DROPS = USUAL_REACH * np.exp(0.4 * _DRAWS[:, 2]), np.exp(0.3 * _DRAWS[:, 3])
_SCATTER = np.array([*_DRAWS.T[:2], np.ones(MANY)])
_RIGHT = np.array([1.0, 0, 1e-6])


@dataclass(frozen=True)
class LookEnd:
    looking: str  # robot, in_frame or out_of_frame
    in_frame: float
    point: Array | None
    heatmap: Array | None = None  # over the whole picture, with a peak of 1

    @classmethod
    def of(cls, face: Face | None, in_frame: float, point: Array | None, heatmap: Array | None = None) -> "LookEnd":
        """`in_frame` is for a look that is no eye contact."""
        in_frame *= 1 - (face.eye_contact if face else 0)
        if face and face.makes_eye_contact:
            return cls("robot", in_frame, None)
        return cls("in_frame" if in_frame >= IN_FRAME_THRESHOLD else "out_of_frame", in_frame, point, heatmap)


@dataclass(frozen=True)
class Cone:
    """A gaze ray with its uncertainty, before a camera that is roughly level."""

    eyes: Array
    gaze: Array
    sigma: Array
    camera: Intrinsics
    size: tuple[int, int]

    @classmethod
    def of(cls, face: Face, picture: Picture) -> "Cone":
        return cls(face.eyes_m, face.gaze, face.gaze_sigma, picture.camera, picture.size)

    def ends(self, count: int) -> tuple[Array, Array]:
        """Equally likely ends of the look: as fractions of the picture, and how far each is from the eyes."""
        axes = axes_along(self.gaze, _RIGHT)
        axes[:2] *= self.sigma[:, None]
        rays = axes.T.dot(_SCATTER[:, :count])  # a row for each axis, which numpy is faster at
        _, height, distance = self.eyes.tolist()
        trust = 1 / (1 + (distance / TILT_TAKES_OVER) ** 2)
        drop = max(trust * (BELOW_THE_CAMERA - height) + (1 - trust) * BELOW_THE_EYES, LEAST_DROP)
        reaches = np.minimum(_REACHES[:count], drop * _DROPS[:count] / np.maximum(rays[1], 1e-3))
        ends = rays * reaches + self.eyes[:, None]
        ends[2] = np.maximum(ends[2], 1e-3)  # what is behind the camera lands far outside the picture
        return (self.camera.project(ends.T) + 0.5) / self.size, reaches

    def likeliest(self, count: int = FEW) -> tuple[float, Array]:
        """The probability that the look ends in the picture, and the pixel to expect if it does."""
        ends, weights = self._ends_inside(count)
        return float(weights.mean()), weights @ ends.clip(0, 1) / weights.sum() * np.subtract(self.size, 1)

    def in_frame(self) -> float:
        """That probability alone."""
        return float(self._ends_inside(FEW)[1].sum()) / FEW

    def _ends_inside(self, count: int) -> tuple[Array, Array]:
        ends, _ = self.ends(count)
        across, down = abs(ends.T - 0.5)
        return ends, 1 / (1 + np.exp((np.minimum(np.maximum(across, down), 2) - 0.5) / SOFT_EDGE))


def look_end(face: Face, picture: Picture) -> LookEnd:
    cone = Cone.of(face, picture)
    in_frame = cone.in_frame()
    shows = in_frame * (1 - face.eye_contact) >= IN_FRAME_THRESHOLD
    return LookEnd.of(face, in_frame, cone.likeliest()[1] if shows else None)


Looks = list[tuple[Head, LookEnd]]


def by_their_rays(faces: list[Face], picture: Picture) -> Looks:
    return [(Head(face.box, face), look_end(face, picture)) for face in faces]
