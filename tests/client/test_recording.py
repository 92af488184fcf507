"""A recorded session: its files, its video and the consent to that. Never edit the sample in tests/formats."""

import csv
import json
from itertools import pairwise
from pathlib import Path

import av
import numpy as np
import pytest

from pepper_app.client import Recording, connect
from pepper_app.client_video import CONSENT, ask_to_film
from pepper_app.site.parser import load_site
from pepper_app.vision.manifest import checksum
from pepper_tools.collect.erasure import erase
from pepper_tools.collect.store import Store
from pepper_tools.sim.lab import Answer, Lab

SAMPLE = Path(__file__).parents[1] / "formats" / "session"
PICTURE = np.full((48, 64, 3), 90, np.uint8)


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def events(folder):
    return [json.loads(line) for line in (folder / "events.jsonl").read_text().splitlines()]


def times_in(path):
    with av.open(path) as video:
        return [frame.time for frame in video.decode(video=0)]


@pytest.fixture
def films(tmp_path, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda text: " P01  Yes ")
    yield (films := ask_to_film(tmp_path / "p01", None))
    films.close()


def test_a_session_with_a_brief_look_while_the_head_is_turned(finder, tmp_path, monkeypatch):
    asked, folder = [], tmp_path / "p01"
    monkeypatch.setattr("builtins.input", lambda text: asked.append(text) or "p01 yes")
    with Lab(load_site("study"), finder, 1, answers=[Answer(True, after=0.8, lasting=0.3)]) as lab:
        with lab.running() as link, connect(link, follow=False) as pepper:
            pepper.second_camera(lab.second_camera())
            assert pepper.record(folder, video=True)
            pepper.mark("été")
            pepper.look_at("vase", hold=1.5).wait()
            assert len(rows(folder / "frames.csv")) > 20, "it is written as it goes"
        _, (landed, _), (left, _) = lab.participant.looks

    looks, frames = rows(folder / "looks.csv"), rows(folder / "frames.csv")
    assert [look["looks_at"] for look in looks] == ["robot", "object", "robot"]
    assert [float(looks[1][name]) for name in ("landed", "until")] == pytest.approx([landed, left], abs=0.3)
    assert all(float(one["until"]) <= float(following["landed"]) for one, following in pairwise(looks))
    assert looks[-1]["until"] == ""
    during = [row for row in frames if landed < float(row["t"]) < left]
    assert {(row["camera"], bool(row["gaze_x"])) for row in during} == {("pepper", False), ("second", True)}
    assert [one["label"] for one in events(folder) if one["event"] == "marker"] == ["été"]
    assert [one["status"] for one in events(folder) if one.get("action") == "look"] == ["started", "finished"]

    about, consent = (json.loads((folder / name).read_text()) for name in ("session.json", "consent.json"))
    assert (about["follow"], about["site"]) == (False, json.loads(json.dumps(lab.shop.site.as_json())))
    assert about["gaze_model"]["sha256"][about["gaze_model"]["model"]] == checksum(finder.model.path)
    assert consent["agreed_to"] == CONSENT and CONSENT in asked[0]
    for camera in ("pepper", "second_camera"):
        table = rows(folder / f"{camera}.csv")
        assert times_in(folder / f"{camera}.mp4") == pytest.approx([float(row["video_s"]) for row in table])
        assert len(table) > 5 and {row["t"][:-2] for row in table} & {row["t"] for row in frames}

    assert about["format"] == 1 and about.keys() == json.loads((SAMPLE / "session.json").read_text()).keys()
    for sample in SAMPLE.glob("*.csv"):
        assert rows(folder / sample.name)[0].keys() == rows(sample)[0].keys()
    assert not erase(Store(tmp_path), "p01").left and not folder.exists()


def test_the_samples_events_give_its_looks(tmp_path):
    recording = Recording(tmp_path, {})
    for event in events(SAMPLE):
        recording.add(event)
    recording.close()
    assert rows(tmp_path / "looks.csv") == rows(SAMPLE / "looks.csv") != []
    assert events(tmp_path) == events(SAMPLE)


def test_a_name_stays_text_and_an_earlier_look_is_left_out(tmp_path):
    recording = Recording(tmp_path, {"began": 0.9})
    recording.add({"event": "look_ended", "t": 0.1, "until": 0.5, "object": "mug"})
    recording.close({"t": 1, "object": '=1+1, "go"'})
    assert rows(tmp_path / "looks.csv")[0]["object"] == '\'=1+1, "go"'


def test_a_film_that_is_never_closed_plays(films, tmp_path):
    films.check(0, has_partner=True)
    for frame in range(30):
        films.add("pepper", PICTURE, 7 + frame / 10)
    assert times_in(tmp_path / "p01" / "pepper.mp4")[:20] == pytest.approx(np.arange(20) / 10)


def test_only_the_sitting_that_was_agreed_to_is_filmed(films, tmp_path):
    ended = []
    for t, has_partner in ((0, False), (30, True), (39, False), (41, False), (42, True)):
        ended.append(films.check(t, has_partner))
        films.add("pepper", PICTURE, t)
    assert "gone for 10 s" in ended[3] and not any(ended[:3])
    assert [row["t"] for row in rows(tmp_path / "p01" / "pepper.csv")] == ["30.000", "39.000"]


def test_an_erasure_stops_the_film(films, tmp_path):
    films.check(0, has_partner=True)
    (tmp_path / "p01" / "consent.json").unlink()
    films.add("pepper", PICTURE, 1)
    assert "erased" in films.check(1, has_partner=True)
    assert not list((tmp_path / "p01").iterdir())
