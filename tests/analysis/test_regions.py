"""Regions and people: their file, their page, and the looks at them."""

import csv
import json
import math
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import in_process
import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect
from pympi import Elan
from staging import write_dataset

from pepper_app.analysis.people import People
from pepper_app.analysis.regions import Region, corners, read_regions
from pepper_app.analysis.targets import chances
from pepper_app.analysis.video_writer import VideoWriter
from pepper_app.errors import UserError
from pepper_app.geometry import Intrinsics, direction, unit
from pepper_app.runtime.self_test import PORTRAIT
from pepper_app.site.setting import Setting
from pepper_app.vision.face import Face
from pepper_app.web.server import Server
from pepper_tools.looks.page import regions_app
from pepper_tools.looks.pairs import SEATINGS, SIZE, Pair

cli = in_process.cli

CAMERA = Intrinsics.pepper()
FORMAT_1 = """
format: 1
size: [1280, 960]
regions:
  - {name: "ball, red", box: [100, 200, 40, 60], until: 20}
  - {name: "Ball, red", box: [300, 200, 40, 60], from: 12.5, until: 30}
  - {name: book, polygon: [[0, 0], [100, 0], [0, 100]], distance: 1.2}
people:
  - {name: child, box: [600, 0, 400, 400]}
"""


def parsed(text):
    return read_regions(Setting.parse(text.encode(), Path("regions.yaml")))


def face(eyes, target=(0, 0, 0), track=0):
    eyes, side = np.array(eyes, float), 90 / eyes[2]
    box = np.array([*CAMERA.project(eyes) - side / 2, side, side])
    gaze = unit(np.array(target) - eyes)
    return Face(track, box, eyes, gaze, np.radians([5, 6]), gaze, 0, 0, False)


def around(name, point, **more):
    return Region(name, corners(*CAMERA.project(np.array(point)) - 30, 60, 60), **more)


def test_a_region_moves_ends_and_is_scaled_with_the_picture():
    regions = parsed(FORMAT_1).sized(640, 480)
    places = [{one.name: one.outline[0].tolist() for one in regions.at(t).things} for t in (0, 12.5, 30)]
    assert [place.get("ball, red") for place in places] == [[50, 100], [150, 100], None]
    assert all(place["book"] == [0, 0] for place in places)
    assert parsed(json.dumps(regions.as_json())).as_json() == regions.as_json()
    with pytest.raises(UserError, match="drawn on a 1280x960"):
        parsed(FORMAT_1).sized(1280, 720)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("{name: a, box: [0.1, 0.1, 0.2, 0.2]}", "Give pixels"),
        ("{name: a, box: [1, 1, 9]}", "has 3 numbers"),
        ("{name: a}", "either a box or a polygon"),
        ("{name: a, polygon: [[0, 0], [9, 9]]}", "no polygon"),
        ("{name: a, polygon: []}", "no polygon"),
        ("{name: Robot, box: [1, 1, 9, 9]}", "meaning of its own"),
        ("{name: a, box: [1, 1, 9, 9]}, {name: A, box: [5, 5, 9, 9]}", "two places at once"),
        ("{name: a, box: [1, 1, 9, 9], from: 5, until: 2}", "ends before"),
        ("{name: a, box: [1, 1, 9, 9], distance: 120}", "centimetres"),
        ("{name: a, box: [700, 1, 9, 9]}", "outside a 640x480"),
    ],
)
def test_a_wrong_region_is_named(entry, message):
    with pytest.raises(UserError, match=message):
        parsed(f"regions: [{entry}]").sized(640, 480)


def test_a_look_goes_to_the_thing_or_the_person_that_it_is_at_and_else_to_neither():
    things, partner = {"near": (-0.3, 0.3, 1.1), "far": (0.1, 0.3, 1.1)}, face((0.3, -0.1, 1.3), track=1)
    regions = [around(name, place) for name, place in things.items()]
    for name, place in (things | {"partner": partner.eyes_m, None: (-1, -0.3, 0.8)}).items():
        found = chances(face((-0.3, -0.1, 1.5), place), CAMERA, regions, {"partner": partner})
        assert found[name] > 0.5 if name else sum(found.values()) < 0.1


