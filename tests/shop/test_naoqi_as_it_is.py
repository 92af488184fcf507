"""Autonomous Life and basic awareness act by themselves, and the application may be restarted or killed."""

from datetime import UTC, datetime, timedelta

import pytest
from shop_day import TABLE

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
    day.call("ALBasicAwareness", "resumeAwareness")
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
def test_pepper_turns_back_from_where_awareness_turned_it_between_two_runs(deployed, reboot):
    day = deployed
    day.run(1)
    with day.stopped():
        if reboot:
            day.link.services = restart_naoqi(day.world)
        day.wait(5)
        assert day.world.base[2] > 0.5
    assert day.follows_gaze_within(10)
    assert day.happened(state="target_reached")[0]["object"] == "bottle"
    assert (day.world.base[2], day.happened(event="fault")) == (pytest.approx(0), [])


def test_a_turn_back_that_is_blocked_pauses_pepper_until_the_way_is_clear(day):
    day.run(1)
    with day.stopped():
        day.wait(5)
        day.world.base_blocked = True
    day.run(6)
    assert "Clear the floor" in day.shop.watchdog.problems["moved"]
    assert day.shop.panel.controls.paused
    day.world.base_blocked = False
    assert day.follows_gaze_within(10)


@pytest.mark.parametrize("while_stopped", [False, True])
def test_a_turn_by_staff_is_never_undone(day, while_stopped):
    day.run(5)
    if while_stopped:
        with day.stopped():
            day.world.flap_is_open = True
            day.world.turn(0.4)
    else:
        day.world.turn(0.4)
    day.run(2)
    assert "Realign" in day.shop.watchdog.problems["moved"]
    assert day.world.base[2] == 0.4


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
    day.world.has_default_dialog = True
    assert day.follows_gaze_within(10)
    assert any("Ask me anything" in text for text in day.world.spoken) != is_deployed
    assert (DEFAULT_DIALOG in day.shop.watchdog.problems.get("focus", "")) != is_deployed


def test_another_application_is_reported_and_left_to_run(deployed):
    deployed.call(LIFE, "switchFocus", "vendor/store")
    deployed.run(2)
    assert "vendor/store" in deployed.shop.watchdog.problems["focus"]
    deployed.call(LIFE, "stopFocus")
    deployed.run(2)
    assert (deployed.shop.watchdog.problems, deployed.call(LIFE, "focusedActivity")) == ({}, OUR_ACTIVITY)


def test_a_focus_that_never_lasts_is_given_up(deployed):
    for _ in range(4):
        deployed.call(LIFE, "stopFocus")
        deployed.run(1)
    assert deployed.call(LIFE, "focusedActivity") == ""


def test_no_error_from_life_stops_anything(deployed):
    with deployed.stopped():
        deployed.link.raising = (LIFE,)
    assert deployed.follows_gaze_within(8)
    assert deployed.shop.watchdog.problems == {}


def test_a_camera_that_fails_from_the_start_is_a_fault_and_staff_can_still_pause(day):
    with day.stopped():
        day.link.raising = ("ALVideoDevice",)
    day.run(5)
    assert "no picture since the start" in day.shop.watchdog.problems["camera"]
    day.shop.panel.pause("staff", True)
    day.run(1)
    assert day.steps[-1].controls.paused


def test_a_pause_by_staff_outlasts_a_restart_until_they_resume(day):
    for paused in (True, False):
        day.shop.panel.pause("staff", paused)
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
    problem = day.shop.watchdog.problems["site"]
    assert problem.startswith(broken) and "Did you mean" in problem and "last working site" in problem
    (tmp_path / "site.yaml").write_text(TABLE.replace("bottle", "flask"))
    day.run(1)
    assert day.shop.site.find("flask") and not day.shop.watchdog.problems


def test_hours_and_the_journal_keep_the_sites_time_on_a_robot_in_another_zone(open_day):
    day = open_day("hours: 09:00-18:00\ntimezone: asia/tokyo")

    def awake_at(utc_hour):
        day.started = datetime(2027, 3, 1, utc_hour, tzinfo=UTC).astimezone().replace(tzinfo=None)
        day.run(3)
        return day.world.awake

    day.shop.dispatcher.tap(None, "mug")
    assert [awake_at(1), awake_at(12)] == [True, False]
    with read_journal(day.shop.journal.path) as journal:
        assert journal.database.execute("SELECT substr(at, 1, 13) FROM taps").fetchall() == [("2027-03-01 10",)]


@pytest.mark.parametrize("zone", ["EST", "Europe/Pari", "../../etc/passwd"])
def test_what_is_no_time_zone_is_refused(tmp_path, zone):
    (tmp_path / "site.yaml").write_text(f"{TABLE}timezone: {zone}")
    with pytest.raises(UserError, match="such as Europe/Paris"):
        load_site(tmp_path / "site.yaml")
