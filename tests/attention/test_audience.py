"""Who gets Pepper's attention, and where it looks for them."""

from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
from stories import SITE, Story, person

from pepper_app.site.parser import load_site

LAB = replace(SITE, require_eye_contact=True)


@pytest.fixture(params=[3, 10])
def fps(request):
    return request.param


def has_a_partner(decision):
    return decision.partner is not None


def test_a_steady_look_at_an_object_is_followed_without_eye_contact(fps):
    story = Story(fps).play(6, person("mug")).play(6, person("jar"))
    assert story.glances == ["mug", "jar"]
    assert [one.made_eye_contact for one in story.people] == [False]


def test_a_lab_may_require_eye_contact(fps):
    story = Story(fps, site=LAB).play(5, person("mug")).play(5, person("tablet"))
    assert story.states == ["idle"]
    assert story.play(5, person("robot")).play(2, person("mug")).glances == ["mug"]


def test_someone_far_behind_the_display_is_not_followed(fps):
    assert Story(fps).play(8, person("mug", x=2.6)).states == ["idle"]


@pytest.mark.parametrize("looks_at", ["robot", "apple"])
@pytest.mark.parametrize("speed", [0.5, 1.2])
def test_a_passer_by_is_left_alone(fps, looks_at, speed):
    story, lingering = Story(fps), set()
    story.play(
        2 / speed, person(looks_at, y=-0.5), walking=(0, speed, 0), until=lambda now: lingering.update(story.lingering)
    )
    assert (story.states, lingering, len(story.people)) == (["idle"], set(), 1)


def test_someone_who_lingers_is_noticed_and_faced(fps):
    lingerer = person("ceiling", y=0.35)
    story = Story(fps).play(2, lingerer)
    assert not story.lingering
    assert story.play(3, lingerer).lingering == story.people
    assert story.head[0] == pytest.approx(0.26, abs=0.05)


def test_a_partner_who_only_watches_yields_to_someone_who_acts(fps):
    watcher = person("robot")
    story = Story(fps).play(1, watcher)
    for name in ("mug", "jar", "apple"):
        story.play(2, watcher, person(name, 2, y=0.45)).play(4, watcher, person("robot", 2, y=0.45))
    assert (story.glances, story.partners_track) == (["mug", "jar", "apple"], 2)


def test_a_couple_take_turns_and_neither_cuts_in(fps):
    story = Story(fps).play(2, person("robot"), person("robot", 2, y=0.45))
    story.play(5, person("mug"), person("jar", 2, y=0.45))
    assert story.glances == ["mug"]
    assert story.play(20, person("mug"), person("jar", 2, y=0.45)).glances == ["mug", "jar"]


@pytest.mark.parametrize("side", [-1, 1])
def test_a_companion_outside_the_picture_is_found(fps, side):
    near, beside = person("robot", x=0.95), person("mug" if side > 0 else "bottle", 2, x=0.95, y=0.6 * side)
    story = Story(fps).play(1, near).play(8, near, beside)
    assert (story.partners_track, len(story.glances)) == (2, 1)


@pytest.mark.parametrize(("height", "other"), [(1.05, 1.8), (1.7, 1.1)])
def test_a_companion_of_another_height_is_found(fps, height, other):
    near, beside = person("robot", x=0.9, z=height), person("ceiling", 2, x=1.3, y=-0.45, z=other)
    story = Story(fps).play(8, near, until=has_a_partner).play(1, near).play(5, near, beside)
    assert len(story.people) == 2


def test_the_back_row_yields_to_someone_at_the_display(fps):
    behind = person("robot", 2, x=2.5, y=-0.9)
    story = Story(fps).play(2, behind)
    assert story.partners_track == 2
    assert story.play(2, behind, person("robot", y=0.15)).partners_track == 1


