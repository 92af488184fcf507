"""The application on its real threads, while parts of NAOqi hang."""

import http.client
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import eventually, free_port

from pepper_app.robot.claim import RobotInUse, claim
from pepper_app.robot.telemetry import Telemetry
from pepper_app.runtime.assembly import Setup
from pepper_app.runtime.threads import run_live
from pepper_app.shop.event_log import EventLog
from pepper_tools.sim.director import Director
from pepper_tools.sim.services import DirectLink, naoqi
from pepper_tools.sim.world import WallClock, World


@pytest.fixture
def live(table, finder, tmp_path):
    rng, stop, port = np.random.default_rng(0), threading.Event(), free_port()
    world = World(table, rng, WallClock())
    world.flap_is_open = True
    Director(world, table, rng)
    world.photograph()
    link = DirectLink(naoqi(world), stop.wait)

    def ask(path, body=None):
        secret = (tmp_path / "secret").read_text()
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
            headers = {"Authorization": f"Bearer {secret}", "Content-Type": "application/json"}
            connection.request("POST" if body else "GET", f"/api/{path}", body and json.dumps(body), headers)
            response = connection.getresponse()
            return response.status, json.load(response)

    with ThreadPoolExecutor(1) as thread:
        setup, events = Setup(table, finder, 8, data=tmp_path), EventLog()
        running = thread.submit(run_live, link, setup, events, ("127.0.0.1", port), stop)
        try:
            eventually(lambda: world.tracking == "Head" and Telemetry(link).recall("Position"))
            yield SimpleNamespace(link=link, ask=ask, stop=stop)
        finally:
            stop.set()
    running.result()


def test_seeing_goes_on_while_the_lights_the_voice_and_life_hang(live):
    live.link.hanging = ("ALLeds", "ALTextToSpeech.say", "ALTextToSpeech.stopAll", "ALAutonomousLife")
    eventually(lambda: "fadeRGB" in live.ask("health")[1]["problems"].get("lights", ""))
    later = f"events?after={live.ask('events')[1][-1]['id']}"
    eventually(lambda: "target_reached" in [event.get("state") for event in live.ask(later)[1]])


def test_a_tap_while_naoqi_hangs_gets_the_true_cause(live):
    live.link.hanging = ("AL",)
    eventually(lambda: "naoqi" in live.ask("health")[1]["problems"])
    eventually(lambda: live.ask("behaviour", {"name": "tour"})[0] != 200)
    status, answer = live.ask("behaviour", {"name": "tour"})
    assert status == 503
    assert "no answer" in answer["error"]


def test_only_one_program_drives_a_robot_and_one_that_was_killed_keeps_none_out(table):
    link, stop = DirectLink(naoqi(World(table, np.random.default_rng(0), WallClock()))), threading.Event()
    Telemetry(link).remember("Owner", ["killed", 7])
    with claim(link, stop), pytest.raises(RobotInUse), claim(link, stop):
        pass
    assert not stop.is_set()
    with pytest.raises(RobotInUse), claim(link, stop):
        time.sleep(0.1)
        Telemetry(link).remember("Owner", ["another, while this one was cut off", 0])
        assert stop.wait(30)
