import numpy as np
import pytest

from pepper_app.robot.camera import Camera
from pepper_app.site.model import Site
from pepper_tools.sim.services import HEAD, DirectLink, naoqi
from pepper_tools.sim.world import SteppedClock, World


@pytest.fixture
def world():
    world = World(Site(), np.random.default_rng(0), SteppedClock())
    world.awareness_paused, world.dropped_frames = True, 0
    return world


@pytest.fixture
def link(world):
    return DirectLink(naoqi(world))


def yaw_at(world, t):
    world.clock.t = t
    return world.joints().head_yaw


def test_the_head_keeps_to_its_speed_and_arrives(world, link):
    link.call("ALMotion", "setAngles", HEAD, [1.0, 0.0], 0.1)
    yaws = [yaw_at(world, t) for t in np.arange(0, 3, 0.1)]
    assert np.diff(yaws).max() == pytest.approx(0.734 * 0.1, rel=0.01)
    assert yaws[-1] == pytest.approx(1, abs=0.005)


def test_nothing_moves_at_zero_stiffness(world, link):
    link.call("ALMotion", "setStiffnesses", "Head", 0.0)
    link.call("ALMotion", "setAngles", HEAD, [1.0, 0.0], 0.1)
    assert yaw_at(world, 3) == 0
    assert link.call("ALMotion", "getAngles", "Head", False) == [1, 0]


def test_awareness_takes_the_head_back_once_a_move_ends(world, link):
    link.call("ALMotion", "setAngles", HEAD, [1.5, 0.0], 0.1)
    link.call("ALBasicAwareness", "resumeAwareness")
    assert yaw_at(world, 2) > 1.3
    assert yaw_at(world, 6) < 0.7


def test_a_command_past_the_limits_is_counted(world, link):
    link.call("ALMotion", "setAngles", HEAD, [1.6, 0.44], 0.1)
    assert world.neck.commands_out_of_range == 1


def test_the_adapter_skips_repeated_frames_and_distrusts_those_of_a_turning_head(world, link):
    camera = Camera(link, 10, world.clock)
    camera.open()
    still = camera.read()
    assert still.steady
    assert still.yuv is not None
    assert camera.read().yuv is None

    link.call("ALMotion", "setAngles", HEAD, [1.0, -0.21], 0.2)
    steady = []
    for frame in range(1, 16):
        world.clock.t = frame / 10
        steady.append(camera.read().steady)
    assert not any(steady[1:7])
    assert all(steady[-3:])


def test_the_picture_lags_the_joints_and_blurs_while_the_head_turns(world, link):
    def sharpness(image):
        return np.abs(np.diff(image.astype(int).mean(2), axis=1)).max()

    still = world.photograph()
    link.call("ALMotion", "setAngles", HEAD, [1.5, -0.21], 0.3)
    assert yaw_at(world, 0.06) > 0.01
    assert np.abs(world.photograph().astype(int) - still).mean() < 4, "only the noise differs"
    yaw_at(world, 0.4)
    assert sharpness(world.photograph()) < sharpness(still) / 2
