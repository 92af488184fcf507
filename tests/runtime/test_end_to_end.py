import json
import signal
from contextlib import closing
from unittest.mock import ANY

import numpy as np
import pytest
from staging import Stage

from pepper_app.robot.qi_link import QiLink
from pepper_app.states import State
from pepper_tools.sim.rig import Rig, attention_only
from pepper_tools.sim.score import summary
from pepper_tools.sim.trials import Outcome


def events(finished):
    return [json.loads(line) for line in finished.stdout.splitlines()]


def reached(happened):
    return [event["object"] for event in happened if event.get("state") == "target_reached"]


def test_the_headless_demo_walks_every_state_and_reaches_three_objects(cli):
    happened = events(cli("demo", "--headless", "--seconds", 32, "--json"))
    assert happened[0] == {"t": 0, "utc": ANY, "event": "state", "state": "idle", "object": None}
    assert {event["state"] for event in happened if event["event"] == "state"} == set(State)
    assert {"event": "simulated", "visitor": 1, "looks_at": "robot"}.items() <= happened[2].items()
    assert len(set(reached(happened))) >= 3


def test_a_video_stands_in_for_the_visitor(cli, tmp_path):
    Stage((1.3, 0)).look_at([0.55, -0.3, 0.8], t=2.5).film(tmp_path / "visitor.mp4", 45)
    glances = reached(
        events(cli("demo", "--headless", "--seconds", 5, "--json", "--site", "table", "--video", "visitor.mp4"))
    )
    assert glances in (["bottle"], ["jar"]), "one glance, to that side; the trials measure near against far"


def test_a_missing_video_or_camera_gets_one_line(refusal):
    assert "nowhere.mp4" in refusal("demo", "--headless", "--video", "nowhere.mp4")
    assert "Camera 97" in refusal("demo", "--headless", "--camera", 97)


@pytest.mark.parametrize("naoqi", ["2.5", "2.9"])
def test_run_follows_gaze_over_qi_and_gives_the_robot_back_on_sigterm(start, refusal, naoqi):
    pytest.importorskip("qi")
    url = start("sim", "--listen", "tcp://127.0.0.1:0", "--naoqi", naoqi).stderr.readline().split()[-1]
    application = start("run", "--robot", url, "--site", "table", "--json", "--seconds", 120)
    happened = map(json.loads, application.stdout)
    assert next(happened)["state"] == "idle"
    assert any(event.get("state") == "target_reached" for event in happened)
    assert "Another copy" in refusal("run", "--robot", url, "--site", "table")
    with closing(QiLink(url)) as link:
        assert not link.call("ALBasicAwareness", "isEnabled")
        application.send_signal(signal.SIGTERM)
        assert application.wait(60) == 0
        assert link.call("ALBasicAwareness", "isEnabled")
        assert link.call("ALVideoDevice", "getSubscribers") == []


@pytest.mark.parametrize("fps", [3, 30])
def test_a_steady_look_gets_one_glance(table, finder, fps):
    stage = Stage(table.visitor).look_at(table.positions[2], t=2)
    with Rig(attention_only(table, finder, fps), np.random.default_rng(1)) as rig:
        rig.world.scene.visitors = stage.people
        colours = {(rig.step().decision.state, rig.world.eye_colour) for _ in range(9 * fps)}
    assert reached(event.as_json() for _, event in rig.shop.events.announcements()) == ["bottle"]
    assert len({colour for _, colour in colours}) == len(colours) >= len(State), "each state has its own colour"
    assert rig.world.neck.commands_out_of_range == 0


def test_trials_repeat_exactly(cli):
    first, second = (
        cli("trials", "--site", "store", "--count", 3, "--no-target", 1, "--json").stdout for _ in range(2)
    )
    assert first == second
    assert json.loads(first)["layouts"]["store"]["right"] > 0.5


def test_a_trial_without_a_glance_counts_against_the_score():
    looks = [
        Outcome("s", "mug", chosen=chosen, miss_m=miss) for chosen, miss in [("mug", 0.1), ("jar", 0.2), (None, None)]
    ]
    scores = summary(looks, [Outcome("s", "tablet", chosen="mug"), Outcome("s", "steady")])
    assert [scores[key] for key in ("right", "wrong", "within_12_5_cm", "false_glances")] == [1 / 3, 1 / 3, 1 / 3, 0.5]


@pytest.mark.slow
def test_the_trials_meet_their_targets(cli):
    overall = json.loads(cli("trials", "--json", timeout=3600).stdout)["overall"]
    assert overall["right"] >= 0.85
    assert overall["false_glances"] <= 0.02
    assert overall["led_delay_s"] < overall["head_delay_s"] <= 0.7