def test_a_distance_tells_a_far_thing_from_a_near_one_in_line_with_it():
    eyes, far = (0, -0.1, 3.0), np.array([0.2, 0.2, 1.0])
    regions = [around("far", far, distance=1.04), around("near", far * 2.7, distance=2.8)]
    for name, place in (("far", far), ("near", far * 2.7)):
        assert chances(face(eyes, place), CAMERA, regions, {})[name] > 0.6


@given(st.tuples(st.floats(-1, 1), st.floats(-1, 1), st.floats(0.3, 5)), st.floats(-3, 3), st.floats(-1.5, 1.5))
def test_any_look_gives_probabilities_and_a_mirror_keeps_them(eyes, yaw, pitch):
    def weigh(flip):
        looker = face(np.multiply(eyes, flip), (eyes + direction(yaw, pitch)) * flip)
        return chances(looker, CAMERA, [around("a", flip * (0.2, 0.3, 1))], {"b": face(flip * (0.4, 0.1, 2))})

    found = weigh(np.ones(3))
    assert min(found.values()) >= 0 and sum(found.values()) <= 1
    assert weigh(np.array([-1, 1, 1])) == pytest.approx(found, abs=0.02)


def names(frames, seats=()):
    """Each frame is its time, and each track's place from left to right. It gives each track's name."""
    people, named = People(), []
    for t, places in frames:
        everyone = people.update([face((x, 0, 1.5), track=track) for track, x in places.items()], t, seats)
        named.append({one.track: name for name, one in everyone.items() if one.track in places})
    return named


def test_someone_who_is_found_again_in_their_place_is_the_same_person_for_a_while():
    frames = [(0, {0: -0.4, 1: 0.4}), (1, {0: -0.4}), (5, {2: 0, 0: -0.4, 3: 0.45}), (30, {4: 0.45})]
    assert names(frames)[2:] == [{0: "face 0", 2: "face 2", 3: "face 1"}, {4: "face 4"}]


def test_a_seat_names_whoever_sits_in_it_and_not_who_leans_in_or_passes():
    seats = [around("adult", (-0.4, 0, 1.5)), around("child", (0.4, 0, 1.5))]
    frames = [(0, {0: -0.4, 1: 0.4}), (1, {1: -0.4}), (2, {2: -0.42, 0: -0.38, 1: 0}), (60, {5: 0.4, 6: 0})]
    assert names(frames, seats) == [
        {0: "adult", 1: "child"},
        {1: "child"},
        {0: "adult", 1: "child", 2: "face 2"},
        {5: "child", 6: "face 6"},
    ]


def test_a_rendered_pair_from_the_film_to_the_tables_and_elan(cli, refusal, tmp_path):
    script = [
        (0, "adult", "out_of_frame"),
        (0, "child", "out_of_frame"),
        (0.6, "adult", "apple"),
        (1.4, "child", "apple"),
    ]
    pair = Pair(SEATINGS["side by side"], 0, 2.4, script)
    with closing(VideoWriter(tmp_path / "a, b.mp4", SIZE)) as film:
        for image, t in pair.frames():
            film.add(image, t)
    (tmp_path / "r.yaml").write_text(yaml.safe_dump(json.loads(json.dumps(pair.regions().as_json()))))
    outputs = ["--csv", "f.csv", "--joint", "j.csv", "--totals", "t.csv", "--eaf", "a.eaf"]
    assert "times that adult led child: 1" in cli("analyze", "a, b.mp4", "--regions", "r.yaml", *outputs).stdout

    frames, joint, totals = (list(csv.DictReader((tmp_path / f"{n}.csv").read_text().splitlines())) for n in "fjt")
    last = {(row["person"], row["looks_at"], row["looking"]) for row in frames[-2:]}
    assert last == {("adult", "apple", "in_frame"), ("child", "apple", "in_frame")}
    (shared,) = joint
    assert [shared[key] for key in ("measure", "target", "leader")] == ["shared_attention", "apple", "adult"]
    assert [float(shared[key]) for key in ("begin", "end", "latency")] == pytest.approx([1.4, 2.4, 0.8], abs=0.31)
    assert {row["person"]: row["episodes"] for row in totals if row["measure"] == "led"} == {"adult": "1", "child": "0"}
    assert Elan.Eaf(tmp_path / "a.eaf").get_annotation_data_for_tier("child")[-1][1:] == (2400, "apple")
    assert "may have been edited" in refusal("analyze", "a, b.mp4", "--eaf", "a.eaf")
    assert "a folder" in refusal("analyze", "a, b.mp4", "a, b.mp4", "--eaf", "b.eaf")


