"""Pointing, judged by the simulator's arm, which shares no code with the application's."""

import numpy as np
import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st
from staging import forearm_miss_degrees

from pepper_app.commands import Command, Reach
from pepper_app.kinematics import Joints
from pepper_app.robot.arms import Arms
from pepper_app.robot.camera import Camera
from pepper_app.robot.head import RobotHead
from pepper_app.site.model import Site
from pepper_tools.sim.arms import STANDING
from pepper_tools.sim.services import DirectLink, naoqi
from pepper_tools.sim.world import SteppedClock, World


@pytest.fixture(scope="module")
def world():
    return World(Site(), np.random.default_rng(0), SteppedClock())


def arms_of(world):
    link = DirectLink(naoqi(world))
    (head := RobotHead(link, Camera(link, 5, world.clock))).reclaim()
    return lambda: Arms(link, world.clock, lambda report: None, head)


def point(arms, target):
    arms.take(Command("arm", 1, None if target is None else Reach(tuple(target))))


def run(world, arms, seconds):
    for _ in range(round(seconds * 10)):
        arms.work()
        world.clock.t += 0.1


def test_the_shoulder_alone_misses_as_on_the_real_robot(world):
    DirectLink(naoqi(world)).call("ALMotion", "setAngles", ["LShoulderPitch", "LShoulderRoll"], [0.0, 0.009], 0.2)
    world.clock.t += 3
    assert forearm_miss_degrees(world, np.array([50, 0.15, 0.9])) == pytest.approx(38, abs=2)


@given(st.floats(-0.3, 3), st.floats(-3, 3), st.floats(0, 2.2))
@example(0.55, 0.0, 0.8)
@example(-0.07, -0.45, 1.01)
@example(-0.15, -1.24, 0.67)
@example(-0.045, -2.0, 0.908)
def test_the_forearm_points_at_anything_that_pepper_can_see(world, x, y, z):
    target = np.array([x, y, z])
    assume(np.hypot(x, y) > 0.45 and Joints().can_see(target))
    arms = arms_of(world)()
    point(arms, target)
    run(world, arms, 3)
    assert forearm_miss_degrees(world, target) < 8
    point(arms, None)
    run(world, arms, 3)
    assert (world.arms.angles, world.arms.commands_out_of_range) == (STANDING, 0)


def test_an_arm_that_was_blocked_and_points_again_neither_drops_nor_is_forgotten(world):
    new_arms, target = arms_of(world), np.array([0.6, 0.3, 0.8])
    arms = new_arms()
    for place, blocked in [(target, False), (None, True), (target, False)]:
        world.arms_blocked = blocked
        point(arms, place)
        run(world, arms, 3)
    assert forearm_miss_degrees(world, target) < 8
    run(world, new_arms(), 3)
    assert world.arms.angles == STANDING, "even by the next run, after a crash"
