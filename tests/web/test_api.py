"""The HTTP API, on a stepped shop."""

import json
from dataclasses import replace
from functools import partial
from ipaddress import IPv4Interface
from pathlib import Path
from unittest.mock import ANY

import esprima
import numpy as np
import pytest
from prometheus_client.parser import text_string_to_metric_families
from shop_day import TABLE
from stories import person

import pepper_app.web
from pepper_app.site.parser import load_site
from pepper_app.web.pages import read_secret, shop_app, tablet_key

SECRET = "a secret of some length"
LINK = IPv4Interface("127.9.9.1/24")


@pytest.fixture
def app(day):
    day.run(1)
    return shop_app(day.shop, SECRET, LINK)


@pytest.fixture
def staff(app):
    return signed_in(app)


def signed_in(app):
    client = app.test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {SECRET}"
    return client


def test_every_route_but_the_bare_pages_needs_the_secret(app):
    rules = [rule for rule in app.url_map.iter_rules() if rule.rule not in ("/", "/tablet/", "/static/<path:filename>")]
    assert len(rules) > 15
    for rule in rules:
        for method in rule.methods - {"OPTIONS"}:
            for headers in ({}, {"Authorization": "Bearer é"}, {"Authorization": f"Bearer {tablet_key(SECRET)}"}):
                assert app.test_client().open(rule.rule, method=method, headers=headers).status_code == 401, rule


def test_only_the_tablets_own_link_or_its_key_opens_its_routes(app):
    def status(address, host, path="/tablet/screen", **request):
        return (
            app.test_client()
            .open(path, base_url=f"http://{host}", environ_base={"REMOTE_ADDR": address}, **request)
            .status_code
        )

    assert status("127.9.9.2", "127.9.9.1:8080") == 200
    assert status("127.0.0.5", "127.9.9.1:8080") == 401
    assert status("127.9.9.2", "rebound.example") == 401
    assert status("127.9.9.2", "127.9.9.1", "/api/view.jpg") == 401
    assert status("127.0.0.5", "anything", f"/tablet/screen?key={tablet_key(SECRET)}") == 200
    assert status("127.9.9.2", "127.9.9.1", "/tablet/tap", method="POST", data='{"tile": "tour"}') == 415, (
        "a forged form"
    )


def test_each_install_makes_its_own_private_secret(tmp_path):
    (tmp_path / "other").mkdir()
    assert read_secret(tmp_path) == read_secret(tmp_path) != read_secret(tmp_path / "other")
    (tmp_path / "secret").write_text("")
    assert len(read_secret(tmp_path)) > 16, "a full disk left it empty"
    assert (tmp_path / "secret").stat().st_mode & 0o777 == 0o600


def metrics(staff):
    families = text_string_to_metric_families(staff.get("/api/metrics").text)
    return {(sample.name, *sample.labels.values()): sample.value for family in families for sample in family.samples}


def test_the_first_idle_reaches_the_api_and_almemory(day, staff):
    first = staff.get("/api/events").json[0]
    assert first == {"id": 1, "t": 0, "utc": ANY, "event": "state", "state": "idle", "object": None}
    assert day.call("ALMemory", "getData", "PepperApp/State") == "idle"


def test_pausing_events_and_metrics(day, staff):
    staff.put("/api/paused", json={"paused": True})
    assert not day.follows_gaze_within(3)
    assert metrics(staff)["pepper_paused",] == 1
    staff.put("/api/paused", json={"paused": False})
    assert day.follows_gaze_within(8)
    day.run(0.2)
    assert [metrics(staff)[key] for key in [("pepper_looks_total",), ("pepper_fault", "neck")]] == [1, 0]
    events = staff.get("/api/events").json
    assert "target_reached" in [event.get("state") for event in events]
    assert staff.get(f"/api/events?after={events[-2]['id']}").json == events[-1:]