def test_a_datasets_targets_are_scored_as_regions(cli, tmp_path, table):
    things = (replace(table.objects[0], name=name, position=(2.1, y, 1.1)) for name, y in (("a", -0.4), ("b", 0.4)))
    dataset = write_dataset(tmp_path / "set", replace(table, visitor=(2.5, 0), objects=tuple(things)), looks=2)
    row = json.loads(cli("evaluate-looks", dataset, "--json").stdout)["top"]
    assert (row["looks"], row["right"], row["by_chance"]) == (2, 1, 0.5)


@pytest.mark.slow
def test_rendered_pairs_are_scored(cli):
    row = json.loads(cli("evaluate-looks", "--pairs", 2, "--json").stdout)["side by side"]
    assert row["named_right"] > 0.7 and row["shared_attention_found"] > 0.5


def test_regions_are_drawn_moved_and_removed_on_the_page(browser, tmp_path):
    with closing(VideoWriter(tmp_path / "a.mp4", (320, 240))) as film:
        for t in range(4):
            film.add(np.full((240, 320, 3), 60 * t, np.uint8), t)
    file = tmp_path / "new" / "regions.yaml"
    with closing(Server(regions_app(tmp_path / "a.mp4", file), "127.0.0.1", 0)) as server:
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.goto(server.url)
        expect(page.locator("output")).to_have_text("0.0 s")

        def draw(name, x, y):
            page.get_by_label("Name").fill(name)
            area = page.locator("image").bounding_box()
            for press, side in ((page.mouse.down, 40), (page.mouse.up, 0)):
                page.mouse.move(*np.add([area["x"], area["y"]], np.add([x, y], side) * area["width"] / 320))
                press()

        with page.expect_response("**/api/regions"):
            draw("robot", 10, 10)
        expect(page.get_by_role("alert")).to_have_text(
            "'robot' has a meaning of its own in the results. Choose another name."
        )
        draw("<b>no</b>: 1", 20, 30)
        expect(page.get_by_role("listitem")).to_contain_text("<b>no</b>: 1")
        with page.expect_response("**/api/frame?t=2"):
            page.get_by_label("Time").fill("2")
        draw("<b>no</b>: 1", 100, 30)
        expect(page.get_by_role("listitem")).to_have_count(2)
        for count, name in enumerate(("slip", "child"), 3):
            page.get_by_label("It is").select_option("people")
            draw(name, 200, 100)
            expect(page.get_by_role("listitem")).to_have_count(count)
        page.get_by_role("button", name="Remove slip").click()
        expect(page.get_by_role("listitem")).to_have_count(3)
    saved = read_regions(Setting.read(file))
    assert [(one.name, one.as_json()["box"], one.since, one.until) for one in saved.things + saved.people] == [
        ("<b>no</b>: 1", [20, 30, 40, 40], 0, 2),
        ("<b>no</b>: 1", [100, 30, 40, 40], 2, math.inf),
        ("child", [200, 100, 40, 40], 0, math.inf),
    ]


def test_the_page_never_replaces_another_kind_of_file(refusal, tmp_path):
    (tmp_path / "site.yaml").write_text("objects: []")
    assert "unknown key 'objects'" in refusal("regions", PORTRAIT, "site.yaml")
