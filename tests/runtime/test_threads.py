"""The application on its real threads: races, and parts of NAOqi that hang."""

import http.client
import json
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import COMMAND, eventually, free_port
from shop_day import TABLE, without_rendering

from pepper_app.commands import Command, Speech
from pepper_app.robot.camera import Camera
from pepper_app.robot.claim import RobotInUse, claim
from pepper_app.robot.head import RobotHead
from pepper_app.robot.telemetry import Telemetry
from pepper_app.robot.voice import Voice
from pepper_app.runtime.assembly import Setup
from pepper_app.runtime.threads import run_live
from pepper_app.web.event_log import EventLog
from pepper_tools.sim.director import Director
from pepper_tools.sim.services import DirectLink, naoqi
from pepper_tools.sim.world import WallClock, World
from pepper_tools.soak.faults import FAULTS

HOT = ("ALMemory", "insertData", "Device/SubDeviceList/HeadPitch/Temperature/Sensor/Status")


@pytest.fixture
def world(table):
    return World(table, np.random.default_rng(0), WallClock())


@contextmanager
def running(world, finder, folder):
    (folder / "site.yaml").write_text(TABLE)
    stop, port, shops = threading.Event(), free_port(), []
    link = DirectLink(naoqi(world), stop.wait)

    def ask(path, body=None):
        secret = (folder / "secret").read_text()
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
            headers = {"Authorization": f"Bearer {secret}", "Content-Type": "application/json"}
            connection.request("POST" if body else "GET", f"/api/{path}", body and json.dumps(body), headers)
            response = connection.getresponse()
            return response.status, json.load(response)

    with ThreadPoolExecutor(1) as thread:
        setup = Setup.on_the_robot(folder, finder, 8)
        ended = thread.submit(run_live, link, setup, EventLog(), ("127.0.0.1", port), stop, every_second=shops.append)
        try:
            eventually(lambda: shops or ended.done())
            yield SimpleNamespace(
                link=link,
                call=link.call,
                ask=ask,
                shop=shops[0],
                world=world,
                folder=folder,
                site=setup.site,
                stop=stop,
            )
        finally:
            stop.set()
    ended.result()


@pytest.fixture
def live(world, finder, tmp_path):
    without_rendering(world)
    with running(world, finder, tmp_path) as live:
        yield live


def test_seeing_goes_on_while_the_lights_the_voice_and_life_hang(world, table, finder, tmp_path):
    Director(world, table, np.random.default_rng(0))
    world.photograph()
    with running(world, finder, tmp_path) as live:
        live.link.hanging = ("ALLeds", "ALTextToSpeech.say", "ALTextToSpeech.stopAll", "ALAutonomousLife")
        eventually(lambda: "fadeRGB" in live.ask("health")[1]["problems"].get("lights", ""))
        later = f"events?after={live.ask('events')[1][-1]['id']}"
        eventually(lambda: "target_reached" in [event.get("state") for event in live.ask(later)[1]])


def test_a_dead_naoqi_is_reported_and_refuses_a_tap_while_the_sites_check_is_stuck(live):
    live.shop.editor.reload = lambda: live.stop.wait() and None
    live.link.hanging = ("AL",)
    eventually(lambda: "naoqi" in live.ask("health")[1]["problems"])
    status, answer = live.ask("behaviour", {"name": "tour"})
    assert status == 503
    assert "no answer" in answer["error"]


def test_a_hot_neck_is_noticed_while_the_robot_takes_its_time_to_rest(live):
    resting = threading.Event()
    live.link.services["ALMotion"].rest = lambda: (resting.set(), live.stop.wait())
    live.world.battery = 5
    assert resting.wait(60)
    live.call(*HOT, 1)
    eventually(lambda: "neck" in live.shop.view.pauses)


def test_a_stop_that_reaches_naoqi_before_its_speech_still_ends_it(world):
    link, stopped = DirectLink(naoqi(world)), threading.Event()
    service = link.services["ALTextToSpeech"]
    say, stop = service.say, service.stopAll
    service.say, service.stopAll = lambda *words: stopped.wait(60) and say(*words), lambda: (stop(), stopped.set())
    voice = Voice(link, world.clock, lambda report: None)
    for wish in (Speech("word " * 500, "English"), None):
        voice.take(Command("voice", 1, wish))
        voice.work()
    eventually(lambda: voice.work() or (world.voice.said and world.voice.said[-1].was_cut))


def test_frames_flow_while_nobody_reads_the_standard_output(start, tmp_path):
    pytest.importorskip("qi")
    from pepper_app.client import connect

    url, port = start("sim", "--listen", "tcp://127.0.0.1:0").stderr.readline().split()[-1], free_port()
    command = [*COMMAND, "run", "--robot", url, "--data", tmp_path, "--fps", "3", "--listen", f"127.0.0.1:{port}"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, pipesize=4096) as run,
        ExitStack() as stack,
    ):
        stack.callback(run.kill)
        run.stderr.readline()
        pepper = stack.enter_context(connect(f"127.0.0.1:{port}#{(tmp_path / 'secret').read_text()}"))
        for _ in range(30):
            pepper.mark("x" * 500)
        frames = pepper._api.call("GET", "health")["counts"]["frames"]
        eventually(lambda: pepper._api.call("GET", "health")["counts"]["frames"] > frames + 1)


def test_only_one_program_drives_a_robot_and_one_that_was_killed_keeps_none_out(world):
    link, stop = DirectLink(naoqi(world)), threading.Event()
    Telemetry(link).remember("Owner", ["killed", 7])
    with claim(link, stop), pytest.raises(RobotInUse), claim(link, stop):
        pass
    assert not stop.is_set()


def test_a_program_that_loses_the_robot_does_not_hand_it_back(world):
    link, stop = DirectLink(naoqi(world)), threading.Event()
    world.rest()
    with pytest.raises(RobotInUse), claim(link, stop) as ours, RobotHead(ours, Camera(ours, 5, world.clock)):
        time.sleep(0.1)
        Telemetry(link).remember("Owner", ["another, while this one was cut off", 0])
        assert stop.wait(30)
    assert world.awake and not world.awareness_runs and link.call("ALVideoDevice", "getSubscribers")


# The rest restart the application or move its clock, which only the stepped soak can do.
STEPPED = ("Life wakes a flat robot", "killed while paused", "stopped for a while", "typo and reboot", "clock jumps")


@pytest.mark.slow
def test_on_threads_it_reports_and_outlasts_the_soaks_faults(world, table, finder, tmp_path):
    Director(world, table, np.random.default_rng(0))
    world.photograph()
    with running(world, finder, tmp_path) as live:
        live.shop.tablet.keep_showing("the page")

        def problems():
            if world.tablet_page:
                live.shop.tablet.check_in()
            return live.shop.view.problems

        for name, (fault, problem) in FAULTS.items():
            if name not in (*STEPPED, "disk full at exit"):
                print(name)
                with fault(live):
                    until = time.monotonic() + 3
                    eventually(lambda: problem in [*problems(), None] and time.monotonic() > until)  # noqa: B023
                eventually(lambda: not (problems() or live.shop.view.pauses or world.awareness_runs))
        looks = live.shop.counts["looks"]
        eventually(lambda: live.shop.counts["looks"] > looks)
    assert (world.wheel_commands, world.neck.commands_out_of_range) == (0, 0)
