"""Autonomous Life and basic awareness act by themselves, and the application may be restarted or killed."""

import math
from contextlib import nullcontext
from datetime import UTC, datetime, timedelta

import pytest
from shop_day import TABLE
from staging import forearm_miss_degrees

from pepper_app.errors import UserError
from pepper_app.records.journal_file import read_journal
from pepper_app.robot.life import ABILITIES, OUR_ACTIVITY
from pepper_app.site.parser import load_site
from pepper_tools.sim.life import DEFAULT_DIALOG
from pepper_tools.sim.services import restart_naoqi

LIFE = "ALAutonomousLife"


@pytest.fixture
def deployed(open_day):
    return open_day(deployed=True)


def settings(day):
    abilities = [day.call(LIFE, "getAutonomousAbilityEnabled", name) for name in ABILITIES]
    return abilities, day.world.awareness_runs, day.world.tracking, day.call(LIFE, "focusedActivity")


@pytest.mark.parametrize("naoqi_restarts", [False, True])
def test_after_a_kill_the_next_run_hands_the_robot_back_as_it_was_first_found(deployed, naoqi_restarts):
    day = deployed
    if naoqi_restarts:
        day.link.services = restart_naoqi(day.world)
    day.run(2)
    with day.stopped(killed=True):
        assert settings(day) == ([False] * 4, False, "Head", OUR_ACTIVITY)
    day.run(1)
    day.close()
    assert settings(day) == ([True] * 4, True, "BodyRotation", "")


def test_awareness_is_stopped_even_while_the_head_moves_and_comes_back_afterwards(day):
    day.call("ALBasicAwareness", "setEnabled", True)
    for _ in range(6):
        day.call("ALMotion", "setAngles", "HeadYaw", 2.0, 0.01)
        day.clock.t += 0.2
        day.do_duties()
    assert not day.world.awareness_runs
    day.close()
    assert day.world.awareness_runs


def test_awareness_that_was_disabled_stays_so(day):
    with day.stopped():
        day.call("ALBasicAwareness", "setEnabled", False)
    day.run(1)
    day.close()
    assert not day.world.awareness_enabled


@pytest.mark.parametrize("reboot", [False, True])
def test_a_turn_by_awareness_between_two_runs_is_allowed_for_and_the_wheels_stay_still(deployed, reboot):
    day = deployed
    day.run(1)
    with day.stopped():
        if reboot:
            day.link.services = restart_naoqi(day.world)
        day.wait(5)
    turn = day.world.base[2]
    assert turn > 0.5
    assert day.follows_gaze_within(10) and day.glances == ["bottle"]
    day.tap("mug", "show-me")
    assert day.run(
        4, lambda: forearm_miss_degrees(day.world, day.world.room_from_robot.inverse()(day.site.positions[0])) < 3
    )
    assert (day.world.base[2], day.world.wheel_commands, day.happened(event="fault")) == (turn, 0, [])


@pytest.mark.parametrize("application_restarts", [False, True])
def test_a_turn_is_still_allowed_for_when_naoqi_has_forgotten_its_odometry(deployed, application_restarts):
    day = deployed
    day.world.turn(-0.5)
    day.run(2)
    with day.stopped(killed=True) if application_restarts else nullcontext():
        day.link.services = restart_naoqi(day.world)
    assert day.follows_gaze_within(10) and day.glances == ["bottle"]


@pytest.mark.parametrize("paused", [False, True])
def test_a_turn_beyond_the_necks_reach_pauses_pepper_and_tells_staff(day, paused):
    day.shop.pause(paused)
    day.world.turn(math.radians(175))
    day.run(30)
    assert "Turn it back by hand" in day.problems["moved"] and "moved" in day.shop.view.pauses
    assert (day.world.wheel_commands, day.world.base[2]) == (0, math.radians(175))
    day.shop.pause(False)
    day.world.turn(math.radians(-170))
    assert day.follows_gaze_within(10) and day.glances == ["bottle"]


def test_a_push_is_caught_with_the_flap_closed_and_awareness_is_off_again_afterwards(deployed):
    world = deployed.world
    deployed.link.services[LIFE]._be_pushed()
    deployed.run(2)
    assert "resting" in deployed.shop.view.pauses
    deployed.call(LIFE, "setState", "solitary")
    deployed.run(5)
    assert not (world.has_fallen or world.perceives_people or world.base[2] or world.wheel_commands)


@pytest.mark.parametrize(("language", "on_its_charger"), [("French", False), ("Japanese", False), ("English", True)])
def test_the_focus_is_given_in_any_language_and_on_the_charger(deployed, language, on_its_charger):
    with deployed.stopped():
        deployed.world.language, deployed.world.is_on_its_charger = language, on_its_charger
    deployed.run(2)
    assert (deployed.call(LIFE, "focusedActivity"), deployed.problems) == (OUR_ACTIVITY, {})


