"""The client, over real HTTP, against a simulated robot and participant."""

import math
import re
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from conftest import eventually, free_port

from pepper_app import client
from pepper_app.client import PepperError, connect
from pepper_app.kinematics import Joints
from pepper_app.site.parser import load_site
from pepper_app.web import sessions
from pepper_tools.sim import participant
from pepper_tools.sim.lab import Lab
from pepper_tools.sim.world import WHITE


@contextmanager
def running_lab(finder, site="study"):
    with Lab(load_site(site), finder, seed=1, fps=5) as lab, lab.running() as lab.address:
        yield lab


@pytest.fixture(scope="module")
def lab(finder):
    with running_lab(finder) as lab:
        yield lab


@pytest.fixture
def pepper(lab):
    with connect(lab.address, follow=False) as pepper:
        assert pepper.wait_for_eye_contact(timeout=30)
        yield pepper


def follows(lab):
    return lab.application.core.attention.follows


def happened(pepper, **fields):
    return [event for event in pepper.events(timeout=0) if fields.items() <= event.items()]


def test_it_needs_only_the_standard_library():
    program = "import runpy, sys; print(runpy.run_path(sys.argv[1])['connect'].__name__)"
    assert subprocess.check_output([sys.executable, "-I", "-S", "-c", program, client.__file__]) == b"connect\n"
    program = "import sys, pepper_app.client; print(*(name for name in sys.modules if name.startswith('pepper_')))"
    assert subprocess.check_output([sys.executable, "-c", program]).split() == [b"pepper_app", b"pepper_app.client"]


def test_with_everything_off_pepper_perceives_a_look_and_shows_no_sign_of_it(lab, pepper):
    pepper.sleep(1)
    head, cue = lab.world.joints().head, pepper.say("Look at the bottle.")
    look = pepper.wait_for_look(timeout=5)
    assert (look.object, look.looks_at) == ("bottle", "object")
    assert cue.started < look.earliest < look.landed
    assert math.dist(look.point, pepper.objects["bottle"]) < 0.4
    assert abs(look.utc - cue.utc - timedelta(seconds=look.landed - cue.started)) < timedelta(seconds=0.25)
    assert pepper.wait_for_look(timeout=0.5) is None, "one look is returned once"
    assert pepper.wait_for_look("BOTTLE", timeout=0, since=cue.started) == look
    assert (lab.world.eye_colour, lab.world.spoken[-1]) == (WHITE, "Look at the bottle.")
    assert math.dist(lab.world.joints().head, head) < 0.02
    assert pepper.wait_for_eye_contact(timeout=8).landed > look.landed + 2
    assert not happened(pepper, state="following_gaze") + happened(pepper, event="behaviour", status="started")


def test_following_can_be_turned_on_alone_and_its_onset_is_told(lab, pepper):
    pepper.switch(follow=True)
    pepper.say("Look at the bottle.")
    look = pepper.wait_for_look("bottle", timeout=5)
    onset = next(event for event in pepper.events(timeout=5) if event.get("part") == "head" and event["about"])
    assert onset["about"] == "bottle"
    assert 0.3 <= round(onset["t"] - look.landed, 3) < 1.5
    assert lab.world.eye_colour == WHITE


def test_a_glance_is_held_and_one_that_is_watching_keeps_the_face_in_view(lab, pepper):
    place = np.array([1.0, 1.2, 0.8], np.float32)
    for watching in (False, True):
        cue = pepper.look_at(place, hold=3, watching=watching)
        eventually(lambda: lab.shop.view.decision.state == "target_reached")
        pepper.sleep(1)
        seen = lab.shop.latest.sight
        assert bool(seen.faces) == watching
        assert seen.frame.joints.head_yaw == pytest.approx(0.3 if watching else Joints().aim(place)[0], abs=0.06)
        assert 3 < cue.wait() - cue.started < 5
        assert pepper.wait_for_eye_contact(timeout=10)


def test_an_action_can_be_timed_and_a_later_one_replaces_it(lab, pepper):
    at = pepper.now() + 3
    first = pepper.point_at("mug", hold=30, at=at)
    assert first.started == pytest.approx(at, abs=0.05)
    second = pepper.point_at("mug", hold=0.5)
    assert first.wait() <= second.started < second.wait()
    assert [event["status"] for event in happened(pepper, action="point")] == [
        *("started", "cancelled", "started", "finished")
    ]


def test_actions_begin_a_given_time_apart_and_any_can_be_ordered_by_name(lab, pepper):
    with pepper.schedule(lead=2) as start:
        turn = pepper.look_at("mug", hold=0, watching=True, speed=0.1, at=start)
        words = pepper.say("Hi", at=start + 0.3)
        run = pepper.act("run", name="animations/wave", at=start + 0.3)
        assert not happened(pepper, event="action")
    assert [one.started - start for one in (turn, words, run)] == pytest.approx([0, 0.3, 0.3], abs=0.055)