def tap(day, staff, point, **fields):
    """Turns the head to a point in the room, and taps where it then appears."""
    turn = day.world.base[2]
    x, y = np.subtract(point[:2], day.world.base[:2])
    seen = np.array([x * np.cos(turn) + y * np.sin(turn), y * np.cos(turn) - x * np.sin(turn), point[2]])
    yaw, pitch = day.world.joints().aim(seen)
    staff.put("/api/head", json={"yaw": yaw - 0.15, "pitch": pitch - 0.05})
    day.run(3.4)
    x, y = day.site.camera.project(day.world.joints().robot_from_camera.inverse()(seen)).round()
    return staff.post("/api/locate", json={"x": x, "y": y, **fields}), seen


def test_shelves_at_any_height_are_located(day, staff):
    for point, fields in [([0.3, 0.6, 0.8], {}), ([0.6, -0.4, 1.5], {}), ([0.55, 0.3, 1.17], {"in_line_with": "mug"})]:
        found, _ = tap(day, staff, point, height=point[2], **fields)
        assert list(found.json.values()) == pytest.approx(point, abs=0.02)
    assert "level with Pepper's camera" in tap(day, staff, [0.55, 0.3, 1.17], height=1.17)[0].json["error"]


def test_two_taps_realign_a_robot_that_was_rolled(day, staff):
    day.world.base = (-0.1, 0.15, 0.3)
    day.run(1.2)
    assert "Realign" in staff.post("/api/objects", json={"name": "cup", "x": 1, "y": 0, "z": 0.7}).json["error"]
    bases = {thing.name: np.subtract(thing.position, [0, 0, 0.05]) for thing in day.site.objects}
    products = [{"name": name, **tap(day, staff, bases[name], known=name)[0].json} for name in ("mug", "jar")]
    assert staff.post("/api/realign", json={"products": products}).status_code == 204
    assert day.shop.site.find("vase").position[:2] == pytest.approx(bases["vase"][:2] - day.world.base[:2], abs=0.02)
    staff.delete("/api/head")
    assert day.follows_gaze_within(10, "apple")  # it now stands where the site had the bottle
    assert day.happened(state="target_reached")[0]["object"] == "apple"


def test_saving_keeps_the_previous_site_and_a_broken_one_replaces_nothing(day, staff):
    path = day.folder / "site.yaml"
    assert (
        "cannot bring 'mat'" in staff.post("/api/objects", json={"name": "mat", "x": 0.2, "y": 0, "z": 0}).json["error"]
    )
    assert "no column 'name'" in staff.put("/api/catalogue", data="thing\nmug").json["error"]
    assert path.read_text() == TABLE
    assert not list(day.folder.rglob("*.csv"))

    staff.put("/api/catalogue", data="Name;Price\nMug;3,50 €")
    assert (day.folder / "site.yaml.previous").read_text() == TABLE
    staff.delete("/api/objects", json={"name": "apple"})
    assert load_site(path) == day.shop.site
    assert path.read_text().startswith(TABLE[:100]), "comments outlast any number of saves"
    assert (day.shop.site.find("apple"), day.shop.site.products["mug"].price) == (None, "3,50 €")


@pytest.mark.parametrize(
    "body", [[], {}, {"name": 3}, {"name": "a", "x": "1"}, {"name": "a" * 501}, {"name": "a", "x": float("nan")}]
)
def test_a_wrong_request_gets_its_cause(staff, body):
    response = staff.post("/api/objects", json=body)
    assert response.status_code == 400
    assert response.json["error"].startswith(("Give", "Send"))


def test_half_a_character_is_refused_wherever_text_comes_in(day, staff):
    for response in (
        staff.post("/api/objects", json={"name": "Tea \ud83c", "x": 1, "y": 0, "z": 0.7}),
        staff.patch("/api/settings", json={"name": "Tea \ud83c"}),
        staff.patch("/api/settings", json={"card": ["\udf75"]}),
    ):
        assert (response.status_code, "half of a character" in response.json["error"]) == (400, True)
    assert (day.folder / "site.yaml").read_text() == TABLE


