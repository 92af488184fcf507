"""The adapter and the simulator, over real qi sockets on loopback."""

import socket
import ssl
import subprocess
import threading
from contextlib import closing, suppress
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import eventually

from pepper_app.commands import Colour, Command
from pepper_app.errors import UserError
from pepper_app.robot.camera import Camera
from pepper_app.robot.capture import Capture
from pepper_app.robot.connect import connect, full_url
from pepper_app.robot.eyes import Eyes
from pepper_app.robot.head import RobotHead
from pepper_app.robot.life import ABILITIES
from pepper_app.robot.link import MissingService, RobotError
from pepper_app.robot.qi_link import QiLink
from pepper_app.site.model import Site
from pepper_tools.sim.host import serve
from pepper_tools.sim.services import naoqi
from pepper_tools.sim.world import WHITE, WallClock, World

pytest.importorskip("qi")


@pytest.fixture
def robot(request):
    world = World(Site(), np.random.default_rng(0), WallClock())
    world.photograph()
    services = naoqi(world, getattr(request, "param", "2.5"))
    with closing(serve(services, "tcp://127.0.0.1:0")) as session, closing(QiLink(session.endpoints()[0])) as link:
        camera = Camera(link, 15, world.clock)
        yield SimpleNamespace(
            world=world,
            services=services,
            session=session,
            url=session.endpoints()[0],
            link=link,
            call=link.call,
            camera=camera,
            eyes=Eyes(link, world.clock, print),
            pepper=RobotHead(link, camera),
        )


def picture(camera):
    return eventually(lambda: (frame := camera.read()).yuv is not None and frame)


@pytest.mark.parametrize("robot", ["2.5", "2.9"], indirect=True)
def test_the_robot_is_left_as_it_was_found(robot):
    robot.call("ALMotion", "setStiffnesses", "Head", 0.6)
    with robot.pepper as pepper:
        assert not robot.world.perceives_people
        robot.eyes.take(Command("eyes", 0, Colour(0x00FF00)))
        robot.eyes.work()
        pepper.turn_head(1.6, 0.44, 0.3)
        eventually(lambda: robot.world.joints().head_yaw > 1.59)
        assert robot.world.eye_colour == 0x00FF00
        assert picture(pepper.camera).yuv.shape == (480, 640, 2)
    assert (robot.world.awareness_runs, robot.world.eye_colour) == (True, WHITE)
    assert robot.world.neck.stiffness == pytest.approx(0.6)
    assert abs(robot.world.joints().head_yaw) < 0.7
    assert robot.world.neck.commands_out_of_range == 0
    assert robot.call("ALVideoDevice", "getSubscribers") == []


def test_what_was_off_stays_off_afterwards(robot):
    robot.call("ALMotion", "rest")
    robot.call("ALBasicAwareness", "pauseAwareness")
    robot.call("ALAutonomousLife", "setAutonomousAbilityEnabled", ABILITIES[0], False)
    with robot.pepper:
        assert robot.world.awake
    assert not robot.world.awake
    assert robot.world.awareness_paused
    enabled = [robot.call("ALAutonomousLife", "getAutonomousAbilityEnabled", name) for name in ABILITIES]
    assert enabled == [False, True, True, True]


@pytest.mark.parametrize("request_", [("ALMotion", "rest"), ("ALAutonomousLife", "setState", "safeguard")])
def test_a_robot_put_to_rest_or_in_safeguard_stays_still(robot, request_):
    with robot.pepper as pepper:
        robot.call(*request_)
        pepper.reclaim()
        target = robot.world.neck.target
        pepper.turn_head(1.6, 0, 0.3)
        assert robot.world.neck.target is target
    assert robot.world.awake or robot.world.neck.stiffness == 0


def test_the_service_does_not_wake_a_resting_robot(robot):
    robot.call("ALMotion", "rest")
    with RobotHead(robot.link, robot.camera, wake=False):
        assert (robot.world.awake, robot.world.neck.stiffness) == (False, 0)


def test_the_head_and_eyes_are_taken_again_after_life_changes_state(robot):
    with robot.pepper as pepper:
        robot.eyes.take(Command("eyes", 0, Colour(0xFF)))
        robot.eyes.work()
        robot.call("ALAutonomousLife", "setState", "interactive")
        assert robot.world.awareness_runs
        assert pepper.reclaim()
        robot.eyes.resend()
        robot.eyes.work()
        assert (robot.world.awareness_runs, robot.world.eye_colour) == (False, 0xFF)