def test_a_face_that_never_moves_is_scenery_and_the_search_goes_on(fps):
    story, yaws = Story(fps), []
    story.posters = (person("robot", 9, x=1.8),)
    story.play(20).play(30, until=lambda decision: yaws.append(decision.head[0]))
    assert story.states == ["idle", "mutual_gaze", "return_to_neutral", "idle"]
    assert [one.stance.is_scenery for one in story.people] == [True]
    assert np.ptp(yaws) > 1.4


def test_someone_who_watches_for_a_minute_is_no_scenery(fps):
    assert Story(fps).play(60, person("robot")).states == ["idle", "mutual_gaze"]


@pytest.mark.parametrize(
    "place",
    [
        {"x": 0.5, "y": 0.9},
        {"x": 0.5, "y": -0.9},
        {"y": 0.7},
        {"z": 1.2},
        {"z": 0.9},
        {"z": 1.85},
        {"x": 0.6, "y": 0.9, "z": 1},
    ],
    ids=str,
)
def test_the_search_finds_people_where_they_are(place):
    assert Story().play(3).play(30, person("robot", **place), until=has_a_partner).partners_track == 1


def heads(story, seconds):
    seen = []
    story.play(seconds, until=lambda decision: seen.append(story.head))
    return np.array(seen)


def test_the_search_favours_where_visitors_have_been():
    story = Story(5)
    before = heads(story, 25)[:, 0]
    for track in range(12):
        story.play(45).play(8, person("robot", track, x=0.5, y=0.9), until=has_a_partner)
    assert (heads(story.play(4), 25)[:, 0] > 0.5).mean() > (before > 0.5).mean() + 0.04


@pytest.mark.parametrize("layout", ["table", "store"])
def test_in_a_lull_the_search_is_slow_but_for_a_short_look_to_both_sides(layout):
    seen = heads(Story(10, site=load_site(layout)).play(125), 104)
    steps = abs(np.diff(seen, axis=0))
    assert seen[:, 0].min() < -0.6 < 0.6 < seen[:, 0].max()
    assert steps[:, 0].mean() < 0.015
    slow = "".join(np.where(steps.max(1) < 0.015, "s", " "))
    rests = [len(rest) for rest in slow.split() if len(rest) >= 50]
    assert sum(rests) > 0.8 * len(steps), "no step of 0.015 rad, for five seconds or more on end"


@pytest.mark.parametrize(("place", "within"), [({}, 4), ({"z": 1.1}, 4), ({"x": 0.5, "y": -0.9}, 30)], ids=str)
def test_someone_who_comes_in_a_lull_is_found(place, within):
    """They come at every moment of the head's round."""
    alone = Story(5).play(121)
    stories = [deepcopy(alone.play(1)).play(within, person("robot", **place), until=has_a_partner) for _ in range(25)]
    assert np.mean([story.partners_track == 1 for story in stories]) >= 0.95


def test_one_person_is_one_whatever_becomes_of_their_track(fps):
    story, ids = Story(fps), set()

    def note(decision):
        ids.update(one.id for one in story.people)

    story.play(2, person("robot"), until=note).play(2, person("robot"), person("robot", 2, y=0.03), until=note)
    story.play(6, until=note).play(5, person("robot", 3, y=0.2), until=note)
    assert len(ids) == 1


def test_a_walker_who_outruns_their_track_is_one_person():
    story = Story(3, stuck=True).play(0.3, person("robot", x=1.9, y=0.3)).play(0.3, person("robot", x=1.6, y=0.05))
    story.also_in_view = (1, 2)
    story.play(2, person("robot", 2, x=1.4, y=-0.15))
    assert len(story.people) == 1


def test_two_people_side_by_side_are_two(fps):
    assert len(Story(fps).play(2, person("robot")).play(2, person("robot"), person("robot", 2, y=0.3)).people) == 2


def test_a_minute_between_visitors_is_no_lull():
    assert Story(5).play(60).play(4, person("robot", x=0.5, y=-0.9), until=has_a_partner).partners_track == 1
