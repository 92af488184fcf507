"""The demo without a browser: its story, its verdicts, its week and its routes."""

import csv
import re
from contextlib import ExitStack, closing
from datetime import datetime, timedelta

import cv2
import numpy as np
import pytest
from conftest import eventually

from pepper_app.interaction.events import Certainty, ObjectChosen
from pepper_app.runtime.assembly import Setup
from pepper_app.site.parser import EXAMPLES, load_site
from pepper_app.states import State
from pepper_tools.demo import webcam
from pepper_tools.demo.main import for_a_day
from pepper_tools.demo.server import demo_app
from pepper_tools.demo.show import FPS, Show
from pepper_tools.sim.cast import Own, SimulatedLook
from pepper_tools.sim.referee import Referee
from pepper_tools.sim.world import SteppedClock, World


@pytest.fixture
def open_demo(finder):
    with ExitStack() as stack:

        def opened(site="table"):
            show = stack.enter_context(closing(Show(stack.enter_context(for_a_day(site, finder)))))
            run(show, 0.2)
            return show, demo_app(show).test_client()

        yield opened


def run(show, seconds):
    for _ in range(round(seconds * FPS)):
        show.step()
    show.note_moment()


def staff_headers(client):
    return {"Authorization": "Bearer " + re.search(r'staff/#([^"]+)', client.get("/").text)[1]}


def test_the_first_visitor_reaches_all_six_objects(finder, table):
    happened = []
    with closing(Show(Setup(table, finder, FPS), announce=happened.append)) as show:
        while not any(isinstance(event, SimulatedLook) and event.visitor > 1 for event in happened):
            show.step()
        assert sum(show.referee.score[outcome] for outcome in ("right", "asked", "corrected")) == 6, (
            show.referee.verdicts
        )
    reached = {event.object for event in happened if getattr(event, "state", None) is State.TARGET_REACHED}
    assert reached == {thing.name for thing in table.objects}


def test_pepper_asks_between_two_close_objects_and_the_visitor_answers(open_demo, tmp_path):
    things = "{name: salt, position: [0.6, 0.31, 0.8]}, {name: sugar, position: [0.6, 0.29, 0.8]}"
    (tmp_path / "site.yaml").write_text(f"objects: [{things}]")
    (show, _), outcomes = open_demo(tmp_path / "site.yaml"), []
    while "asked" not in outcomes and show.rig.clock.t < 20:
        run(show, 0.2)
        outcomes.append(show.moment["verdict"] and show.moment["verdict"]["outcome"])
    assert [*dict.fromkeys(outcomes)] == [None, "waiting", "unsure", "asked"]
    assert show.moment["verdict"]["chosen"] == show.moment["verdict"]["looked_at"]


def test_a_click_while_the_visitor_leaves_is_answered(open_demo, tmp_path):
    (tmp_path / "site.yaml").write_text("objects: [{name: mug, position: [0.55, 0.3, 0.8]}]")
    show, client = open_demo(tmp_path / "site.yaml")
    while not show.referee.verdicts or show.moment["looks"]:
        run(show, 0.4)
    client.put("/api/look/0")
    run(show, 0.1)
    assert show.moment["looks"] == ["mug"]
    run(show, 5)
    assert show.moment["score"] == {"right": 2}


def test_verdicts_agree_with_peppers_choices_over_repeated_and_neighbouring_clicks(open_demo):
    (show, client), choices = open_demo(), []
    show.shop.events.subscribe(ObjectChosen, choices.append)
    for index in (1, 1, 4, 1, 4, 4):
        client.put(f"/api/look/{index}")
        run(show, 5.5)
        verdict = show.moment["verdict"]
        assert verdict["looked_at"] == show.shop.site.objects[index].name
        assert verdict["outcome"] != "missed" and verdict["chosen"] in (choices[-1].object, None)
        assert (verdict["outcome"] == "unsure") == bool(verdict["chosen"] and choices[-1].certainty == "question")
    show.shop.pause(True)
    for index in (0, 2):
        client.put(f"/api/look/{index}")
        run(show, 2)
    assert [verdict.outcome for verdict in show.referee.verdicts[-2:]] == ["busy"] * 2


