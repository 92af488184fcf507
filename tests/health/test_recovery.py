"""Each fault is injected by the simulator. Once it clears, Pepper must follow gaze again within 10 s."""

import resource
import signal
from datetime import datetime, timedelta

import pytest
from shop_day import TABLE

from pepper_tools.sim.services import naoqi, restart_naoqi

HOT = "Device/SubDeviceList/HeadPitch/Temperature/Sensor/Status"


@pytest.mark.parametrize(
    ("setting", "broken", "fault"),
    [
        ("dropped_frames", 1, "camera"),
        ("frozen", True, "camera"),
        ("washed_out", True, "camera"),
        ("most_fps", 1, "slow"),
        ("voices", ("French",), "speech"),
        ("recognised_languages", ("French",), "ears"),
        ("battery", 5, "battery"),
    ],
)
def test_staff_are_told_of_a_fault_and_it_clears(day, setting, broken, fault):
    day.run(1)
    healthy = getattr(day.world, setting)
    setattr(day.world, setting, broken)
    day.world.recogniser_language = "French"  # as when Autonomous Life brings back the robot's own
    day.run(7)
    assert list(day.problems) == [fault]
    assert day.world.awake == (fault != "battery")
    setattr(day.world, setting, healthy)
    assert day.follows_gaze_within(10)
    day.run(4)
    assert [event["event"] for event in day.happened(fault=fault)] == ["fault", "recovered"]


def test_naoqi_restarts(day):
    day.look("robot").run(2)
    day.link.services = {}
    day.run(4)
    assert "naoqi" in day.problems
    day.link.services = restart_naoqi(day.world)
    assert day.follows_gaze_within(10)


def test_handles_leak(day):
    day.run(1)
    day.call("ALVideoDevice", "unsubscribe", "pepper_app")
    video = day.link.services["ALVideoDevice"]
    while video.subscribeCamera("pepper_app", 0, 2, 11, 5):
        pass
    assert day.follows_gaze_within(10)
    assert video.getSubscribers() == ["pepper_app"]


@pytest.mark.parametrize(
    "takeover", [("ALBasicAwareness", "setEnabled", True), ("ALAutonomousLife", "setState", "interactive")]
)
def test_naoqi_takes_the_head(day, takeover):
    day.run(1)
    day.call(*takeover)
    assert day.follows_gaze_within(10)


def test_a_hot_neck_is_held_level_until_it_cools(day):
    day.call("ALMemory", "insertData", HOT, 1)
    assert not day.run(1.5) and not day.follows_gaze_within(4)
    assert day.world.joints().head_pitch == pytest.approx(-0.2, abs=0.02)
    day.call("ALMemory", "insertData", HOT, 0)
    assert day.follows_gaze_within(10)


def test_a_robot_that_staff_put_to_rest_stays_so(day):
    day.run(1)
    day.call("ALMotion", "rest")
    day.run(1.2)
    day.shop.tap("tour", None)
    assert not day.follows_gaze_within(4)
    assert (day.world.awake, list(day.world.spoken)) == (False, [])
    day.call("ALMotion", "wakeUp")
    assert day.follows_gaze_within(10)


def test_opening_hours_and_a_clock_that_jumps(open_day):
    day = open_day("hours: 09:00-18:00")

    def awake_at(when):
        day.started = when - timedelta(seconds=day.clock.t)
        day.run(3)
        return day.world.awake

    times = [datetime(2027, 3, 1, 17), datetime(2027, 3, 1, 18), datetime(2027, 3, 2, 9), datetime(1970, 1, 1, 3)]
    assert [awake_at(when) for when in times] == [True, False, True, True]
    assert day.follows_gaze_within(10)
    assert not awake_at(datetime(2027, 3, 2, 20))
    day.call("ALMotion", "wakeUp")
    assert awake_at(datetime(2027, 3, 2, 21)), "staff have the last word"


def test_the_tablet_vanishes_and_its_page_is_shown_again(day):
    day.shop.tablet.keep_showing("the page")
    tablet = day.link.services.pop("ALTabletService")
    day.run(22)
    assert list(day.problems) == ["tablet"]
    day.link.services["ALTabletService"] = tablet
    assert day.run(10, lambda: day.world.tablet_page == "the page")


def test_a_full_disk_loses_nothing_and_stops_nothing(day):
    day.run(1)
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        day.shop.tap(None, "mug")
        followed, problems = day.follows_gaze_within(10), list(day.problems)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert (followed, problems) == (True, ["journal"])
    day.run(2)
    assert day.problems == {}
    assert b"mug" in day.shop.journal.path.read_bytes().replace(b"mug", b"", 1), "the tap, as well as the place"


def test_a_robot_that_was_rolled_names_no_products_even_after_a_restart(day):
    day.run(1)
    day.world.base = (0.0, 0.2, 0.0)
    day.run(1.2)
    assert not day.follows_gaze_within(4)
    day.link.services, day.world.base = naoqi(day.world), (0.0, 0.0, 0.0)
    day.run(5)
    assert "Realign" in day.problems["moved"]
    day.shop.position.accept()
    assert day.follows_gaze_within(10)


def test_a_site_edited_by_hand_takes_effect_unless_it_is_broken(day):
    (day.folder / "site.yaml").write_text(TABLE.replace("position", "positon"))
    day.run(1)
    assert "Did you mean" in day.problems["site"]
    assert day.shop.site is day.site
    (day.folder / "site.yaml").write_text(TABLE.replace("bottle", "flask"))
    day.run(1)
    assert day.follows_gaze_within(10)
    assert day.happened(state="target_reached")[0]["object"] == "flask"


def test_the_head_comes_up_when_the_camera_raises_during_a_glance(day):
    assert day.follows_gaze_within(8)
    assert day.world.joints().head_pitch > 0.2
    day.link.raising = ("ALVideoDevice",)
    day.run(6)
    assert day.world.joints().head_pitch < 0
    assert "ALVideoDevice" in day.problems["camera"]
    day.link.raising = ()
    assert day.follows_gaze_within(10)


def test_speech_that_fails_is_a_fault_until_something_is_said(day):
    for raising, faults in [(("ALTextToSpeech.say",), ["speech"]), ((), [])]:
        day.link.raising = raising
        day.shop.tap("show-me", "mug")
        day.run(6)
        assert list(day.problems) == faults
