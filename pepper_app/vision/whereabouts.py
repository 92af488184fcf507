"""Whether a look ends inside the picture, judged from its ray alone."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from pepper_app.geometry import Array
from pepper_app.vision.face import Face
from pepper_app.vision.finder import Picture

# A ray does not say how far away its target is. People mostly look at things from arm's length to a few metres.
_REACHES = np.exp([NormalDist(np.log(0.9), 0.7).inv_cdf((step + 0.5) / 20) for step in range(20)])


@dataclass(frozen=True)
class Whereabouts:
    looking: str  # robot, in_frame or out_of_frame
    in_frame: float
    point: Array | None


def whereabouts(face: Face, picture: Picture) -> Whereabouts:
    places = face.eyes_m + _REACHES[:, None] * face.gaze
    pixels = picture.camera.project(places[places[:, 2] > 0.1])
    inside = pixels[((pixels >= 0) & (pixels < picture.size)).all(1)]
    in_frame = len(inside) / len(_REACHES) * (1 - face.eye_contact)
    if face.makes_eye_contact:
        return Whereabouts("robot", in_frame, None)
    if in_frame < 0.5:
        return Whereabouts("out_of_frame", in_frame, None)
    return Whereabouts("in_frame", in_frame, inside[len(inside) // 2])
