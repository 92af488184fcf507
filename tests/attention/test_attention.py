"""Timed stories for the deciding code. Nothing here renders or sleeps."""

from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis.strategies import booleans, floats, integers, lists, sampled_from, tuples
from stories import PLACES, SITE, Story, person

from pepper_app.attention.machine import TRANSITIONS, diagram


@pytest.fixture(params=[3, 10, 30])
def fps(request):
    return request.param


@pytest.fixture
def engaged(fps):
    story = Story(fps).play(2, person("robot"))
    assert story.states == ["idle", "mutual_gaze"]
    return story


def test_a_visit_walks_all_five_states(engaged, fps):
    engaged.play(1.5, person("mug")).play(5, person("robot")).play(5)
    glance = ["following_gaze", "target_reached", "return_to_neutral"]
    assert engaged.states == ["idle", "mutual_gaze", *glance, "mutual_gaze", "return_to_neutral", "idle"]
    assert engaged.glances == ["mug"]
    assert 0.3 <= round(engaged.entered["following_gaze"] - 2, 9) <= 0.5 + 1 / fps


def test_the_glance_lasts_two_seconds_at_any_frame_rate(engaged, fps):
    engaged.play(6, person("mug"))
    assert 2 <= engaged.entered["return_to_neutral"] - engaged.entered["target_reached"] <= 2.01 + 1 / fps


def test_a_passing_look_at_the_robot_is_no_eye_contact(fps):
    assert Story(fps).play(1, person("ceiling")).play(0.3, person("robot")).play(2, person("ceiling")).states == [
        "idle"
    ]


def test_a_passing_look_selects_nothing(engaged):
    assert engaged.play(0.3, person("mug")).play(2, person("robot")).glances == []


def test_a_slow_blink_selects_nothing_though_the_ray_falls(engaged):
    assert engaged.play(0.7, person("apple", closed=True)).play(1, person("robot")).states[-1] == "mutual_gaze"
    assert engaged.glances == []


def test_lids_that_stay_down_are_a_look_down(engaged):
    assert engaged.play(2, person("vase", closed=True)).glances == ["vase"]


@pytest.mark.parametrize("place", ["tablet", "ceiling", "robot"])
def test_a_look_at_no_object_selects_nothing(engaged, place):
    assert engaged.play(4, person(place)).glances == []


def test_a_long_look_at_the_tablet_that_wavers_towards_the_table_selects_nothing(fps):
    def glances(*looks):
        story = Story(fps).play(2, person("robot", sigma=4))
        for high in looks:
            story.play(3, person("tablet", sigma=9, high=high))
        return story.glances

    assert glances(0, -8) == []
    assert glances(-8) == ["apple"], "from the start, such a reading is a look at the table"


def test_a_look_too_vague_for_any_one_object_leaves_them_all_in_doubt(engaged):
    engaged.play(4, person("between", sigma=25))
    assert engaged.decision.belief.sum() == pytest.approx(1)
    assert engaged.decision.belief.max() < 0.5


def test_a_steady_look_does_not_set_the_head_nodding(engaged):
    assert engaged.play(20, person("mug")).glances == ["mug"]


def test_the_next_object_needs_no_new_eye_contact(engaged):
    assert engaged.play(2, person("mug")).play(6, person("jar")).glances == ["mug", "jar"]


def test_the_same_object_is_answered_again_after_looking_away(engaged):
    assert engaged.play(6, person("mug")).play(2, person("robot")).play(2, person("mug")).glances == ["mug", "mug"]


def test_the_eyes_notice_before_the_head_moves():
    story = Story(30).play(2, person("robot")).play(0.3, person("mug"))
    assert story.decision.noticing
    assert story.decision.state == "mutual_gaze"


def test_a_partner_is_lost_after_two_seconds_in_which_they_should_be_seen(engaged, fps):
    assert engaged.play(1.5).play(1, person("robot")).states[-1] == "mutual_gaze"
    left = engaged.t
    assert engaged.play(4).states[-2:] == ["return_to_neutral", "idle"]
    assert engaged.entered["return_to_neutral"] - left == pytest.approx(2, abs=0.01 + 1 / fps)


