import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis.strategies import floats

from pepper_app.geometry import Intrinsics, direction, point_at_height, yaw_pitch
from pepper_app.kinematics import Joints, within_limits
from pepper_app.vision.crop import View

angles = floats(-1.4, 1.4)


@given(angles, angles)
def test_angles_survive_the_trip_through_a_vector(yaw, pitch):
    assert yaw_pitch(direction(yaw, pitch)) == pytest.approx([yaw, pitch], abs=1e-9)


def test_yaw_is_to_the_pictures_left_and_pitch_is_up():
    assert direction(0, 0) == pytest.approx([0, 0, -1])
    assert direction(0.3, 0)[0] < 0
    assert direction(0, 0.3)[1] < 0


@given(floats(0, 640), floats(0, 480), floats(0.3, 5))
def test_a_pixels_ray_projects_back_to_it(x, y, distance):
    camera = Intrinsics(600, 590, 310, 250)
    assert camera.project(camera.rays(np.array([x, y])) * distance) == pytest.approx([x, y], abs=1e-6)


def test_the_camera_is_where_the_manual_puts_it():
    robot_from_camera = Joints().robot_from_camera
    assert robot_from_camera.translation == pytest.approx([0.049, 0, 1.153], abs=1e-3)
    right, down, forward = robot_from_camera.rotation.T
    assert np.array([right, down, forward]) == pytest.approx(np.array([[0, -1, 0], [0, 0, -1], [1, 0, 0]]))


def test_joint_signs_follow_naoqi():
    assert Joints(head_yaw=0.5).robot_from_camera.rotation[1, 2] > 0, "positive yaw turns left"
    assert Joints(head_pitch=0.3).robot_from_camera.rotation[2, 2] < 0, "positive pitch looks down"
    assert Joints(hip_pitch=-0.2).robot_from_camera.translation[0] > 0.1, "negative hip pitch leans forward"


@given(floats(0.5, 3), floats(-2, 2), floats(0.9, 1.8), floats(-0.1, 0.1), floats(-0.1, 0.1))
def test_aiming_centres_a_point(x, y, z, hip_roll, hip_pitch):
    point = np.array([x, y, z])
    yaw, pitch = Joints(0, 0, hip_roll, hip_pitch).aim(point)
    assume(-0.6 < pitch < 0.23)
    seen = Joints(yaw, pitch, hip_roll, hip_pitch).robot_from_camera.inverse()(point)
    assert seen[:2] == pytest.approx([0, 0], abs=1e-9)


@pytest.mark.parametrize(("yaw", "lowest"), [(0, 25.5), (33.3, 25.5), (-61.6, 20.9), (91.4, 13.5), (170, 13.5)])
def test_pitch_narrows_with_yaw(yaw, lowest):
    clamped = np.degrees(within_limits(math.radians(yaw), 1))
    assert clamped == pytest.approx([min(yaw, 119.5), lowest], abs=0.05)


def test_only_a_descending_ray_meets_the_table():
    eyes = np.array([1.3, 0, 1.5])
    assert point_at_height(eyes, np.array([-0.6, 0, -0.8]), 0.7) == pytest.approx([0.7, 0, 0.7])
    assert point_at_height(eyes, np.array([-1, 0, 0]), 0.7) is None
    assert point_at_height(eyes, np.array([-0.6, 0, 0.8]), 0.7) is None
    assert point_at_height(eyes, np.array([-0.6, 0, -0.8]), 1.6) is None


@given(floats(-20, 20), floats(-20, 20), floats(-0.3, 0.3), floats(-0.5, 0.5))
def test_a_views_shift_can_be_recovered(right, down, zoom, roll):
    view = View.of(np.array([0.3, -0.2, 1.1]), np.array([1, 0.2, 0]))
    assert view.shift_to(view.shifted(right, down, zoom, roll)) == pytest.approx([right, down, zoom, roll], abs=1e-3)