def test_a_script_hears_an_answer_and_a_phrase_of_its_own(lab, pepper, monkeypatch):
    monkeypatch.setattr(lab.world, "missed_answers", 0)
    pepper.listen("I'm ready!")
    pepper.sleep(4)
    question = pepper.say("Mug?")
    answer = pepper.wait_for_speech("Yes", "no", timeout=4)
    assert answer.text == "no" and answer.t > question.wait()
    assert pepper.wait_for_speech(timeout=0) is None, "one answer is returned once"
    pepper.sleep(1)
    lab.participant.actor.say("i'm ready", "English")
    assert pepper.wait_for_speech("I'm ready!", timeout=4).text == "i'm ready"


def test_speech_whose_start_is_not_reported_has_an_estimated_onset(lab, pepper, monkeypatch):
    pepper.say("One")
    monkeypatch.setattr(lab.link, "raising", ("ALMemory.getData",))
    asked, cue = pepper.now(), pepper.say("Two")
    assert [event.get("estimated") for event in happened(pepper, part="voice")] == [None, True]
    assert asked - 0.001 <= cue.started <= cue.wait() - 0.5


def test_lights_the_tablet_and_markers(lab, pepper):
    pepper.light("Off")
    eventually(lambda: lab.world.eye_colour == 0)
    pepper.show("Trial 3")
    pepper.show(card="Mug")
    assert lab.shop.view.screen.product == "mug"
    pepper.stop()
    eventually(lambda: lab.world.eye_colour == WHITE)
    assert not lab.shop.view.is_scripted
    cue = pepper.mark("été, 1")
    (marker,) = happened(pepper, event="marker")
    assert (marker["label"], marker["t"]) == ("été, 1", cue.started)
    assert abs(cue.utc - lab.now().astimezone(UTC)) < timedelta(seconds=30)
    events = list(pepper.events(timeout=0))
    assert all(datetime.fromisoformat(event["utc"]).tzinfo is UTC for event in events)
    assert np.diff([event["id"] for event in events]).tolist() == [1] * (len(events) - 1)


