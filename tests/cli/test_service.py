"""`service`, as the robot starts it, against the simulator on loopback."""

import json
import re
import signal
import socket
import urllib.request
from contextlib import closing

import pytest
from conftest import eventually
from shop_day import TABLE

from pepper_app.robot.qi_link import QiLink
from pepper_app.robot.telemetry import Telemetry

pytest.importorskip("qi")


@pytest.fixture
def service(start, tmp_path):
    """Starts it with this site. Gives the process, and a function that searches its log."""

    def run(site, url):
        (tmp_path / "data").mkdir()
        (tmp_path / "data" / "site.yaml").write_text(site)
        log = tmp_path / "logs" / "pepper-app.log"
        process = start("service", tmp_path, "--robot", url, "--listen", "127.0.0.1:0")
        return process, lambda pattern: eventually(lambda: log.exists() and re.search(pattern, log.read_text()))

    return run


@pytest.fixture
def url():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return f"tcp://127.0.0.1:{free.getsockname()[1]}"


def test_it_waits_for_naoqi_follows_gaze_reports_frames_and_hands_the_robot_back(service, start, url, tmp_path):
    process, logged = service(TABLE, url)
    logged("waiting: Cannot reach a robot")
    start("sim", "--listen", url)
    logged('"state": "target_reached"')

    secret = (tmp_path / "data" / "secret").read_text()
    request = urllib.request.Request(
        logged(r"http://\S+")[0] + "api/health", None, {"Authorization": f"Bearer {secret}"}
    )
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        frames = json.load(response)["counts"]["frames"]
    with closing(QiLink(url)) as link:
        eventually(lambda: Telemetry(link).recall("Status")["frames"] > frames)
        assert Telemetry(link).recall("Status")["pid"] == process.pid
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 0
        assert not link.call("ALBasicAwareness", "isAwarenessPaused")
    assert secret not in logged("stopped").string


def test_a_mistake_in_the_site_is_logged(service, url):
    process, logged = service("objcts: []", url)
    assert process.wait(60) == 1
    assert "Traceback" not in logged("Did you mean 'objects'").string
