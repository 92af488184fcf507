"""The measures of joint attention, on stories of looks whose answers are plain."""

import re
from itertools import groupby, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pympi import Elan

from pepper_app.analysis.coding import Coding
from pepper_app.analysis.eaf import write_eaf
from pepper_app.analysis.episodes import Episode
from pepper_tools.looks.agreement import agreement

TARGETS = {"A": "adult", "C": "child", "b": "ball", "c": "cup", "r": "robot", ".": "out_of_frame"}


def coding(adult, child, source="a.mp4"):
    """A story has a letter for each half second. A space is time in which the face is not found."""
    looks, seen = [], {}
    for person, story in (("adult", adult), ("child", child)):
        seen[person] = [(run.start() / 2, run.end() / 2) for run in re.finditer(r"\S+", story)]
        for run in re.finditer(r"(\S)\1*", story):
            onset_seen = story[: run.start()][-1:].strip() != ""
            looks.append(Episode(person, TARGETS[run[1]], run.start() / 2, run.end() / 2, onset_seen))
    return Coding(source, looks, seen, ["ball", "cup"])


def found(measure, adult, child, *fields):
    episodes = (joint for joint in coding(adult, child).joint if joint.measure == measure)
    return [tuple(getattr(joint, field) for field in ("begin", "end", *fields)) for joint in episodes]


def test_mutual_gaze_takes_both():
    assert found("mutual_gaze", "CCCC..CCbbCC", "..AAAAbbAAAA") == [(1, 2), (5, 6)]


@pytest.mark.parametrize(
    ("adult", "child", "expected"),
    [
        ("..bbbbbb", "....bbb.", [(2, 3.5, "ball", "adult", 1)]),
        ("....cccc", ".ccccc..", [(2, 3, "cup", "child", 1.5)]),
        (".bbbcccc", ".cccbbbb", []),
        (".bbbb", ".bbbb", [(0.5, 2.5, "ball", "", None)]),
        ("bbbbbb", "..bbbb", [(1, 3, "ball", "adult", None)]),
        (".bbbbb", "..  bb", [(2, 3, "ball", "", None)]),
        (".bbbCCbb", "..bbbbbb", [(1, 2, "ball", "adult", 0.5), (3, 4, "ball", "", None)]),
        (".bbCCbbb", "....bbbb", [(2.5, 4, "ball", "adult", 1.5)]),
        (".bb........bb", "..b.......bbb", [(1, 1.5, "ball", "adult", 0.5), (5.5, 6.5, "ball", "child", 0.5)]),
        (".rrr", ".rrr", []),
    ],
    ids=[
        *("the adult leads", "the child leads", "two things", "at once", "already looking", "the follower was lost"),
        *("a glance back", "followed during a glance", "a second time", "the camera"),
    ],
)
def test_shared_attention_and_who_led(adult, child, expected):
    assert found("shared_attention", adult, child, "target", "leader", "latency") == expected


@pytest.mark.parametrize(
    ("child", "expected"),
    [
        ("bbAAbb", [(1, 2, "adult", "ball", 2)]),
        ("AAbbAAbbAA", [(1, 4, "adult", "ball", 4)]),
        ("bb.AA bb", [(1.5, 2.5, "adult", "ball", 2)]),
        ("bbrrbb", [(1, 2, "robot", "ball", 2)]),
        ("bAbAcA", [(0.5, 1.5, "adult", "ball", 3), (2, 2.5, "adult", "cup", 2)]),
        *((story, []) for story in ("bbAAcc", "bbccbb", "AArrAA", "bbAAAAAAAbb", "bb...AAbb")),
    ],
)
def test_gaze_alternation(child, expected):
    assert found("gaze_alternation", "..", child, "partner", "target", "shifts") == expected


