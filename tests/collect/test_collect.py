"""Both protocols, in a real browser, with a simulated person who does what the page and the robot say."""

import csv
import json
import urllib.error
import urllib.request
from contextlib import suppress
from dataclasses import replace
from functools import partial

import collecting
import in_process
import numpy as np
import pytest
from collecting import Room
from conftest import eventually
from playwright.sync_api import expect

from pepper_app.errors import UserError
from pepper_app.geometry import level_axes, yaw_pitch
from pepper_app.site.model import Site
from pepper_tools.collect import session
from pepper_tools.collect.enrolment import CONSENT, Form
from pepper_tools.collect.lab import CAMERA_X, Lab, load_lab
from pepper_tools.collect.protocols import screen_trials, table_trials
from pepper_tools.dataset import load_dataset, people

cli, browser = in_process.cli, collecting.browser

SECOND_CAMERA = """
spots: [[1.2, 0.2]]
second_camera: {device: 0, position: [0, 0.2, 1.3], pitch: -8,
  width: 640, height: 480, fx: 598, fy: 598, cx: 319.5, cy: 239.5}
"""


@pytest.fixture(autouse=True)
def fewer_frames(monkeypatch):
    monkeypatch.setattr(session, "FRAMES", 2)


def scores(cli, folder):
    report = json.loads(cli("evaluate", folder, "--json").stdout)
    return report["cleaning"], report["models"]["shipped"]["cameras"]


def test_the_screen_protocol(tmp_path, finder, browser, cli):
    (tmp_path / "lab.yaml").write_text(SECOND_CAMERA)
    lab, folder = load_lab(tmp_path / "lab.yaml"), tmp_path / "set"
    room = Room(folder, finder, Site(), partial(screen_trials, lab, 1), lab.spots[0], lab.second_camera)
    page = room.open(browser, "P01")
    mark = page.locator("#mark")

    def look_at_the_dot(route):
        box = mark.bounding_box()
        right, down = box["x"] + box["width"] / 2 - 715, box["y"] + box["height"] / 2 - 405
        room.look_at([CAMERA_X - 0.625, right / 1000, 1.55 - down / 1000])
        route.continue_()

    page.route("**/api/record", look_at_the_dot)
    page.keyboard.press(" ")
    for dot in range(15):
        expect(mark).not_to_be_empty(timeout=30_000)
        with page.expect_response("**/api/keep"):
            page.keyboard.press("ArrowLeft" if (mark.text_content() == "←") == (dot != 4) else "ArrowRight")
        expect(mark).to_be_empty() if dot < 14 else expect(page.get_by_role("status")).to_contain_text("Thank you")

    assert [said == session.WARNING for said in room.world.spoken] == [dot == 4 for dot in range(15)]
    cleaning, cameras = scores(cli, folder)
    assert cleaning == {"frames": 60, "wrong_arrow": 4, "outliers": 0}
    for camera in ("pepper", "second"):
        assert cameras[camera]["no_face"] == 0
        assert cameras[camera]["mean_error_degrees"] < 8


def test_the_table_protocol(tmp_path, finder, browser, cli, table):
    folder = tmp_path / "set"
    room = Room(folder, finder, table, partial(table_trials, table, 1), np.add(table.visitor, [0, 0.1]))
    page = room.open(browser, "p01")
    assert json.loads((folder / "p01" / "consent.json").read_text())["agreed_to"] == CONSENT
    page.keyboard.press(" ")
    expect(page.get_by_role("status")).to_contain_text("Thank you", timeout=60_000)

    samples = load_dataset(folder)
    assert (len(samples), sum(sample.eye_contact for sample in samples)) == (16, 4)
    assert all(abs(sample.face[0] + 0.1) < 0.06 for sample in samples), "the label follows someone who is off the mark"
    figures = scores(cli, folder)[1]["pepper"]
    assert figures["mean_error_degrees"] < 9
    assert figures["auc"] > 0.9