def test_a_partner_who_leaves_during_the_glance_is_given_up(engaged):
    assert engaged.play(1.2, person("mug")).play(9).states[-3:] == ["target_reached", "return_to_neutral", "idle"]


@pytest.mark.parametrize("first", [(), (person("ceiling"),)], ids=["leaves", "turns away"])
def test_the_robot_passes_on_when_its_partner_does(engaged, first):
    assert engaged.play(9, *first, person("robot", 2, y=0.45)).partners_track == 2


def test_a_partner_whose_track_broke_is_still_the_partner(engaged):
    assert engaged.play(0.5).play(2, person("mug", track=7)).glances == ["mug"]


@pytest.mark.parametrize("rate", [0.5, 1, 1.2, 2])
def test_a_visit_is_served_and_its_timeouts_hold_at_a_crawl(rate):
    story = (
        Story(rate).play(6, person("robot")).play(20, person("mug")).play(8, person("jar")).play(14, person("robot"))
    )
    assert (story.glances, story.states.count("idle"), story.states[-1]) == (["mug", "jar"], 1, "mutual_gaze")
    left = story.t
    assert story.play(20).states[-1] == "idle"
    assert 2 - 1 / rate <= story.entered["return_to_neutral"] - left <= max(2 + 1 / rate, 3 / rate)


def test_a_head_that_cannot_move_times_out(fps):
    story = Story(fps, stuck=True).play(2, person("robot")).play(8, person("mug"))
    assert story.states[2:] == ["following_gaze", "return_to_neutral", "mutual_gaze"]


gazes = tuples(sampled_from(sorted(PLACES)), floats(-0.6, 0.6), booleans())


@given(integers(3, 30), lists(tuples(floats(0.05, 2), lists(gazes, max_size=3)), max_size=8))
def test_any_story_follows_the_diagram_and_ends_idle(fps, scenes):
    story = Story(fps).play(1, person("robot"))
    for seconds, people in scenes:
        story.play(
            seconds, *(person(place, track, y=y, closed=closed) for track, (place, y, closed) in enumerate(people))
        )
    story.play(10)
    assert set(pairwise(story.states)) <= {(source, to) for source, to, _ in TRANSITIONS}
    assert story.states[-1] == "idle"


def test_a_sites_timing_gives_other_decisions():
    story = Story(10, site=replace(SITE, timing=replace(SITE.timing, dwell=3))).play(2, person("robot"))
    assert story.play(2, person("mug")).glances == []
    assert story.play(2, person("mug")).glances == ["mug"]


@pytest.mark.parametrize("after", [0.35, 0.5, 0.6])
def test_a_change_of_mind_within_half_a_second_redirects_the_glance(after):
    story, chosen = Story(15).play(2, person("robot")).play(after, person("mug")), []
    story.play(2, person("jar"), until=lambda decision: chosen.append(story.attention.chosen))
    assert (story.glances, story.states[-1], len(list(filter(None, chosen)))) == (["jar"], "target_reached", 1)


def test_the_docs_diagram_is_the_machines():
    assert diagram() in (Path(__file__).parents[2] / "docs" / "attention.md").read_text()


def test_a_site_may_follow_a_steady_look_at_an_unlisted_place_once(fps):
    story = Story(fps, site=replace(SITE, follow_unlisted=True)).play(1, person("robot"))
    assert story.play(0.8, person("ceiling")).play(0.8, person("corner")).play(1, person("robot")).glances == []
    story.play(12, person("corner"))
    assert story.glances == [pytest.approx([1.1, -0.75, 0.75], abs=0.06)], "where the ray meets the table"
    story.play(1, person("robot")).play(2, person("mug"))
    assert story.glances[1:] == ["mug"]
    assert Story(fps).play(1, person("robot")).play(4, person("corner")).glances == []
