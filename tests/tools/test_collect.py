"""Both protocols, in a real browser, with a simulated person who does what the page and the robot say."""

import csv
import json
import urllib.request
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from playwright.sync_api import expect
from staging import Stage

from pepper_app.errors import UserError
from pepper_app.geometry import level_axes, yaw_pitch
from pepper_app.robot.camera import Camera
from pepper_app.robot.head import RobotHead
from pepper_app.robot.performer import Performer
from pepper_app.site.model import Site
from pepper_app.web.server import Server
from pepper_tools.collect import session
from pepper_tools.collect.lab import CAMERA_X, Lab, load_lab
from pepper_tools.collect.page import CONSENT, collect_app
from pepper_tools.collect.protocols import screen_trials, table_trials
from pepper_tools.collect.store import Store
from pepper_tools.dataset import load_dataset, people
from pepper_tools.sim.services import DirectLink, naoqi
from pepper_tools.sim.world import SteppedClock, World

SECOND_CAMERA = """
spots: [[1.2, 0.2]]
second_camera: {device: 0, position: [0, 0.2, 1.3], pitch: -8,
  width: 640, height: 480, fx: 598, fy: 598, cx: 319.5, cy: 239.5}
"""


class Room:
    def __init__(self, folder, finder, site, plan, place, second=None):
        self.clock = SteppedClock()
        self.world = World(site, np.random.default_rng(0), self.clock)
        self.visitor, self.site = Stage(place).people[0], site
        self.world.scene.visitors, link = [self.visitor], DirectLink(naoqi(self.world))
        pepper = RobotHead(link, Camera(link, 15, self.clock)).__enter__()
        camera = second and (
            second,
            lambda: self.world.scene.photograph(self.clock(), second.robot_from_camera, np.zeros(2)),
        )
        kit = session.Equipment(pepper, Performer(link), finder, self.clock, self.wait, camera)
        self.app = collect_app(session.Session(Store(folder), site, plan, kit), CONSENT)

    def wait(self, seconds):
        said = self.world.spoken[-1] if self.world.spoken else ""
        if said.startswith("Please look at") and seconds == session.SETTLE:
            named = [thing.position for thing in self.site.objects if thing.name in said]
            self.look_at(named[0] if named else self.world.joints().robot_from_camera.translation)
        self.clock.t += seconds

    def look_at(self, point):
        self.visitor.look_at(self.clock(), np.array(point))

    def open(self, browser, code):
        page = browser.new_page(viewport={"width": 1430, "height": 810})  # a pixel is a millimetre of the screen
        page.goto(Server(self.app, "127.0.0.1", 0).url)
        page.get_by_label("Code", exact=True).fill(code)
        page.get_by_label("Height").fill("150")
        page.get_by_role("button", name="Begin").click()
        expect(page.get_by_role("alert")).to_contain_text("without consent")
        page.get_by_label("I agree").check()
        page.get_by_role("button", name="Begin").click()
        expect(page.get_by_role("status")).to_contain_text("Stand on")
        return page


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
        state = client.post("/api/begin", json=form).json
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


def test_the_command_records_from_a_robot_over_qi(start, tmp_path):
    pytest.importorskip("qi")
    robot = start("sim", "--listen", "tcp://127.0.0.1:0").stderr.readline().split()[-1]
    url = start("collect", "set", "--robot", robot, "--site", "table").stderr.readline().split()[1]
    form = {"code": "p01", "agreed": True, "height": 155, "to_the_eyes": True}
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for method, name, body in (("POST", "begin", form), ("PUT", "record", {}), ("POST", "keep", {})):
        headers = {"Content-Type": "application/json"}
        opener.open(urllib.request.Request(f"{url}api/{name}", json.dumps(body).encode(), headers, method=method))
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