@pytest.mark.parametrize("body", [[], {}, {"objects": []}, {"hours": {"monday": [1]}}, {"name": ["a"]}, {"hours": 5}])
def test_wrong_settings_are_refused(day, staff, body):
    assert staff.patch("/api/settings", json=body).status_code == 400
    assert (day.folder / "site.yaml").read_text() == TABLE


def test_staff_can_set_up_and_test_the_display_outside_opening_hours(open_day):
    day = open_day("hours: 14:00-18:00")
    staff = signed_in(shop_app(day.shop, SECRET, None))
    for begin, end in [
        (partial(staff.put, json={"yaw": 0, "pitch": 0.3}), "/api/head"),
        (staff.post, "/api/display-test"),
    ]:
        assert not day.play(3).world.awake
        assert begin(end).status_code == 204
        assert day.play(3).world.awake
        staff.delete(end)
    assert not day.play(3).world.awake


def test_a_tap_on_a_frozen_picture_is_refused(day, staff):
    assert tap(day, staff, [0.6, 0, 0.8], height=0.8)[0].status_code == 200
    day.link.services = {}
    day.run(1)
    assert "picture is old" in staff.post("/api/locate", json={"x": 300, "y": 200, "height": 0.8}).json["error"]


@pytest.mark.parametrize(("shift", "high", "right"), [(0, 0, 1), (0, 12, 0.7), (0.18, 0, None)])
def test_the_display_test_scores_each_product_and_notices_a_shift(day, staff, shift, high, right):
    def obeys(t):
        name = day.world.spoken[-1].partition(",")[0] if day.world.spoken else ""
        return person(name, high=high, y=-shift) if name in day.site.products else person("robot", y=-shift)

    def shifted(t):
        return replace(obeys(t), eyes=np.array([1.3, 0, 1.55]))

    assert staff.get("/api/display-test").json == {"running": None, "last": None}
    day.play(7, shifted)
    staff.post("/api/display-test")
    assert day.run(120, lambda: day.shop.display_test.result), "within two minutes"
    last = day.play(5).shop.display_test.result
    assert staff.get("/api/display-test").json == {"running": None, "last": last}
    assert (bool(last["shifted"]), last["unseen"]) == (bool(shift), [])
    assert right is None or last["right"] == pytest.approx(right, abs=high / 60)
    assert last["objects"]["vase"]["taken_for"] == ["apple"] * bool(high) or shift
    assert not day.happened(event="choice")
    with day.stopped():
        pass
    assert day.shop.display_test.result == last == json.loads(day.call("ALMemory", "getData", "PepperApp/DisplayTest"))


NEWER_SYNTAX = {
    "ArrowFunctionExpression",
    "TemplateLiteral",
    "ForOfStatement",
    "SpreadElement",
    "RestElement",
    "AssignmentPattern",
}
NEWER_SYNTAX |= {"ObjectPattern", "ArrayPattern", "ClassDeclaration", "ClassExpression"}
NEWER_NAMES = {
    "fetch",
    "Promise",
    "Map",
    "Set",
    "Symbol",
    "assign",
    "includes",
    "startsWith",
    "endsWith",
    "find",
    "from",
    "append",
}


def beyond_es5(source):
    found = []

    def inspect(node, _):
        flags = ("shorthand", "method", "generator", "isAsync")
        if (
            node.type in NEWER_SYNTAX
            or node.kind in ("let", "const")
            or node.name in NEWER_NAMES
            or any(getattr(node, flag) for flag in flags)
        ):
            found.append(node.type)

    esprima.parseScript(source, delegate=inspect)
    return found


def test_the_tablets_script_is_es5():
    assert beyond_es5((Path(pepper_app.web.__file__).parent / "static" / "tablet.js").read_text()) == []
    for newer in (
        "let a",
        "a(() => 1)",
        "a = `b`",
        "a = {b}",
        "function a(b = 1) {}",
        "fetch(a)",
        "async function a() {}",
    ):
        assert beyond_es5(newer), newer
