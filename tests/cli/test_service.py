"""`service`, as the robot starts it, against the simulator on loopback."""

import json
import re
import signal
import urllib.request
from contextlib import closing

import pytest
from conftest import eventually, free_port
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
    return f"tcp://127.0.0.1:{free_port()}"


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
        assert link.call("ALBasicAwareness", "isEnabled")
    assert not [word for word in (secret, '"said"', '"heard"') if word in logged("stopped").string]


def test_with_a_mistake_in_its_only_site_it_still_serves_the_staff_page_and_says_so(service, start, url, tmp_path):
    start("sim", "--listen", url)
    process, logged = service("objcts: []", url)
    log = logged("Did you mean 'objects'.*nothing is on display").string
    assert "The staff page is at" in log and "Traceback" not in log
    assert process.poll() is None
    assert (tmp_path / "logs" / "pepper-app.log").stat().st_mode & 0o777 == 0o600