def test_totals_have_their_zeros_and_the_time_that_they_are_of():
    totals = coding("..bbbbbb..ccccc.    ", "  ..bbb......cc.AAbb").totals
    by_key = {(one.measure, one.person, one.partner, one.target): tuple(vars(one).values())[4:] for one in totals}
    assert len(by_key) == len(totals)
    assert by_key["look", "child", "", "ball"] == (2, 2.5, 9, None)
    assert by_key["look", "adult", "", "child"] == (0, 0, 8, None)
    assert by_key["mutual_gaze", "adult", "child", ""] == (0, 0, 7, None)
    assert by_key["shared_attention", "adult", "child", ""] == (2, 2.5, 7, 1.25)
    assert by_key["shared_attention", "adult", "child", "cup"] == (1, 1, 7, 1.5)
    assert by_key["led", "adult", "child", ""] == (2, 2.5, 7, 1.25)
    assert by_key["led", "child", "adult", ""] == (0, 0, 7, None)


@given(st.text("Cbc. ", max_size=30), st.text("Abc. ", max_size=30))
def test_any_story_has_the_shared_time_that_its_letters_have_and_no_tier_overlaps(tmp_path_factory, adult, child):
    coded, folder = coding(adult, child), tmp_path_factory.mktemp("elan")
    for measure, pairs in (("mutual_gaze", ["CA"]), ("shared_attention", ["bb", "cc"])):
        seconds = sum(joint.end - joint.begin for joint in coded.joint if joint.measure == measure)
        assert seconds == sum(a + b in pairs for a, b in zip(adult, child, strict=False)) / 2
    write_eaf(folder, coded)
    eaf = Elan.Eaf(folder / "a.eaf")
    tiers = {name: sorted(eaf.get_annotation_data_for_tier(name)) for name in eaf.get_tier_names()}
    assert all(earlier[1] <= later[0] for tier in tiers.values() for earlier, later in pairwise(tier))
    assert [value for _, _, value in tiers["child"]] == [
        TARGETS[letter] for letter, _ in groupby(child) if letter != " "
    ]


def test_an_elan_file_links_its_video_and_is_never_overwritten(tmp_path):
    for _ in range(2):
        write_eaf(tmp_path / "elan", coding("CCbbbb", "AAAbAb", str(tmp_path / "day 1" / "Zoé, <2>.mp4")))
    assert {path.name for path in (tmp_path / "elan").iterdir()} == {"Zoé, <2>.eaf", "Zoé, <2>-2.eaf"}
    eaf = Elan.Eaf(tmp_path / "elan" / "Zoé, <2>.eaf")
    (media,) = eaf.media_descriptors
    assert media["MEDIA_URL"] == f"file://{tmp_path}/day 1/Zoé, <2>.mp4"
    assert media["RELATIVE_MEDIA_URL"] == "./../day 1/Zoé, <2>.mp4"
    assert eaf.get_annotation_data_for_tier("adult") == [(0, 1000, "child"), (1000, 3000, "ball")]
    assert eaf.get_annotation_data_for_tier("mutual_gaze: adult + child") == [(0, 1000, "mutual_gaze")]
    assert eaf.get_annotation_data_for_tier("shared_attention: adult + child")[0] == (1500, 2000, "ball; led by adult")
    assert eaf.get_annotation_data_for_tier("gaze_alternation: child") == [(1500, 2500, "ball; adult")]


def test_a_coding_is_scored_against_the_truth():
    truth = coding("CC.bbbb..ccc", "AA..bbb...cc")
    perfect = agreement([(truth, truth)])
    assert [perfect[key] for key in ("target_right", "shared_attention_found", "latency_error")] == [1, 1, 0]
    figures = agreement([(truth, coding("CC.bbbb..bbb", "bb...bb...bb"))])
    assert (figures["mutual_gaze_found"], figures["mutual_gaze_true"]) == (0, None)
    assert (figures["shared_attention_found"], figures["shared_attention_true"]) == (0.5, 0.5)
    assert figures["target_right"] == pytest.approx(16 / 24)
    assert figures["leader_right"] == 0, "the child seems to have been at the ball since the start"