def test_handles_left_by_crashes_are_freed_and_other_programs_keep_theirs(robot):
    robot.call("ALVideoDevice", "subscribeCamera", "other", 0, 1, 13, 5)
    handles = [robot.call("ALVideoDevice", "subscribeCamera", "pepper_app", 0, 2, 9, 5) for _ in range(7)]
    assert all(handles[:6])
    assert handles[6] == ""
    with robot.pepper as pepper:
        assert picture(pepper.camera)
    assert robot.call("ALVideoDevice", "getSubscribers") == ["other"]


def test_a_missing_frame_is_ordinary_and_a_lost_handle_is_replaced(robot):
    with robot.pepper as pepper:
        robot.call("ALVideoDevice", "unsubscribe", "pepper_app")
        assert pepper.camera.read().yuv is None
        assert picture(pepper.camera)


def test_a_call_that_hangs_times_out(robot):
    with pytest.raises(RobotError, match=r"ALTextToSpeech.say: no answer in 0.1 s"):
        robot.call("ALTextToSpeech", "say", "a sentence that takes several seconds to say", "English", timeout=0.1)
    robot.call("ALTextToSpeech", "stopAll")


@pytest.mark.parametrize("robot", ["2.9"], indirect=True)
def test_naoqi_2_9_has_no_tracker(robot):
    with pytest.raises(MissingService):
        robot.call("ALTracker", "lookAt", [1.0, 0.0, 1.0], 2, 0.1, False)
    with pytest.raises(MissingService):
        robot.call("ALMotion", "getRobotConfig")


def test_the_link_comes_back_after_naoqi_restarts(robot):
    robot.session.close()
    with pytest.raises(RobotError):
        robot.call("ALSystem", "systemVersion")

    def answer():
        with suppress(RobotError):
            return robot.call("ALSystem", "systemVersion")

    with closing(serve(robot.services, robot.url)):
        assert eventually(answer).startswith("2.5")


def test_capture_runs_on_while_nobody_takes_frames_and_keeps_only_the_newest(robot):
    with robot.pepper, Capture(robot.camera) as capture:
        first = eventually(lambda: capture.newest(1))
        video = robot.services["ALVideoDevice"]
        eventually(lambda: video._latest[0] > first.t + 1.5)
        assert capture.newest(30).t > first.t + 0.75


@pytest.mark.parametrize(
    ("typed", "url"),
    [("pepper.local", "tcp://pepper.local:9559"), ("tcps://p", "tcps://p:9503"), ("p:9503", "tcps://p:9503")],
)
def test_an_address_is_completed(typed, url):
    assert full_url(typed) == url


@pytest.mark.parametrize("typed", ["tcp://p:9503", "tcps://p:9559", "http://p", "tcp://p:x", "", "tcps://nao:secret@p"])
def test_a_wrong_address_is_refused_without_echoing_a_password(typed):
    with pytest.raises(UserError) as raised:
        full_url(typed)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("listening", [False, True], ids=["refused", "silent"])
def test_an_unreachable_robot_gets_one_line(refusal, listening):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listening:
            port.listen()
        line = refusal("run", "--robot", f"tcp://127.0.0.1:{port.getsockname()[1]}", "--site", "table")
    assert "Cannot reach a robot" in line
    assert "9503" in line


@pytest.mark.parametrize("robot", ["2.9"], indirect=True)
def test_naoqi_2_9_gets_the_login_over_tls(robot, tmp_path, monkeypatch):
    """Python's qi cannot serve TLS or check a login, so a gate in front of the simulator does both."""
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=pepper"]
    subprocess.run([*request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)

    def gate(server):
        for _ in range(2):
            client = context.wrap_socket(server.accept()[0], server_side=True)
            with client, socket.create_connection(("127.0.0.1", int(robot.url.rpartition(":")[2]))) as naoqi_side:
                header = client.recv(28)
                greeting = client.recv(int.from_bytes(header[8:12], "little"))
                if b"nao" in greeting and b"open sesame" in greeting:
                    naoqi_side.sendall(header + greeting)
                    relay(client, naoqi_side)

    def relay(a, b):
        a.settimeout(0.01)
        b.settimeout(0.01)
        with suppress(OSError):
            while True:
                for source, destination in ((a, b), (b, a)):
                    with suppress(TimeoutError):
                        if not (data := source.recv(65536)):
                            return
                        destination.sendall(data)

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=gate, args=[server], daemon=True).start()
        url = f"tcps://127.0.0.1:{server.getsockname()[1]}"
        monkeypatch.setenv("PEPPER_PASSWORD", "wrong")
        with pytest.raises(UserError, match="PEPPER_PASSWORD"):
            connect(url)
        monkeypatch.setenv("PEPPER_PASSWORD", "open sesame")
        with closing(connect(url)) as link:
            assert link.call("ALSystem", "systemVersion").startswith("2.9")
