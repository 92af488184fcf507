"""`--csv`, `--looks` and the live tracker. The episodes' stories use made-up faces, so that the truth is exact."""

import csv
import json
import math
import sys
from itertools import pairwise

import cv2
import in_process
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from staging import JOINTS, Stage

from pepper_app.analysis import Analyzer, code
from pepper_app.analysis.episodes import SHORTEST
from pepper_app.analysis.result import Result
from pepper_app.attention.single_frame import FaceAtSite
from pepper_app.errors import UserError
from pepper_app.geometry import Intrinsics, direction, unit
from pepper_app.runtime.self_test import PORTRAIT
from pepper_app.vision.face import Face
from pepper_app.vision.picture import Picture

cli = in_process.cli

PICTURE = Picture(np.zeros((480, 640, 3), np.uint8), Intrinsics.pepper())
AHEAD = np.array([0, 0, 1.3])


def face(gaze, eye_contact=0.0, eyes=AHEAD, closed=False):
    return Face(0, np.array([280, 200, 80, 80.0]), eyes, gaze, np.full(2, 0.08), -unit(eyes), 0, eye_contact, closed)


SEEN = {
    "r": [face(direction(0, 0), 0.9)],
    "<": [face(direction(0.9, 0))],
    ">": [face(direction(-0.9, 0))],
    "-": [face(direction(0, -0.6), closed=True)],
    " ": [],
}


def episodes(*stories, times=None):
    """A story has a letter for each frame, which lasts a tenth of a second."""
    results = (
        Result("a.mp4", frame, PICTURE, SEEN[letter], (times or {}).get(frame, frame / 10), None, {}, people(letter))
        for story in stories
        for frame, letter in enumerate(story)
    )
    return [(look.target, round(look.begin, 3), round(look.end, 3)) for video in code(results) for look in video.looks]


def people(letter):
    return {f"face {one.track}": one for one in SEEN[letter]}


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("story", "expected"),
    [
        ("rrrr<rrrr<<rrrr", [("robot", 0, 1.5)]),
        ("<<<<r<<<<rrrrr<<<<<", [("out_of_frame", 0, 0.9), ("robot", 0.9, 1.4), ("out_of_frame", 1.4, 1.9)]),
        ("<<<<<>>>>>", [("out_of_frame", 0, 0.5), ("out_of_frame", 0.5, 1)]),
        ("rrrr----rrrr", [("robot", 0, 1.2)]),
        ("rrrr   rrrr", [("robot", 0, 1.1)]),
        ("rrrr       rrrr  ", [("robot", 0, 0.4), ("robot", 1.1, 1.5)]),
        ("  rr  ", []),
    ],
    ids=["flicker", "a glance", "two things", "a blink", "a lost frame", "an absence", "too short"],
)
def test_episodes(story, expected):
    assert episodes(story) == expected


def test_episodes_follow_the_frames_own_times_and_end_with_their_video():
    assert episodes("rr<<", times={1: 1, 2: 2, 3: 4}) == [("robot", 0, 2), ("out_of_frame", 2, 6)]
    assert episodes("rrrr", "rrrrr") == [("robot", 0, 0.4), ("robot", 0, 0.5)]


@given(st.lists(st.tuples(st.sampled_from(list(SEEN)), st.integers(1, 6)), max_size=8))
def test_one_faces_episodes_are_never_short_and_never_overlap(runs):
    found = episodes("".join(letter * frames for letter, frames in runs))
    assert all(round(end - begin, 3) >= SHORTEST for _, begin, end in found)
    assert all(earlier[2] <= later[1] for earlier, later in pairwise(found))


def test_yaw_and_pitch_are_zero_at_the_camera_and_positive_to_the_left_and_up():
    def angles(one):
        (line,) = Result("", 0, PICTURE, [one], None, None, {}).as_json()["faces"]
        return line["yaw"], line["pitch"]

    aside = np.array([0.5, -0.3, 1.2])
    assert angles(face(-unit(aside), eyes=aside)) == pytest.approx((0, 0), abs=1e-4)
    assert angles(face(unit(np.array([-1.0, 0, -1])))) == pytest.approx((math.pi / 4, 0), abs=1e-4)
    assert angles(face(unit(np.array([0, -1.0, -1])))) == pytest.approx((0, math.pi / 4), abs=1e-4)