def test_the_visitor_speaks_and_shakes_on_request_and_a_product_may_be_called_robot(open_demo, tmp_path):
    things = "{name: Robot, position: [0.6, 0.4, 0.8]}, {name: Kite, position: [0.6, -0.4, 0.8]}"
    (tmp_path / "site.yaml").write_text(f"listen: true\nobjects: [{things}]")
    (show, client), choices = open_demo(tmp_path / "site.yaml"), []
    show.shop.events.subscribe(ObjectChosen, lambda choice: choices.append(f"{choice.certainty} {choice.object}"))
    show.world.missed_answers = 0
    for path, body, seconds in [("look/0", None, 7), ("gesture/shake", None, 5), ("words", {"text": "Robot"}, 5)]:
        client.put(f"/api/{path}", json=body)
        run(show, seconds)
    assert choices == ["sure Robot", "question Kite", "confirmed Robot"]
    client.put("/api/arrival/passer-by")
    run(show, 4)
    assert show.moment["verdict"]["outcome"] == "left alone"
    (tmp_path / "site.yaml").write_text("objects: [")
    run(show, 1.2)
    assert "site.yaml, line 1" in show.moment["mistake"]


def test_speech_lasts_by_the_robots_clock_and_in_the_sites_language(open_demo, tmp_path):
    (tmp_path / "site.yaml").write_text("language: German\nobjects: [{name: Tasse, position: [0.6, 0, 0.8]}]")
    show, _ = open_demo(tmp_path / "site.yaml")
    show.shop.tap("greeting", None, by_a_visitor=False)
    run(show, 0.2)
    eventually(lambda: show.world.spoken)
    run(show, 1)
    assert show.moment["speech"]["text"].startswith("Schauen Sie") and show.moment["speech"]["language"] == "de"
    assert show.shop.view.problems == {}


def test_a_shop_that_is_closed_now_is_shown_while_open_and_its_week_keeps_its_hours(open_demo, tmp_path):
    day = datetime.now() - timedelta(3)
    (tmp_path / "site.yaml").write_text(
        f"timezone: Asia/Tokyo\nhours: {{{day:%A}: 10:00-12:00}}\nobjects: [{{name: a, position: [1, 0, 1]}}]"
    )
    show, client = open_demo(tmp_path / "site.yaml")
    run(show, 2)
    assert not show.moment["paused"]
    hours = client.get("/staff/api/report/hours.csv", headers=staff_headers(client)).text.splitlines()[1:]
    assert {tuple(row[:2]) for row in csv.reader(hours)} == {(f"{day:%Y-%m-%d}", "10"), (f"{day:%Y-%m-%d}", "11")}


def test_every_figure_is_labelled_as_simulated(open_demo):
    _, client = open_demo()
    headers = staff_headers(client)
    for path in ("/report", "/staff/", "/staff/api/report/report.html"):
        assert "the week of visits is made up" in client.get(path, headers=headers).text
    _, row = client.get("/staff/api/report/stores.csv", headers=headers).text.splitlines()
    assert row.startswith('"This store (simulated)",7,')


def test_staff_edit_a_copy_of_an_example_and_the_room_follows(open_demo):
    shipped = (EXAMPLES / "table.yaml").read_bytes()
    show, client = open_demo()
    edition = client.get("/api/live").json["edition"]
    show.shop.editor.remove("mug")
    run(show, 0.2)
    assert client.get("/api/live").json["edition"] != edition
    assert len(client.get("/api/display").json["things"]) == 5
    assert (client.put("/api/look/5").status_code, client.put("/api/look/0").status_code) == (404, 204)
    run(show, 0.1)
    assert show.moment["looks"] == ["apple"]
    assert (EXAMPLES / "table.yaml").read_bytes() == shipped


def test_an_example_has_a_price_and_a_picture_for_everything_and_no_warning(finder):
    for example in EXAMPLES.glob("*.yaml"):
        with for_a_day(example.stem, finder) as setup:
            assert all(product.price and product.image.is_file() for product in setup.site.products.values())
            assert setup.site.warnings() == load_site(example).warnings()
        assert not setup.data.exists()


