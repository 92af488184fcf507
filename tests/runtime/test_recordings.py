"""A recording holds the core's inputs, so it replays to the same speech, cards and journal.

`recorded/` has visits that were rendered, and beside each what Pepper made of it. When a change is meant to alter
that, run `PEPPER_ACCEPT=1 pytest tests/runtime/test_recordings.py`, and read the difference before you commit it.
"""

import gzip
import json
import os
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from unittest.mock import ANY

import pytest
from shop_day import Day
from stories import person

from pepper_app.interaction.events import Announcement
from pepper_app.interaction.inputs import LanguageChosen, Ordered, Switched, Switches
from pepper_app.runtime.recording import Recorder, replay
from pepper_app.site.actions import Look, Say, Target
from pepper_app.site.wording import Text
from pepper_tools.soak.disk import full_disk

RECORDED = Path(__file__).with_name("recorded")
WATCHING = person("robot")


@pytest.fixture
def recorded(tmp_path, finder, monkeypatch):
    (tmp_path / "list.csv").write_text("name,price,description,sku,cost\nVase,€24,Blue. Tall.,V1,secret\n")
    (tmp_path / "ab.yaml").write_text("{when: {object: jar}, priority: 3, variants: {a: [{say: A}], b: [{say: B}]}}")
    setup, recorder = Day._setup, Recorder(tmp_path / "day.jsonl")
    monkeypatch.setattr(Day, "_setup", lambda *given: replace(setup(*given), recorder=recorder))
    more = "catalogue: list.csv\nbehaviours: [greeting, pitch, guess, question, price, show-me, ab.yaml]"
    with closing(recorder), Day(tmp_path, finder, more) as day:
        day.recorder = recorder
        yield day


def test_a_replay_gives_the_same_events_and_journal(recorded, cli, tmp_path, refusal):
    day = (
        recorded.play(8, WATCHING)
        .play(2, person("vase", high=7))
        .play(2, WATCHING)
        .say("no")
        .say("yes")
        .say("how much")
    )
    day.shop.pause(True)
    day.play(1, WATCHING).shop.pause(False)
    day.shop.editor.remove("mug")
    day.play(3, WATCHING).play(5, person("jar")).tap("jar", "show-me").play(6, WATCHING).shop.tell(
        LanguageChosen("French")
    )
    for given in (
        Switched(1, Switches(False)),
        Ordered(1, 1, Say(Text("Hi", "English"))),
        Ordered(1, 2, Look(Target("there", (1, -1, 1))), 1),
    ):
        day.shop.post(given)
    day.play(4, WATCHING).play(2, person("vase")).close()
    day.recorder.close()

    replayed = [
        json.loads(line)
        for line in cli("replay", "day.jsonl", "--json", "--journal", "again.sqlite").stdout.splitlines()
    ]
    assert [event | {"utc": ANY} for event in replayed] == json.loads(json.dumps(day.events))
    assert {"said", "heard", "shown", "choice", "action", "look"} <= {event["event"] for event in replayed}
    for query in (
        "seconds, eye_contact, looks, taps FROM visits",
        "object, dwell, certainty, sku FROM looks",
        "behaviour, variant, heard_out FROM pitches",
    ):
        with (
            closing(sqlite3.connect(tmp_path / "journal.sqlite")) as first,
            closing(sqlite3.connect(tmp_path / "again.sqlite")) as again,
        ):
            assert first.execute(f"SELECT {query}").fetchall() == again.execute(f"SELECT {query}").fetchall() != []
    recording = tmp_path / "day.jsonl"
    assert recording.stat().st_size < 700 * len(day.steps), "there is no room for a picture"
    assert (recording.stat().st_mode & 0o777, "secret" in recording.read_text()) == (0o600, False)
    assert "no recording" in refusal("replay", "site.yaml")
    assert "exists already" in refusal("replay", "day.jsonl", "--journal", "again.sqlite")


def test_on_a_full_disk_the_recording_stops_with_a_fault_and_pepper_carries_on(recorded, tmp_path):
    assert recorded.follows_gaze_within(8)
    with full_disk():
        assert recorded.run(600, lambda: "recording" in recorded.problems)
    assert recorded.follows_gaze_within(10, "mug")
    assert "has stopped" in recorded.problems["recording"]
    assert next(replay(tmp_path / "day.jsonl")).state == "idle"


@pytest.mark.parametrize("packed", sorted(RECORDED.glob("*.jsonl.gz")), ids=lambda path: path.name)
def test_a_recorded_visit_goes_as_it_did(packed, tmp_path):
    (tmp_path / "visit.jsonl").write_bytes(gzip.decompress(packed.read_bytes()))
    lines = []
    for event in (one.as_json() for one in replay(tmp_path / "visit.jsonl") if isinstance(one, Announcement)):
        words = [
            event.get(key)
            for key in ("event", "state", "certainty", "behaviour", "status", "object", "text", "gesture")
        ]
        lines.append(f"{event['t']:5.1f} {' '.join(filter(None, words))}\n")
    expected = packed.with_name(packed.name.replace(".jsonl.gz", ".txt"))
    if os.environ.get("PEPPER_ACCEPT"):
        expected.write_text("".join(lines), "utf-8")
    assert "".join(lines) == expected.read_text("utf-8")
