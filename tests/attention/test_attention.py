"""Timed stories for the deciding code. Nothing here renders or sleeps."""

from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis.strategies import booleans, floats, integers, lists, sampled_from, tuples

from pepper_app.attention.machine import TRANSITIONS, Attention, diagram
from pepper_app.attention.observation import Gaze, Observation
from pepper_app.attention.thresholds import Thresholds
from pepper_app.geometry import angle_between, rotation, unit
from pepper_app.kinematics import Joints, within_limits
from pepper_app.site.parser import load_site
from pepper_app.states import State

SITE = load_site("table")
PLACES = {thing.name: np.array(thing.position) for thing in SITE.objects} | {
    "robot": Joints().eyes,
    "tablet": Joints().tablet,
    "ceiling": np.array([0.5, 0, 3]),
    "corner": np.array([1.1, -0.75, 0.75]),
    "between": np.array([0.55, 0.15, 0.8]),
}
HEAD_SPEED = 1.5


def person(looks_at, track=1, y=0.0, closed=False, sigma=4):
    eyes = np.array([1.3, y, 1.55])
    return Gaze(track, eyes, unit(PLACES[looks_at] - eyes), np.radians([sigma, sigma]), looks_at == "robot", closed)


class Story:
    """People are seen only while the head points at them, as on the robot."""

    def __init__(self, fps, stuck=False, site=SITE):
        self.attention, self.fps, self.speed = Attention(site), fps, 0 if stuck else HEAD_SPEED
        self.t, self.frames, self.head = 0.0, 0, np.array([0, -0.25])
        self.states, self.glances, self.entered = [State.IDLE], [], {}

    def play(self, seconds, *people):
        self.t += seconds
        while (t := self.frames / self.fps) < self.t - 1e-9:
            self.frames += 1
            joints = Joints(*self.head)
            seen = [gaze for gaze in people if (abs(joints.aim(gaze.eyes) - self.head) < [0.48, 0.37]).all()]
            self.decision = decision = self.attention.step(Observation(t, joints, tuple(seen)))
            assert decision.head == within_limits(*decision.head)
            self.head += np.clip(decision.head - self.head, -self.speed / self.fps, self.speed / self.fps)
            if decision.state is not self.states[-1]:
                self.states.append(decision.state)
                self.entered[decision.state] = t
                if decision.state is State.FOLLOWING_GAZE:
                    self.glances.append(decision.unlisted or decision.target.name)
        return self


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
    assert 0.3 <= engaged.entered["following_gaze"] - 2 <= 0.5 + 1 / fps


def test_the_glance_lasts_two_seconds_at_any_frame_rate(engaged, fps):
    engaged.play(6, person("mug"))
    assert 2 <= engaged.entered["return_to_neutral"] - engaged.entered["target_reached"] <= 2.01 + 1 / fps


def test_without_eye_contact_nothing_is_followed(fps):
    assert Story(fps).play(5, person("mug")).play(5, person("tablet")).states == ["idle"]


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


def reading_high(looks_at, degrees):
    gaze = person(looks_at)
    return replace(gaze, ray=rotation("y", np.radians(degrees)) @ gaze.ray)


def test_an_error_shown_in_eye_contact_is_taken_off_later_looks(fps):
    unseen = Story(fps).play(2, person("robot")).play(2, reading_high("vase", 8.5))
    learned = Story(fps).play(2, reading_high("robot", 6)).play(2, reading_high("vase", 8.5))
    assert (unseen.glances, learned.glances) == (["apple"], ["vase"])


def test_only_about_half_of_an_error_in_eye_contact_is_taken_off():
    corrected = Story(10).play(20, reading_high("robot", 10)).decision.gaze
    assert np.degrees(angle_between(corrected.ray, reading_high("robot", 10).ray)) == pytest.approx(4.5, abs=0.5)


@pytest.mark.parametrize("place", ["tablet", "ceiling", "robot"])
def test_a_look_at_no_object_selects_nothing(engaged, place):
    assert engaged.play(4, person(place)).glances == []


def test_a_vague_look_between_objects_stays_unsure(engaged):
    engaged.play(4, person("between", sigma=12))
    assert engaged.glances == []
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


def test_one_partner_keeps_the_robot(engaged):
    engaged.play(2, person("robot"), person("robot", 2, y=0.45)).play(3, person("robot"), person("mug", 2, y=0.45))
    assert engaged.decision.partner == 1
    assert engaged.glances == []


@pytest.mark.parametrize("first", [(), (person("ceiling"),)], ids=["leaves", "turns away"])
def test_the_robot_passes_on_when_its_partner_does(engaged, first):
    assert engaged.play(9, *first, person("robot", 2, y=0.45)).decision.partner == 2


def test_a_partner_whose_track_broke_is_still_the_partner(engaged):
    assert engaged.play(0.5).play(2, person("mug", track=7)).glances == ["mug"]


def test_a_head_that_cannot_move_times_out(fps):
    story = Story(fps, stuck=True).play(2, person("robot")).play(8, person("mug"))
    assert story.states[2:] == ["following_gaze", "return_to_neutral", "mutual_gaze"]


def test_the_idle_search_is_slow_and_covers_both_sides():
    story = Story(10)
    yaws = np.array([story.play(0.1).head[0] for _ in range(200)])
    assert yaws.min() < -0.25 < 0.25 < yaws.max()
    assert abs(np.diff(yaws)).max() < 0.015


gazes = tuples(sampled_from(sorted(PLACES)), floats(-0.6, 0.6), booleans())


@given(integers(3, 30), lists(tuples(floats(0.05, 2), lists(gazes, max_size=3)), max_size=8))
def test_any_story_follows_the_diagram_and_ends_idle(fps, scenes):
    story = Story(fps).play(1, person("robot"))
    for seconds, people in scenes:
        story.play(seconds, *(person(place, track, y, closed) for track, (place, y, closed) in enumerate(people)))
    story.play(10)
    assert set(pairwise(story.states)) <= {(source, to) for source, to, _ in TRANSITIONS}
    assert story.states[-1] == "idle"


def test_other_thresholds_give_other_decisions():
    story = Story(10)
    story.attention = Attention(SITE, Thresholds(eye_contact_hold=3))
    assert story.play(2, person("robot")).states == ["idle"]
    assert story.play(2, person("robot")).states == ["idle", "mutual_gaze"]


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
