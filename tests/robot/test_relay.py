"""The relay and its link, with real qi sockets. Here it runs on this Python; the slow deploy tests run it on 2.7."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import eventually

from pepper_app.robot import relay_link
from pepper_app.robot.camera import Camera
from pepper_app.robot.link import MissingService, RobotError
from pepper_app.site.model import Site
from pepper_tools.sim.host import serve
from pepper_tools.sim.services import naoqi
from pepper_tools.sim.world import WallClock, World

pytest.importorskip("qi")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the relay shares pictures through /dev/shm")


@pytest.fixture
def robot(monkeypatch):
    monkeypatch.setattr(relay_link, "ROBOT_PYTHON", sys.executable)
    world = World(Site(), np.random.default_rng(0), WallClock())
    world.photograph()
    services = naoqi(world)
    with closing(serve(services, "tcp://127.0.0.1:0")) as session:
        url = session.endpoints()[0]
        with closing(relay_link.RelayLink(url)) as link:
            yield SimpleNamespace(world=world, services=services, session=session, url=url, link=link)


def test_text_and_pictures_arrive_whole(robot):
    robot.link.call("ALMemory", "insertData", "Drink", "Thé vert")
    assert robot.link.call("ALMemory", "getData", "Drink") == "Thé vert"
    robot.world.frozen, robot.world.dropped_frames = True, 0
    with closing(Camera(robot.link, 15, robot.world.clock)) as camera:
        camera.open()
        (handle,) = robot.link.call("ALVideoDevice", "getSubscribers")
        assert camera.read().yuv.tobytes() == robot.services["ALVideoDevice"].getImageRemote(handle)[6]


def test_a_slow_call_holds_up_no_other_and_failures_keep_their_kind(robot):
    with ThreadPoolExecutor(1) as thread:
        speech = thread.submit(robot.link.call, "ALTextToSpeech", "say", "word " * 200, "English", timeout=90)
        eventually(lambda: robot.world.spoken)
        assert robot.link.call("ALSystem", "systemVersion").startswith("2.5")
        assert not speech.done()
        robot.link.call("ALTextToSpeech", "stopAll")
    with pytest.raises(RobotError, match=r"ALTextToSpeech\.say"):
        robot.link.call("ALTextToSpeech", "say", "word " * 20, "English", timeout=0.1)
    robot.link.call("ALTextToSpeech", "stopAll")
    with pytest.raises(MissingService):
        robot.link.call("ALAbsent", "anything")


def test_a_new_relay_starts_after_naoqi_restarts(robot):
    robot.session.close()
    with pytest.raises(RobotError):
        robot.link.call("ALSystem", "systemVersion")

    def answer():
        with suppress(RobotError):
            return robot.link.call("ALSystem", "systemVersion")

    with closing(serve(robot.services, robot.url)):
        assert eventually(answer).startswith("2.5")