@pytest.fixture
def visit(tmp_path, finder, table):
    """Starts the program afresh, and takes someone through that many looks."""
    site = replace(table, objects=(replace(table.objects[0], name="=mug()"), *table.objects[1:3]))

    def run(code, looks, returning=False):
        client = Room(tmp_path / "set", finder, site, partial(table_trials, site, 1), site.visitor).app.test_client()
        form = {"code": code, "agreed": True, "returning": returning, "height": 161, "to_the_eyes": False}
        state = client.post("/api/begin", json=form | {"digest": Form(CONSENT).digest}).json
        for _ in range(looks):
            client.put("/api/record")
            state = client.post("/api/keep", json={}).json
        return state

    return run


def test_it_resumes_where_it_stopped_and_never_mixes_two_people(visit, tmp_path):
    assert visit("p01", 3)["done"] == 3
    assert "taken part already" in visit("p01", 0)["error"]
    assert visit("p01", 1, returning=True)["trial"] is None
    assert len({sample.image for sample in load_dataset(tmp_path / "set")}) == 8
    assert '"\'=mug()"' in (tmp_path / "set" / "labels.csv").read_text()
    assert "letters and digits" in visit("../p02", 0)["error"]


def test_erasing_leaves_nothing_of_one_person_and_all_of_the_others(visit, tmp_path, cli, refusal):
    folder = tmp_path / "set"
    visit("p01", 1)
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    visit("p02", 2)
    assert people(load_dataset(folder)) == ["p01", "p02"]
    assert "4 frames" in cli("collect", folder, "--erase", "P02").stdout
    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == before
    assert "no participant" in refusal("collect", folder, "--erase", "..")
    assert folder.stat().st_mode & 0o077 == 0


@pytest.mark.slow
def test_the_command_records_from_a_robot_over_qi(start, tmp_path):
    pytest.importorskip("qi")
    robot = start("sim", "--listen", "tcp://127.0.0.1:0").stderr.readline().split()[-1]
    url = start("collect", "set", "--robot", robot, "--site", "table").stderr.readline().split()[1]
    form = {"code": "p01", "agreed": True, "returning": False, "height": 155, "to_the_eyes": True}
    form["digest"] = Form(CONSENT).digest
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def ask(method, name, body):
        headers = {"Content-Type": "application/json"}
        with suppress(urllib.error.HTTPError):
            return opener.open(
                urllib.request.Request(f"{url}api/{name}", json.dumps(body).encode(), headers, method=method)
            )

    assert ask("POST", "begin", form)
    eventually(lambda: ask("PUT", "record", {}))  # the simulated visitor may still be walking to the mark
    assert ask("POST", "keep", {})
    assert len(load_dataset(tmp_path / "set")) == 10


def test_a_small_screen_gets_a_smaller_grid_and_a_wrong_lab_is_named(tmp_path):
    (path := tmp_path / "lab.yaml").write_text("screen: {centre: [-0.4, 0, 1.5], size: [0.6, 0.34]}")
    place, on_screen = load_lab(path).dot(0)
    assert place == pytest.approx([-0.4, -0.285, 1.655])
    assert on_screen == pytest.approx([0.015 / 0.6, 0.015 / 0.34])
    path.write_text("screen: {centre: [-40, 0, 150], size: [60, 34]}")
    with pytest.raises(UserError, match="looks like centimetres"):
        load_lab(path)


def test_the_geometry_gives_the_studys_own_labels(real_people):
    """With stature as the eyes' height, as the study has it. docs/datasets.md explains what remains."""
    with (real_people / "pepper-study-labels" / "annotation_test.csv").open() as file:
        rows = list(csv.DictReader(file))[::10]
    for row in rows:
        eyes = np.array([*Lab().spots[int(row["pos_number"]) - 1], float(row["height"]) / 100])
        ours = yaw_pitch(level_axes([CAMERA_X, 0, 1.17] - eyes) @ (Lab().dot(int(row["dotNr"]))[0] - eyes))
        assert ours == pytest.approx([float(row["yaw"]), float(row["pitch"])], abs=np.radians(0.65))
    assert len(rows) > 700
