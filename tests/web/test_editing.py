"""Lists, and batches of files, through a real server."""

import io
import json
from contextlib import closing
from datetime import datetime, timedelta
from http.client import HTTPConnection
from types import SimpleNamespace

import pytest
from flask import abort, request
from PIL import Image
from product_lists import editor_in

from pepper_app.web.editing import editing_api
from pepper_app.web.server import LOOPBACK, Server, new_app

SITE = "catalogue: list.csv\nbehaviours: [greeting, pitch]\nobjects: [{name: Mug, position: [0.6, 0, 0.8]}]\n"
LIST = "name,price,x,y,z\nMug,4\nTea,5,0.6,0.3,0.8\nJam,6,0.6,-0.3,0.8\n"
STAFF = {"Authorization": "Bearer secret"}


class Shop(SimpleNamespace):
    @property
    def site(self):
        return self.editor.file.site


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "site.yaml").write_text(SITE)
    (tmp_path / "list.csv").write_text(LIST)
    shop = Shop(editor=editor_in(tmp_path), app=new_app())
    api = editing_api(shop)
    api.before_request(lambda: None if request.headers.get("Authorization") == STAFF["Authorization"] else abort(401))
    shop.app.register_blueprint(api, url_prefix="/api")
    shop.ask = lambda method, path, **options: shop.app.test_client().open(
        f"/api/{path}", method=method, headers=STAFF, **options
    )
    return shop


def picture(shade):
    Image.new("L", (8, 8), shade).save(file := io.BytesIO(), "png")
    return file.getvalue()


def push(shop, files, query="", **fields):
    parts = [(io.BytesIO(content), name) for name, content in files.items()]
    return shop.ask("POST", f"batch{query}", data={"files": parts, **fields}).json


def test_a_batch_is_previewed_and_then_one_change_that_moves_nothing_and_is_harmless_to_repeat(shop, tmp_path):
    before = shop.site
    files = {
        "week 2.csv": b"name,price,x,y,z\nMug,4.5,1,0.5,0.8\nTea,5\nCap,7,90,0,1",
        "pitch.yaml": b"when: {object: any}\nsteps: [say: New]",
        "tea.png": picture(1),
        "stray.png": picture(2),
    }
    preview = push(shop, files, "?preview=1")
    assert (shop.site, shop.editor.versions, list(tmp_path.glob("site-uploads/*"))) == (before, [], [])
    assert push(shop, files) == preview
    assert {one["name"]: (one["was"], one["now"]) for one in preview["products"]} == {
        "Mug": ("4", "4.5"),
        "Jam": ("6", ""),
    }
    assert (preview["behaviours"], preview["pictures"], preview["unmatched"]) == (
        ["pitch.yaml"],
        ["Tea"],
        ["stray.png"],
    )
    assert set(shop.site.objects) == set(before.objects)
    assert [one.name for one in shop.site.behaviours] == ["greeting", "pitch.yaml"]
    assert (push(shop, files)["changed"], len(shop.editor.versions)) == (False, 2)
    push(shop, {"week 3.csv": b"name,price\nMug,5\nTea,5\nJam,6"})
    assert set(shop.site.objects) == set(before.objects)
    shop.editor.file.restore(1)
    assert shop.site == before


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("offer.yaml", b"when: {idle: 5}\nsteps: [sing: x]", "offer.yaml, line 2"),
        ("mug.jpg", b"no picture", "mug.jpg cannot be used"),
        ("other.csv", b"name\nMug", "Both new.csv and other.csv"),
    ],
)
def test_one_bad_file_keeps_out_the_whole_batch(shop, tmp_path, name, content, cause):
    assert push(shop, {"new.csv": b"name,price\nMug,9", "tea.png": picture(0), name: content})["error"].startswith(
        cause
    )
    assert ((tmp_path / "site.yaml").read_text(), list(tmp_path.glob("site-uploads/*"))) == (SITE, [])


def test_210_pictures_are_one_change(shop):
    push(shop, {"many.csv": b"name\n" + b"".join(b"p%d\n" % n for n in range(210))})
    assert len(push(shop, {f"p{n}.png": picture(n) for n in range(210)})["pictures"]) == 210
    assert [one.what for one in shop.editor.versions] == ["As it first was", "Loaded many.csv", "Loaded 210 files"]


def test_staff_say_which_column_is_which_once_and_a_changed_heading_is_noticed(shop):
    export = "Réf;Intitulé;PV TTC;Rayon\n1;Mug;4,50;Café\n".encode("cp1252")
    proposal = shop.ask("POST", "catalogue/columns", data=export).json
    assert [(one["heading"], one["meaning"], one["is_unsure"], one["values"]) for one in proposal["columns"]] == [
        ("Réf", None, False, ["1"]),
        ("Intitulé", "name", True, ["Mug"]),
        ("PV TTC", "price", True, ["4,50"]),
        ("Rayon", None, False, ["Café"]),
    ]
    assert "has no column 'name'" in shop.ask("PUT", "catalogue", data=export).json["error"]
    choice = {"Intitulé": "name", "PV TTC": "price", "Rayon": "group"}
    shop.ask("PUT", "catalogue", data=export, query_string={"columns": json.dumps(choice)})
    assert (shop.site.columns, shop.site.encoding, shop.site.products["Mug"].group) == (choice, "cp1252", "Café")

    assert push(shop, {"next week.csv": export.replace(b"4,50", b"4,90")})["products"][0]["now"] == "4,90"
    renamed = export.replace(b"PV TTC", b"Prix")
    assert "no column 'PV TTC', which was chosen" in push(shop, {"later.csv": renamed})["error"]
    proposal = shop.ask("POST", "catalogue/columns", data=renamed).json
    assert (proposal["missing"], proposal["columns"][2]["meaning"]) == (["PV TTC"], "price")
    push(shop, {"plain.csv": b"name,price\nMug,3"}, columns='{"name": "name", "price": "price"}')
    assert shop.site.columns == {}, "a plain list needs no choice"


@pytest.mark.parametrize("query", [{"columns": "[1]"}, {"columns": '{"a": []}'}, {"columns": "{"}, {"encoding": "hex"}])
def test_a_wrong_choice_is_refused(shop, query):
    assert shop.ask("PUT", "catalogue", data=LIST, query_string=query).status_code == 400


def test_history_is_in_the_stores_time_zone(shop):
    times = []
    for zone in ("UTC", "Asia/Kathmandu"):
        shop.editor.change_settings({"timezone": zone})
        times.append(datetime.fromisoformat(shop.ask("GET", "history").json[-1]["at"]))
    assert times[1] - times[0] == timedelta(hours=5, minutes=45)


@pytest.mark.parametrize(
    ("method", "path", "headers", "status", "cause"),
    [
        ("PUT", "catalogue", STAFF, 413, "over 10 MB"),
        ("POST", "batch", {}, 401, "secret"),
        ("POST", "batch", STAFF, 400, "Send 1 to 1000 files"),
    ],
)
def test_only_staffs_batch_may_be_over_10_mb_and_a_refusal_is_json(shop, method, path, headers, status, cause):
    with closing(Server(shop.app, LOOPBACK, 0)) as server, closing(HTTPConnection(LOOPBACK, server.port)) as client:
        client.request(method, f"/api/{path}", b"x" * 10_500_000, headers)
        answer = client.getresponse()
        assert (answer.status, cause in json.load(answer)["error"]) == (status, True)
