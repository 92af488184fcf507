import json
from contextlib import closing
from unittest.mock import ANY

import pytest
from shop_day import TABLE
from staging import forearm_miss_degrees

from pepper_app.errors import UserError
from pepper_app.robot.performer import plain_speech
from pepper_app.runtime.recording import Recorder
from pepper_app.site.behaviour import OnState
from pepper_app.site.parser import load_site
from pepper_app.states import State
from pepper_tools.sim.arms import STANDING


@pytest.fixture
def day_with(open_day, tmp_path):
    def write(**behaviours):
        for name, text in behaviours.items():
            (tmp_path / f"{name}.yaml").write_text(text)
        return open_day(f"behaviours: [{', '.join(f'{name}.yaml' for name in behaviours)}]")

    return write


def test_a_visitor_is_greeted_once_and_hears_of_what_they_look_at(open_day, tmp_path):
    (tmp_path / "list.csv").write_text('name,price,description\nBottle,$4.50,"Holds {price} ^call(ALMotion.rest())"')
    day = open_day("catalogue: list.csv")
    assert day.follows_gaze_within(8)
    day.run(1)
    assert day.shop.player.screen.product == "bottle"
    assert [day.call("ALMemory", "getData", f"PepperApp/{key}") for key in ("State", "Target")] == [
        "target_reached",
        "bottle",
    ]
    day.look("robot").run(4)
    greeting, pitch = day.world.spoken
    assert greeting.startswith("Hello")
    assert pitch == "Bottle. Holds {price} call(ALMotion.rest()) 4.50 dollars"
    day.leave().run(3)
    assert day.shop.player.screen.product is None


def test_speech_carries_no_commands():
    assert plain_speech("tea \\vol=100\\ $alarm=1 ^run(x)") == "tea vol=100 alarm=1 run(x)"


@pytest.mark.parametrize(("language", "spoken"), [("french", "Bonjour"), ("Czech", "Hello")])
def test_it_speaks_the_sites_language_where_the_behaviour_has_it(open_day, language, spoken):
    day = open_day(f"language: {language}").look("robot")
    assert day.run(5, lambda: day.world.spoken)
    assert day.world.spoken[0].startswith(spoken)


def test_show_me_turns_the_head_and_points_and_the_arm_comes_down_even_if_blocked(day):
    started = day.shop.dispatcher.tap("show-me", "mug")
    day.shop.dispatcher.run_jobs()
    assert started.result(0), "a tap waits for no frame"
    assert day.run(4, lambda: forearm_miss_degrees(day.world, day.site.positions[0]) < 2)
    assert day.world.joints().head_yaw == pytest.approx(0.47, abs=0.07)
    day.world.arms_blocked = True
    assert day.run(5, lambda: day.happened(status="finished"))
    day.world.arms_blocked = False
    day.run(3)
    assert day.world.arms.angles == STANDING
    assert not day.happened(behaviour="pitch"), "its own glance is no visitor's look"
    assert day.steps[-1].decision.state == "idle"


def test_the_tour_presents_everything(day):
    day.look("robot").run(1)
    day.world.spoken.clear()
    day.shop.dispatcher.tap("tour", None)
    assert day.run(40, lambda: day.happened(behaviour="tour", status="finished"))
    names = [thing.name for thing in day.site.objects]
    assert [event["object"] for event in day.happened(state="target_reached")] == names
    assert list(day.world.spoken) == [f"{name}." for name in names] + ["That is everything."]


@pytest.mark.parametrize(("looks_at", "spoken"), [("mug", "Yes, that one! mug."), ("robot", "I meant mug.")])
def test_pepper_notices_whether_the_visitor_followed(day, looks_at, spoken):
    day.look("robot").run(2)
    day.shop.dispatcher.tap("suggestion", None)
    day.run(2)
    assert day.look(looks_at).run(10, lambda: day.happened(behaviour="suggestion", status="finished"))
    assert [event["followed"] for event in day.happened(event="led")] == [looks_at == "mug"]
    assert day.world.spoken[-1] == spoken


