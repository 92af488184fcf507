"""The five-look calibration on `table-gaze`, through the deciding code's own personal error."""

from collections import defaultdict

import numpy as np
import pytest

from pepper_app.attention.belief import PersonalError
from pepper_app.attention.observation import in_robot_frame
from pepper_app.geometry import angle_between
from pepper_app.interaction.known_looks import CALIBRATION_LOOKS, FURTHEST_KNOWN_LOOK, spread_out
from pepper_app.kinematics import Joints
from pepper_tools.dataset import half, load_dataset
from pepper_tools.evaluate.frames import labelled_face


def errors_before_and_after(samples, finder):
    """For one recording. One frame of each of five markers teaches, and the other markers' frames are scored."""
    markers = {sample.object: sample.target for sample in samples}
    normal = np.linalg.svd(np.cov(np.transpose(list(markers.values()))))[2][2]
    joints = Joints(head_pitch=np.arctan(normal[2] / normal[1]))  # which makes the table level
    robot_from_camera, looks = joints.robot_from_camera, defaultdict(list)
    for sample in samples:
        if face := labelled_face(finder, sample):
            looks[sample.object].append((in_robot_frame(face, robot_from_camera), sample))
    names = list(looks)
    objects = np.array([robot_from_camera(markers[name]) for name in names])
    personal, taught = PersonalError(), spread_out(objects - looks[names[0]][0][0].eyes, CALIBRATION_LOOKS)
    for index in taught:
        gaze = looks[names[index]][0][0]
        if angle_between(gaze.ray, objects[index] - gaze.eyes) <= FURTHEST_KNOWN_LOOK:
            personal.learn_at(objects[index], gaze, joints)
    for gaze, sample in (look for index, name in enumerate(names) if index not in taught for look in looks[name]):
        rays = np.array([gaze.ray, personal.weigh(gaze, objects, joints).corrected.ray])
        yield np.degrees(angle_between(rays, robot_from_camera.rotation @ sample.gaze))


@pytest.mark.slow
@pytest.mark.parametrize("which", ["first", "second"])
@pytest.mark.parametrize("camera", ["realsense", "icubCamera"])
def test_five_looks_lower_the_error(real_people, finder, camera, which):
    recordings, people = defaultdict(list), defaultdict(list)
    for sample in half(load_dataset(real_people / "table-gaze"), which):
        if sample.camera.name == camera:
            recordings[sample.image.parent].append(sample)
    for samples in recordings.values():
        people[samples[0].subject] += errors_before_and_after(samples, finder)
    frames = np.concatenate(list(people.values()))
    (before, after), worst = frames.mean(0), np.max([np.mean(errors, 0) for errors in people.values()], 0)
    print(f"\n{camera}, {which} half, {len(frames)} frames: {before:.1f}° to {after:.1f}°,", end=" ")
    print(f"and the worst person {worst[0]:.1f}° to {worst[1]:.1f}°")
    assert after < 0.9 * before
    assert worst[1] < worst[0]
