"""What the deciding code is told, in the robot frame."""

from dataclasses import dataclass

from pepper_app.geometry import Array, Transform
from pepper_app.kinematics import Joints
from pepper_app.vision.face import Face


@dataclass(frozen=True)
class Gaze:
    """One person's eyes and gaze ray in one frame."""

    track: int
    eyes: Array
    ray: Array
    sigma: Array  # the standard deviations of the ray's yaw and pitch
    eye_contact: float = 0
    eyes_closed: bool = False


@dataclass(frozen=True)
class Glance:
    """A behaviour's request that Pepper look at an object. With None, it asks Pepper to stop looking."""

    object: str | None
    place: tuple[float, ...] | None = None  # where to look instead; `object` is then only its label
    watching: bool = False  # the head turns only as far as keeps the partner in view


@dataclass(frozen=True)
class Answer:
    """The object that a visitor has said they meant. With None, Pepper's question has gone unanswered."""

    object: str | None


@dataclass(frozen=True)
class Observation:
    """All that the deciding code is told about one frame."""

    t: float
    joints: Joints
    people: tuple[Gaze, ...] = ()  # those who have been read since the last frame
    request: Glance | None = None
    in_view: tuple[int, ...] = ()  # the tracks in the picture, whether they were read or not
    answer: Answer | None = None
    known_point: tuple[float, ...] | None = None  # the partner is known to be looking here now
    follow: bool = True  # if not, Pepper keeps facing its partner, whatever they or others look at


def in_robot_frame(face: Face, robot_from_camera: Transform) -> Gaze:
    eyes, ray = robot_from_camera(face.eyes_m), robot_from_camera.rotation @ face.gaze
    return Gaze(face.track, eyes, ray, face.gaze_sigma, face.eye_contact, face.eyes_closed)
