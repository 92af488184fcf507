"""The example studies, each run whole for a few trials against a simulated participant."""

import csv
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import pytest
from conftest import free_port

EXAMPLES = Path(__file__).parents[2] / "examples"


def study(name, folder, *arguments):
    assert len((EXAMPLES / name).read_text().splitlines()) < 80
    command = [sys.executable, EXAMPLES / name, "--out", "rows.csv", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=1800)


def simulated(name, folder, *arguments):
    finished = study(name, folder, "--simulate", *arguments)
    assert finished.returncode == 0, finished.stderr
    rows = list(csv.DictReader((folder / "rows.csv").read_text().splitlines()))
    assert all(datetime.fromisoformat(row["utc"]).tzinfo for row in rows if row["utc"])
    return rows


@pytest.mark.slow
def test_following(tmp_path):
    rows = {row["condition"]: row for row in simulated("following.py", tmp_path, "--trials", 4)}
    assert list(rows) == ["ignore", "delay", "follow", "elsewhere"], "the seed's order"
    assert all(row["asked"] in ("1", "2", "3") for row in rows.values())
    assert rows["ignore"]["object"]
    assert not rows["ignore"]["pepper_looked_at"]
    assert all(rows[name]["pepper_looked_at"] == rows[name]["object"] != "" for name in ("follow", "delay"))
    assert rows["elsewhere"]["pepper_looked_at"] not in ("", rows["elsewhere"]["object"])
    assert float(rows["follow"]["head_latency_s"]) < 2 <= float(rows["delay"]["head_latency_s"]) < 2.3


@pytest.mark.slow
def test_prompts(tmp_path):
    rows = simulated("prompts.py", tmp_path, "--trials", 3)
    assert len({row["object"] for row in rows}) == 3
    for row in rows:
        assert row["prompt"] == ["gaze", "pointing", "speech"][int(row["level"]) - 1]
        assert 0.3 < float(row["latency_s"]) < 4


@pytest.mark.slow
def test_replicate(tmp_path):
    rows = simulated("replicate.py", tmp_path, "--trials", 4)
    assert [row["participant"] + row["trial"] for row in rows] == ["11", "12", "21", "22"]
    in_a_row = ["mug", "apple", "bottle", "candle", "vase"]
    for row in rows:  # `pepper-app trials` measures how often Pepper takes an object for its neighbour
        assert abs(in_a_row.index(row["pepper_looked_at"]) - in_a_row.index(row["target"])) <= 1
        assert 0.29 < float(row["head_latency_s"]) < 3
    assert all(row["right"] == str(int(float(row["error_cm"]) < 12.5)) for row in rows)


@pytest.mark.slow
def test_escs_recovers_the_scripted_answers(tmp_path):
    finished = study("escs.py", tmp_path, "--simulate", "--trials", 4, "--out", "p01")
    assert finished.returncode == 0, finished.stderr
    rows, measures = (
        list(csv.DictReader((tmp_path / "p01" / name).read_text().splitlines()))
        for name in ("trials.csv", "measures.csv")
    )
    truth = [("1", 0.6), ("0", 0.9), ("0", None), ("1", 1.4)]  # the example's script; each look lasts for 1.5 s
    for row, (followed, after) in zip(rows, truth, strict=True):
        assert (row["followed"], bool(row["first_look"])) == (followed, bool(after))
        if after:
            assert 0 <= float(row["latency_s"]) - after <= 0.3
            assert 0 <= float(row["looked_back_s"]) - after - 1.5 <= 0.3
    assert [(row["cue"], row["trials"], row["followed"], row["looked_back"]) for row in measures] == [
        ("gaze", "2", "1", "1"),
        ("gaze and point", "2", "1", "1"),
    ]
    assert [float(row["mean_latency_s"]) for row in measures] == pytest.approx([0.75, 1.55], abs=0.15)


@pytest.mark.parametrize("name", ["following.py", "prompts.py", "replicate.py", "escs.py"])
def test_a_wrong_link_gets_one_line_and_leaves_no_file(tmp_path, name):
    finished = study(name, tmp_path, f"http://127.0.0.1:{free_port()}/#secret")
    assert (finished.returncode, finished.stderr.count("\n")) == (2, 1)
    assert not (tmp_path / "rows.csv").exists()


def test_an_earlier_participants_file_is_kept(tmp_path):
    (tmp_path / "rows.csv").write_text("precious")
    assert "File exists" in study("following.py", tmp_path, "--simulate").stderr
    assert (tmp_path / "rows.csv").read_text() == "precious"
