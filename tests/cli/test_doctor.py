import json
from contextlib import closing
from datetime import UTC, datetime
from types import SimpleNamespace

import numpy as np
import pytest

from pepper_app.site.model import Site
from pepper_tools.sim.arms import STANDING
from pepper_tools.sim.host import serve
from pepper_tools.sim.services import naoqi
from pepper_tools.sim.world import WallClock, World


@pytest.fixture
def robot(cli):
    pytest.importorskip("qi")
    world = World(Site(), np.random.default_rng(0), WallClock())
    world.photograph()
    services = naoqi(world)
    with closing(serve(services, "tcp://127.0.0.1:0")) as session:

        def findings(status):
            report = json.loads(cli("doctor", "--json", "--robot", session.endpoints()[0], status=status).stdout)
            return {check["check"]: f"{check['status']} {check['detail']}" for check in report["checks"]}

        yield SimpleNamespace(world=world, services=services, findings=findings, url=session.endpoints()[0])


def test_a_healthy_robot_passes_untouched_and_gets_the_warning_about_port_9559(robot):
    robot.services["ALAutonomousLife"].switchFocus("vendor/store")
    findings = robot.findings(status=0)
    assert "network of its own" in findings["NAOqi"]
    assert findings["Autonomous Life"] == "ok interactive"
    assert findings["focused activity"].startswith("note vendor/store")
    assert findings["clock"].startswith(f"ok {datetime.now(UTC):%Y}")
    assert findings["time zone"].startswith("note UTC")
    assert findings["charging flap"].startswith("ok closed")
    assert robot.world.awareness_runs
    assert robot.services["ALVideoDevice"].getSubscribers() == []


def test_each_failure_says_how_to_mend_it(robot):
    robot.services["ALMotion"].rest()
    robot.services["ALMemory"].insertData("Device/SubDeviceList/HeadPitch/Temperature/Sensor/Status", 1)
    robot.world.washed_out = robot.world.flap_is_open = True
    findings = robot.findings(status=1)
    assert "Close it" in findings["charging flap"]
    for check, mend in {"head stiffness": "chest button", "temperatures": "rest for 20", "camera": "windows"}.items():
        assert findings[check].startswith("FAIL")
        assert mend in findings[check]


def test_a_camera_with_no_frames_fails(robot):
    robot.world.dropped_frames = 1
    assert robot.findings(status=1)["camera"].startswith("FAIL Only 0.0 frames")


def test_first_day_moves_the_robot_hands_it_back_and_writes_a_small_file(robot, cli, tmp_path):
    cli("first-day", "--robot", robot.url)
    text = (tmp_path / "first-day.json").read_text()
    report = json.loads(text)
    checks = {check["check"]: check["status"] for check in report["checks"]}
    assert {
        checks[name] for name in ("camera", "head turn", "head hold", "eyes", "speech", "left arm", "right arm")
    } == {"ok"}
    assert "numpy" in report["computer"]["libraries"]
    assert "Data not found" in report["naoqi"]["ALMemory.getData(RobotConfig/Body/Type)"]["error"]
    assert len(text) < 10_000 and str(tmp_path) not in text
    assert robot.world.awareness_runs and robot.world.arms.angles == pytest.approx(STANDING, abs=0.1)


def test_a_library_built_for_another_processor_is_named_and_does_not_kill_the_doctor(cli, tmp_path, monkeypatch):
    (tmp_path / "cv2.py").write_text("import os, signal\nos.kill(os.getpid(), signal.SIGILL)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert "cv2 was built for a newer processor" in cli("doctor", status=1).stdout