def test_a_flat_look_has_no_point_on_the_table(table):
    def point(target):
        camera = JOINTS.robot_from_camera.inverse()
        eyes = camera(table.visitor_eyes)
        placed = FaceAtSite.of(face(unit(camera(np.array(target)) - eyes), eyes=eyes), table, JOINTS)
        return Result("", 0, PICTURE, [placed.face], None, table, {0: placed}).as_json()["faces"][0]["table_point_m"]

    assert point([0.6, 0.3, 0.75]) == [0.6, 0.3, 0.75]
    assert point([-138, 0, 0.75]) is point(JOINTS.eyes) is None


def test_the_tables_of_someone_who_looks_at_pepper_and_then_at_two_objects(cli, tmp_path, table):
    stage = Stage(table.visitor)
    looks = [("robot", JOINTS.eyes), *((thing.name, thing.position) for thing in (table.objects[0], table.objects[2]))]
    photograph = stage.picture
    stage.picture = lambda t: (t % 1 == 0 and stage.look_at(looks[int(t)][1], t=t), photograph(t))[1]
    stage.film(tmp_path / "=1,é.mp4", 30)
    site = ["--site", "table", f"--head=0,{np.degrees(JOINTS.head_pitch)}"]
    printed = cli("analyze", "=1,é.mp4", PORTRAIT, *site, "--json", "--csv", "frames.csv", "--looks", "out/looks.csv")

    frames, lines = rows(tmp_path / "frames.csv"), map(json.loads, printed.stdout.splitlines())
    assert [row["t"] for row in frames] == [*(str(frame / 10) for frame in range(30)), ""]
    for row, line in zip(frames, lines, strict=True):
        (one,) = line["faces"]
        expected = [one["yaw"], one["pitch"], one["gaze"][1], one["box"][2]]
        assert [float(row[name]) for name in ("yaw", "pitch", "gaze_y", "box_width")] == expected
        assert row["target"] == (one["target"] or "")
    assert frames[0]["source"] == "'=1,é.mp4", "a spreadsheet must not run it"

    found = rows(tmp_path / "out" / "looks.csv")
    assert [(row["target"], row["tier"]) for row in found] == [(name, "face 0 in =1,é.mp4") for name, _ in looks]
    assert [float(row["begin"]) for row in found] == pytest.approx([0, 1, 2], abs=0.31)
    assert (found[0]["begin"], found[-1]["end"]) == ("0.000", "3.000")


def test_a_table_replaces_only_an_earlier_table(cli, refusal, tmp_path):
    before = Stage((1.2, 0)).film(tmp_path / "a.mp4", 1).read_bytes()
    assert "another name" in refusal("analyze", "--csv", "a.mp4", PORTRAIT)
    assert (tmp_path / "a.mp4").read_bytes() == before
    assert "its own file" in refusal("analyze", "a.mp4", "--csv", "a.csv", "--looks", "./a.csv")
    assert "needs a video" in refusal("analyze", PORTRAIT, "--looks", "a.csv")
    for source in ("a.mp4", PORTRAIT):
        cli("analyze", source, "--csv", "a.csv")
    assert "no file" in refusal("analyze", "mistyped.mp4", "--csv", "a.csv")
    assert [row["source"] for row in rows(tmp_path / "a.csv")] == [str(PORTRAIT)]


def test_a_frame_with_no_face_has_a_row_and_a_table_prints_no_line_a_frame(cli, tmp_path, monkeypatch):
    cv2.imwrite(str(tmp_path / "empty.png"), PICTURE.image)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    finished = cli("analyze", PORTRAIT, "empty.png", "--csv", "a.csv")
    found, empty = rows(tmp_path / "a.csv")
    assert (found["success"], found["track"]) == ("1", "0")
    assert {key: value for key, value in empty.items() if value} == {
        "source": "empty.png",
        "frame": "0",
        "success": "0",
    }
    assert (finished.stdout, "2/2" in finished.stderr) == ("", True)


def test_the_tracker_takes_frames_at_their_own_times():
    image, tracker, start = Stage((1.2, 0)).picture().image, Analyzer().tracker(), 1_800_000_000
    frames = [(image, 0), (image, 0.03), (image, 0.03), (image, 0.5), (cv2.resize(image, (480, 360)), 0.6)]
    results = [tracker.update(frame, start + t) for frame, t in frames]
    expected = [(frame, start + t, 0) for frame, (_, t) in enumerate(frames)]
    assert [(result.frame, result.t, result.faces[0].track) for result in results] == expected
    for wrong in (start, math.nan):
        with pytest.raises(UserError, match="make a new tracker"):
            tracker.update(image, wrong)