def test_priorities_cancel_and_cooldowns_hold(day_with):
    day = day_with(
        low="{when: {tap: Low}, priority: 1, steps: [{wait: 3}, {say: low}]}",
        high="{when: {tap: High}, priority: 2, cooldown: 5, steps: [{wait: 1}, {say: high}]}",
    )

    def tap(name, then_wait):
        started = day.shop.dispatcher.tap(f"{name}.yaml", None)
        day.run(then_wait)
        return started.result(0)

    assert [tap("low", 1), tap("high", 0.4), tap("low", 2), tap("high", 4), tap("high", 2)] == [
        True,
        True,
        False,
        False,
        True,
    ]
    assert list(day.world.spoken) == ["high", "high"]


def test_the_other_triggers_and_steps(day_with):
    steps = "[{leds: red}, {show: Sale}, {run: absent}, {run: animations/Stand/Gestures/Hey_1}, "
    steps += "{raise: Shop/Waved}, {wait: 1}]"
    day = day_with(bored="{when: {idle: 4}, steps: [{say: anyone}]}", wave=f"{{when: {{event: Door}}, steps: {steps}}}")
    day.run(1)
    for _ in range(2):
        day.call("ALMemory", "raiseEvent", "Door", 1)
        day.run(1)
        assert (day.world.eye_colour, day.shop.player.screen.message) == (0xFF0000, "Sale")
        day.run(2)
    assert len(day.world.behaviours_run) == len(day.happened(status="skipped a step")) == 2
    assert day.call("ALMemory", "getData", "Shop/Waved") == ""
    assert (day.world.eye_colour, list(day.world.spoken)) == (0xFFFFFF, [])
    day.run(4)
    assert list(day.world.spoken) == ["anyone"]


def test_a_behaviour_cannot_hold_the_head_down_for_long(day_with):
    day = day_with(stare="{when: {tap: Stare}, steps: [{look: mug}, {wait: 60}]}")
    day.shop.dispatcher.tap("stare.yaml", None)
    day.run(10)
    assert day.world.joints().head_pitch < 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{when: {state: mutual_gase}, steps: []}", "Did you mean 'mutual_gaze'"),
        ("{when: {tap: A, idle: 3}, steps: []}", "exactly one"),
        ("{when: {tap: A}, steps: [{sya: hi}]}", "Did you mean 'say'"),
        ("{when: {tap: A}, steps: [{look: teapot}]}", "look cannot be 'teapot'"),
        ("{when: {tap: A}, steps: [{say: '{name.__class__}'}]}", "no product field"),
        ("{when: {idle: 5}, steps: [{show: product}]}", "brings no product"),
        ("{when: {tap: A}, steps: &s [{each: *s}]}", "200 steps"),
        ("{when: {tap: A}, steps: [{wait: !!python/object/apply:os.getpid []}]}", "single value"),
    ],
)
def test_a_wrong_behaviour_is_named(tmp_path, text, message):
    (tmp_path / "mine.yaml").write_text(text)
    (tmp_path / "site.yaml").write_text(TABLE + "behaviours: [mine.yaml]")
    with pytest.raises(UserError, match=f"mine.yaml, line 1: .*{message}"):
        load_site(tmp_path / "site.yaml")


@pytest.mark.parametrize("state", State)
def test_a_behaviour_may_wait_for_any_state(tmp_path, state):
    (tmp_path / "mine.yaml").write_text(f"{{when: {{state: {state}}}, steps: []}}")
    (tmp_path / "site.yaml").write_text(TABLE + "behaviours: [mine.yaml]")
    assert load_site(tmp_path / "site.yaml").behaviours[0].trigger == OnState(state)


def test_a_recording_replays_to_the_same_decisions(day, cli, tmp_path, refusal):
    assert day.follows_gaze_within(8)
    day.shop.panel.pause("staff", True)
    day.run(1)
    day.shop.panel.pause("staff", False)
    day.shop.dispatcher.tap("show-me", "jar")
    day.look("robot").run(6)
    with closing(Recorder(tmp_path / "day.jsonl")) as recorder:
        for step in day.steps:
            recorder.on_snapshot(step)
    replayed = [json.loads(line) for line in cli("replay", "day.jsonl", "--json").stdout.splitlines()]
    assert [event | {"utc": ANY} for event in replayed] == day.happened(event="state"), "a recording has no date"
    assert len(replayed) > 7
    assert (tmp_path / "day.jsonl").stat().st_size < 700 * len(day.steps), "there is no room for a picture"
    assert (tmp_path / "day.jsonl").stat().st_mode & 0o777 == 0o600
    assert "no recording" in refusal("replay", "site.yaml")
