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
    facing: Array | None = None  # the way their head points


@dataclass(frozen=True)
class Observation:
    """All that the deciding code is told about one frame."""

    t: float
    joints: Joints
    people: tuple[Gaze, ...] = ()  # those who have been read since the last frame
    in_view: tuple[int, ...] = ()  # the tracks in the picture, whether they were read or not


def in_robot_frame(face: Face, robot_from_camera: Transform) -> Gaze:
    eyes, turn = robot_from_camera(face.eyes_m), robot_from_camera.rotation
    return Gaze(
        face.track, eyes, turn @ face.gaze, face.gaze_sigma, face.eye_contact, face.eyes_closed, turn @ face.facing
    )