def test_a_site_with_nothing_on_display_runs(open_demo, tmp_path):
    (tmp_path / "site.yaml").write_text("objects: []")
    _, client = open_demo(tmp_path / "site.yaml")
    assert client.get("/api/display").json == {"things": [], "supports": []}
    assert client.get("/report").status_code == 200


def test_the_webcam_takes_the_visitors_place_until_its_page_goes_silent(open_demo, monkeypatch):
    show, client = open_demo()
    for wrong in (b"", b"text", bytes(webcam.LARGEST + 1)):
        assert "not a picture" in client.put("/api/webcam", data=wrong).json["error"]
    client.put("/api/webcam", data=cv2.imencode(".jpg", np.zeros((48, 64, 3), np.uint8))[1].tobytes())
    run(show, 0.1)
    assert (show.moment["simulated"], show.moment["visitors"]) == (False, {})
    assert client.put("/api/arrival/child").status_code == 409
    assert show.rig.application.core.attention.roster.people == [], "a new visit begins"
    monkeypatch.setattr(webcam, "SILENT_FOR", 0)
    run(show, 0.2)
    assert show.moment["simulated"] and show.moment["visitors"]


def test_another_site_can_neither_watch_nor_steer(open_demo):
    _, client = open_demo()
    for path in ("/", "/api/view.jpg", "/report", "/staff/"):
        assert client.get(path, headers={"Host": "evil.example"}).status_code == 400
    for path in ("/api/look/0", "/api/arrival/child", "/api/webcam"):
        assert client.post(path).status_code == 405
    assert client.get("/staff/api/health").status_code == 401


def looks(t, name, visitor=1):
    return SimulatedLook(t, visitor, Own.ROBOT if name == "robot" else name)


def chooses(t, name, certainty=Certainty.SURE, began=0):
    return ObjectChosen(t, name, "vase", 0.5, certainty, began, 1, (name, "vase"))


@pytest.mark.parametrize(
    ("story", "outcomes"),
    [
        ([looks(0, "mug"), chooses(1, "mug")], ["right"]),
        ([looks(0, "mug"), chooses(1, "jar")], ["wrong"]),
        ([looks(0, "mug"), chooses(1, "jar"), chooses(4, "mug", began=3)], ["corrected"]),
        ([looks(0, "mug"), chooses(1, "mug", Certainty.QUESTION)], ["unsure"]),
        ([looks(0, "mug"), chooses(1, "jar", Certainty.QUESTION), looks(3, "robot"), chooses(7, "mug")], ["asked"]),
        ([looks(0, "mug"), chooses(1, "jar"), looks(3, "apple"), chooses(4, "mug")], ["corrected", "waiting"]),
        ([looks(0, "mug"), looks(3, "robot")], ["missed"]),
        (
            [
                looks(0, "mug"),
                chooses(1, "jar", Certainty.QUESTION),
                looks(2, "robot"),
                looks(3, "mug"),
                looks(6, "robot"),
            ],
            ["unsure"],
        ),
        ([looks(0, "mug"), chooses(1, "mug"), looks(3, "robot"), looks(4, "mug"), looks(7, None)], ["right"]),
        ([looks(0, "mug"), looks(0.5, "jar"), chooses(1, "jar", began=0.6)], ["brief", "right"]),
        ([looks(0, "mug"), looks(2, "robot"), chooses(2.2, "mug")], ["right"]),
        ([looks(0, "robot"), chooses(1, "mug")], ["wrong"]),
        ([looks(0, "mug"), "paused", looks(3, "robot")], ["busy"]),
        ([looks(0, "mug"), looks(0.1, None, visitor=2), chooses(2, "mug")], ["right"]),
    ],
)
def test_the_verdict(table, story, outcomes):
    referee = Referee(table, World(table, np.random.default_rng(0), SteppedClock()))
    for event in story:
        referee.excuse() if event == "paused" else (
            referee.on_look if isinstance(event, SimulatedLook) else referee.on_event
        )(event)
    assert [verdict.outcome for verdict in referee.verdicts] == outcomes