def test_staff_are_told_when_the_focus_is_refused(deployed):
    with deployed.stopped():
        deployed.world.is_on_its_charger = True
        deployed.link.services[LIFE]._manifest.find(".//permissions").clear()
    deployed.run(2)
    assert "canRunOnPod" in deployed.problems["focus"]


@pytest.mark.parametrize("reason", ["night", "battery"])
def test_a_waking_by_life_is_undone_and_one_by_staff_is_not(open_day, reason):
    day = open_day("hours: 09:00-18:00", deployed=True)
    if reason == "night":
        day.started += timedelta(hours=10)
    else:
        day.world.battery = 5

    def awake_after(*states):
        for state in states:
            day.call(LIFE, "setState", state)
            day.run(1)
        day.run(2)
        return day.world.awake

    assert [awake_after(), awake_after("solitary"), awake_after("safeguard", "solitary")] == [False] * 3
    assert awake_after("disabled", "solitary"), "two double presses of the chest button"


@pytest.mark.parametrize("is_deployed", [False, True])
def test_the_default_dialog_is_kept_out_or_else_reported(open_day, is_deployed):
    day = open_day(deployed=is_deployed)
    day.world.has_default_dialog, day.world.scene.visitors = True, ["someone"]
    assert day.follows_gaze_within(10)
    assert any("Ask me anything" in text for text in day.world.spoken) != is_deployed
    assert (DEFAULT_DIALOG in day.problems.get("focus", "")) != is_deployed


def test_another_application_is_reported_and_left_to_run(deployed):
    deployed.call(LIFE, "switchFocus", "vendor/store")
    deployed.run(2)
    assert "vendor/store" in deployed.problems["focus"]
    deployed.call(LIFE, "stopFocus")
    deployed.run(2)
    assert (deployed.problems, deployed.call(LIFE, "focusedActivity")) == ({}, OUR_ACTIVITY)


def test_a_focus_that_never_lasts_is_given_up(deployed):
    for _ in range(4):
        deployed.call(LIFE, "stopFocus")
        deployed.run(1)
    assert deployed.call(LIFE, "focusedActivity") == ""


def test_no_error_from_life_stops_anything(deployed):
    with deployed.stopped():
        deployed.link.raising = (LIFE,)
    assert deployed.follows_gaze_within(8)
    assert deployed.problems == {}


def test_a_camera_that_fails_from_the_start_is_a_fault_and_staff_can_still_pause(day):
    with day.stopped():
        day.link.raising = ("ALVideoDevice",)
    day.run(5)
    assert "no picture since the start" in day.problems["camera"]
    day.shop.pause(True)
    day.run(1)
    assert day.steps[-1].view.pauses


def test_a_pause_by_staff_outlasts_a_restart_until_they_resume(day):
    for paused in (True, False):
        day.shop.pause(paused)
        with day.stopped(killed=True):
            pass
        assert day.follows_gaze_within(5) != paused
        assert bool(day.world.spoken) != paused


@pytest.mark.parametrize("broken", ["site.yaml", "mine.yaml"])
def test_a_typo_and_a_reboot_start_the_last_good_site(open_day, tmp_path, broken):
    (tmp_path / "mine.yaml").write_text("{when: {tap: A}, steps: []}")
    day = open_day("behaviours: [mine.yaml]", deployed=True)
    good = (tmp_path / broken).read_text()
    day.run(1)
    (tmp_path / broken).write_text(good.replace("position", "positon").replace("steps", "stesp"))
    day.run(1)
    with day.stopped():
        pass
    assert day.follows_gaze_within(8)
    problem = day.problems["site"]
    assert problem.startswith(broken) and "Did you mean" in problem and "last working site" in problem
    (tmp_path / "site.yaml").write_text(TABLE.replace("bottle", "flask"))
    day.run(1)
    assert day.shop.site.find("flask") and not day.problems


def test_hours_and_the_journal_keep_the_sites_time_on_a_robot_in_another_zone(open_day):
    day = open_day("hours: 09:00-18:00\ntimezone: asia/tokyo")

    def awake_at(utc_hour):
        day.started = datetime(2027, 3, 1, utc_hour, tzinfo=UTC).astimezone().replace(tzinfo=None)
        day.run(3)
        return day.world.awake

    assert awake_at(1)
    day.tap("mug").run(1)
    assert not awake_at(12)
    with read_journal(day.shop.journal.path) as journal:
        assert journal.database.execute("SELECT substr(at, 1, 13) FROM taps").fetchall() == [("2027-03-01 10",)]


@pytest.mark.parametrize("zone", ["EST", "Europe/Pari", "../../etc/passwd"])
def test_what_is_no_time_zone_is_refused(tmp_path, zone):
    (tmp_path / "site.yaml").write_text(f"{TABLE}timezone: {zone}")
    with pytest.raises(UserError, match="such as Europe/Paris"):
        load_site(tmp_path / "site.yaml")