def test_pepper_is_itself_again_when_a_script_is_killed(lab, monkeypatch):
    script = (
        "import sys; from pepper_app.client import connect; pepper = connect(sys.argv[1], follow=False);"
        "pepper.light('red'); pepper.show('Wait'); pepper.point_at('mug', hold=30); print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, lab.address], **pipes) as process:
        process.stdout.readline()
        assert (follows(lab), lab.shop.view.eye_colour) == (False, 0xFF0000)
        process.kill()
    monkeypatch.setattr(sessions, "LEASE", 0.5)
    eventually(lambda: lab.shop.view.plays_behaviours and not lab.shop.view.is_scripted)
    assert follows(lab) and lab.shop.view.eye_colour != 0xFF0000
    eventually(lambda: lab.world.arms.angles["LShoulderPitch"] > 1.5)


def test_a_busy_script_keeps_control_and_a_silent_one_is_told_that_it_lost_it(lab, monkeypatch):
    monkeypatch.setattr(client, "HEARTBEAT", 0.1)
    monkeypatch.setattr(sessions, "LEASE", 2)
    with connect(lab.address, follow=False) as pepper:
        threading.Event().wait(3)
        assert not follows(lab)
        monkeypatch.setattr(sessions, "LEASE", 0)
        eventually(lambda: follows(lab))
        with pytest.raises(PepperError, match="took back control"):
            pepper.say("Hello")


def test_a_script_that_only_listens_changes_nothing_for_another(lab, pepper):
    pepper.light("green")
    with connect(lab.address) as listener:
        pepper.mark("one")
        assert happened(listener, label="one")
    assert (follows(lab), lab.shop.view.eye_colour) == (False, 0x00FF00)


@pytest.mark.parametrize(
    ("mistake", "told"),
    [
        (lambda pepper: pepper.look_at("cup"), "no object 'cup'. It has mug, apple"),
        (lambda pepper: pepper.wait_for_look("cup"), "no object 'cup'"),
        (lambda pepper: pepper.look_at("mug", hold=60), "hold as a number from 0 to 6"),
        (lambda pepper: pepper.point_at((1, 0)), "x, y and z"),
        (lambda pepper: pepper.point_at((1, 0, math.nan)), "z as a number"),
        (lambda pepper: pepper.light("mauve"), "no colour 'mauve'"),
        (lambda pepper: pepper.say(""), "Give the text"),
        (lambda pepper: pepper.say("Hallo", language="german"), "German is not installed"),
        (lambda pepper: pepper.say("Hello", at=1.8e9), "at as a number"),
        (lambda pepper: pepper.look_at("mug", speed=1), "speed as a number from 0.02 to 0.5"),
        (lambda pepper: pepper.act("dance"), "no action 'dance'. Choose from .*raise"),
        (lambda pepper: pepper.act("look", object="mug", sped=0.1), "no use for 'sped'"),
        (lambda pepper: pepper.stop("leg"), "no part 'leg'"),
        (lambda pepper: pepper.calibrate(["mug"], prompt="Keep still."), "no steady look at mug"),
    ],
)
def test_a_mistake_is_named(pepper, mistake, told):
    with pytest.raises(PepperError, match=told):
        mistake(pepper)


def test_what_the_robot_cannot_do_is_no_success(lab, pepper):
    lab.world.arms_blocked = True
    with pytest.raises(PepperError, match="arm did not get there"):
        pepper.point_at("vase", hold=0).wait()
    lab.world.arms_blocked = False
    lab.shop.pause(True)
    with pytest.raises(PepperError, match=r"paused \(staff\)"):
        pepper.look_at("mug")
    lab.shop.pause(False)


def test_a_camera_that_cannot_serve_is_named(lab, pepper, monkeypatch, tmp_path):
    monkeypatch.setattr(client, "AIMED_WITHIN", 1)
    with pytest.raises(PepperError, match="Cannot open camera"):
        pepper.second_camera(str(tmp_path / "none"))
    with pytest.raises(PepperError, match="It sees 0 faces"):
        pepper.second_camera((np.zeros((48, 64, 3), np.uint8), t) for t in count(pepper.now(), 1e-6))
    with pytest.raises(PepperError, match="stopped sending pictures"):
        pepper.second_camera([])


def test_alone_it_records_and_says_what_video_needs(lab, tmp_path):
    shutil.copy(client.__file__, tmp_path)
    program = (
        "import client, sys\nwith client.connect(sys.argv[1]) as pepper:\n"
        "  pepper.record('one'); pepper.sleep(0.5); pepper.record('p02', video=True)"
    )
    command = [sys.executable, "-S", "-c", program, lab.address]
    finished = subprocess.run(command, cwd=tmp_path, env={}, capture_output=True, text=True)
    assert finished.stderr.endswith("Video needs all of pepper-app on this computer. Install it.\n")
    assert len((tmp_path / "one" / "frames.csv").read_text().splitlines()) > 1


def test_without_consent_there_is_no_video_and_no_session_is_overwritten(pepper, tmp_path, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda text: "no")
    assert not pepper.record(tmp_path / "p01", video=True)
    pepper.sleep(0.5)
    with pytest.raises(PepperError, match="is not empty"):
        pepper.record(tmp_path / "p01")
    with pytest.raises(PepperError, match="participant's code"):
        pepper.record(tmp_path / "Ann Smith", video=True)
    assert {path.name for path in tmp_path.rglob("*.*")} == {"session.json", "events.jsonl", "frames.csv", "looks.csv"}


def test_a_recording_that_fails_stops_the_script(pepper, tmp_path, monkeypatch):
    def full(event):
        monkeypatch.undo()
        raise OSError("No space left on device")

    pepper.record(tmp_path / "p01")
    monkeypatch.setattr(client.Recording, "add", staticmethod(full))
    with pytest.raises(PepperError, match=r"recording has failed\. No space"):
        pepper.sleep(2)


def test_the_shortest_script(lab):
    script = Path(__file__).parents[2] / "examples" / "lead.py"
    printed = subprocess.check_output([sys.executable, script, lab.address], text=True, timeout=120)
    assert re.fullmatch(r"(\w+ after \d\.\d\d s|No look)\n", printed)


def test_links_as_people_paste_them(lab, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")
    for link in (f" '{lab.address}'\n", lab.address.removeprefix("http://"), lab.address.replace("/#", "#")):
        connect(link).close()
    address = lab.address.partition("#")[0]
    wrong = {address: "Give all of it", f"{address}#wrong": "secret", f"127.0.0.1:{free_port()}#a": "does not answer"}
    for link, told in wrong.items():
        with pytest.raises(PepperError, match=told):
            connect(link)


@pytest.mark.slow
def test_a_calibration_corrects_someone_who_is_misread_and_slow_to_react(finder, monkeypatch):
    monkeypatch.setattr(participant, "REACTION", (1.4, 1.5))

    def sideways_misses(pepper):
        """One look's own error is as large as the bias, so it takes every object to show that."""
        for name in pepper.objects:
            pepper.wait_for_eye_contact(timeout=20)
            pepper.say(f"Look at the {name}.")
            look = pepper.wait_for_look(timeout=6)
            yield look.point[1] - pepper.objects[name][1], look.known_looks

    with running_lab(finder, "table") as lab, connect(lab.address, follow=False) as pepper:
        lab.participant.actor._error = np.radians([12, 0])
        before = np.mean(list(sideways_misses(pepper)), 0)
        assert len({name for name, _ in pepper.calibrate()}) == 5
        after = np.mean(list(sideways_misses(pepper)), 0)
    assert (before[1], after[1]) == (0, 5)
    assert abs(after[0]) < 0.7 * before[0]
