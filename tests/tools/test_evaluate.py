import json
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pandas as pd
import pytest
from staging import write_dataset

from pepper_app.errors import UserError
from pepper_app.vision.manifest import SHIPPED
from pepper_tools.dataset import Camera, Sample, load_dataset, people
from pepper_tools.evaluate.frames import MEASURED, Layout
from pepper_tools.evaluate.lens import after_one_look, eye_contact_by_angle, gains
from pepper_tools.evaluate.measures import average_precision, detection_measures, plane_miss
from pepper_tools.evaluate.significance import tests as significance
from pepper_tools.evaluate.study import cleaned, one_camera

HEADER = "image,camera,subject,face_x,face_y,face_z,target_x,target_y,target_z\n"


@pytest.fixture
def dataset(tmp_path, table):
    return write_dataset(tmp_path / "set", table)


def test_a_dataset_is_scored_and_frames_with_no_face_count_against_it(cli, tmp_path, table):
    dataset = write_dataset(tmp_path / "set", table, people=4)
    cv2.imwrite(str(dataset / "0-0.png"), np.zeros((480, 640), np.uint8))
    scores = json.loads(cli("evaluate", dataset, "--json").stdout)["models"]["shipped"]["cameras"]["top"]
    assert (scores["frames"], scores["no_face"]) == (24, 1)
    assert 0 < scores["mean_error_degrees"] < 9
    assert 0 < scores["median_miss_cm"] < 25
    assert 1 / 2 < scores["right_object"] <= 23 / 24
    assert 1 / 2 < scores["first_candidate"] <= scores["among_two"] <= 23 / 24


def test_two_sets_of_models_get_one_page_that_needs_no_other_file(cli, tmp_path, table, browser):
    dataset = write_dataset(tmp_path / "set", table, people=3, looks=7)
    labels, hostile = dataset / "labels.csv", "<b>$x^$</b>"
    labels.write_text(labels.read_text().replace(",p1,", f",{hostile},"))
    assert "top, shipped" in cli("evaluate", dataset, "--compare", SHIPPED, "--out", "out").stdout
    report = json.loads((tmp_path / "out" / "evaluation.json").read_text())
    scores = report["models"]["shipped"]["cameras"]["top"]
    assert scores == report["models"][str(SHIPPED)]["cameras"]["top"]
    assert scores["auc"] > 0.9, "a ray through the camera is labelled as eye contact"
    mug = scores["ellipses"]["mug"]
    assert np.hypot(*np.subtract(mug["mean_cm"], mug["target_cm"])) < 25

    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(url := (tmp_path / "out" / "evaluation.html").as_uri())
    assert page.locator("section > svg").count() == 4
    assert page.locator("b").count() == 0
    assert hostile in page.locator("svg").first.text_content()
    assert [request for request in requests if not request.startswith("data:")] == [url]


def test_labels_saved_by_a_spreadsheet_read_the_same(dataset):
    def read():
        return [
            (s.image, s.subject, s.camera, s.object, s.face.tolist(), s.target.tolist()) for s in load_dataset(dataset)
        ]

    clean, labels = read(), dataset / "labels.csv"
    european = (
        labels.read_text().replace(",", ";").replace(".", ",").replace(",png", ".png").replace("face_x", "Face X")
    )
    labels.write_text(
        f"Our study;;\r\n\r\n{european.replace('top;p0', 'TOP;P0', 2)}\r\n;;;\r\nTotal;;;\r\n", "utf-8-sig"
    )
    assert read() == clean


def test_one_person_stays_one_however_a_spreadsheet_writes_their_number(dataset):
    (dataset / "labels.csv").write_text(
        HEADER + "".join(f"0-1.png,top,{n},0,0,1,0,0.4,0.5\n" for n in ("07", "7", "7.0"))
    )
    assert people(load_dataset(dataset)) == ["7"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("9.png,top,p1,0,0,1,0,0.4,0.5", "line 2: there is no picture"),
        ("0-1.png,top,p1,0,0,1200,0,400,500", "line 2: face_z is '1200', which looks like millimetres"),
        ("0-1.png,top,p1,0,0,1,0,,0.5", "line 2: target_y is '', which is no number"),
        ("0-1.png,top,p1,1,0,0,0,0.4,0.5", "line 2: the face is not in front of the camera"),
        ("0-1.png,side,p1,0,0,1,0,0.4,0.5", "'side' is not in cameras.yaml"),
        ("", "no rows"),
    ],
)
def test_a_wrong_label_is_named(dataset, row, message):
    (dataset / "labels.csv").write_text(HEADER + row)
    with pytest.raises(UserError, match=message):
        load_dataset(dataset)


def test_a_picture_that_was_resized_is_named(dataset, refusal):
    cv2.imwrite(str(dataset / "0-2.png"), np.zeros((240, 320), np.uint8))
    assert "line 4: the picture is 320x240" in refusal("evaluate", dataset)


def test_cleaning_drops_wrong_arrows_and_only_the_outliers_of_every_model():
    usual = [5, 5.2, 5.4, 5.1, 5.3, 4.9, 5, 5.2]
    errors = {"a": [30, 30, *usual, 5], "b": [30, 5, *usual, 5]}
    rows = [(model, frame, error, frame != 10) for model in errors for frame, error in enumerate(errors[model])]
    frames = pd.DataFrame(rows, columns=["model", "frame", "error", "attentive"])
    kept, counts = cleaned(frames.assign(camera="top", subject="p", spot="1", dot="3"))
    assert counts == {"frames": 11, "wrong_arrow": 1, "outliers": 1}
    assert set(kept.frame) == set(range(1, 10))
    assert cleaned(frames.assign(camera="top", subject="p", spot=None, dot=None))[1]["outliers"] == 0


def test_the_statistics_find_the_effects_that_are_there_and_no_others():
    rng = np.random.default_rng(1)
    cells = {"subject": list("abcdefgh"), "model": ["new", "old"], "camera": ["4k", "top"], "spot": list("123456")}
    frames = pd.MultiIndex.from_product(cells.values(), names=cells).to_frame(index=False)
    far = frames.spot > "3"
    frames = frames.assign(
        distance=np.where(far, "2 m", "1 m"), error=rng.normal(6 + 2 * far + (frames.model == "old"))
    )
    found = {(test["test"], test["of"]): test for test in significance(frames)}
    real = {of for (_, of), test in found.items() if test["p"] < 0.01}
    assert real == {"model", "distance", "new - old, 4k", "new - old, top"} | {
        f"spot, {model}, {camera}" for model in cells["model"] for camera in cells["camera"]
    }
    assert found["3-way ANOVA", "model x camera x distance"]["df"] == [1, 56]
    assert found["repeated-measures ANOVA", "spot, new, top"]["df"] == [5, 35]
    gaps = frames[frames.camera == "top"].pivot_table("error", "subject", "model").eval("new - old")
    assert found["paired t", "new - old, top"]["statistic"] == pytest.approx(gaps.mean() / gaps.sem())
    assert significance(frames[frames.subject == "a"]) == []


def test_yes_or_no_measures():
    scores, truth = np.array([0.9, 0.4, 0.4, 0.6, 0.1]), np.array([1, 1, 0, 0, 0], bool)
    assert detection_measures(scores, truth, 0.5) == {"auc": 0.75, "precision": 0.5, "recall": 0.5, "f1": 0.5}
    assert average_precision(scores, truth) == (1 + 2 / 4) / 2


def test_the_miss_is_measured_in_the_targets_plane():
    target = normal = np.array([0, 1.0, 0])
    assert plane_miss(np.zeros(3), np.array([0.6, 0.8, 0]), target, normal) == pytest.approx([0.75, 0, 0])
    assert plane_miss(np.zeros(3), np.array([0.6, -0.8, 0]), target, normal) is None


def test_a_spot_that_was_interrupted_leaves_every_dot_in_its_place():
    """The camera stands elsewhere for each spot, and the second has only two of the dots."""
    dots = {f"{x} {y}": np.array([x, y, 0]) * 0.35 for x in range(-2, 3) for y in range(-1, 2)}
    eyes, normal = np.array([0, 0, 1.0]), np.array([0, 0, 1.0])
    samples = [
        Sample("", Path(spot, "a.png"), "p", Camera("top"), eyes, dots[dot] + (0.1, drop, -0.5), False, normal, dot=dot)
        for spot, drop, seen in (("whole", 0, dots), ("interrupted", 0.04, ["2 1", "1 1"]))
        for dot in [*seen] * 3
    ]
    layout = Layout(samples)
    rows = [
        dict.fromkeys([*MEASURED, "distance", "spot"], np.nan)
        | {"folder": str(one.image.parent), "target": one.dot, "subject": "p"}
        | {"found": True, "score": 0, "eye_contact": False}
        | layout.on_the_plane(one, SimpleNamespace(eyes_m=eyes, gaze=one.gaze))
        for one in samples
    ]
    drawn = {dot: ellipse["target_cm"] for dot, ellipse in one_camera(pd.DataFrame(rows))["ellipses"].items()}
    wanted = np.array([*dots.values()])[:, :2] * (-100, 100)
    assert np.array([drawn[dot] for dot in dots]) == pytest.approx(wanted, abs=0.01)


def test_a_pull_towards_the_lens_and_a_persons_own_error_are_measured():
    looks = {"subject": ["a", "b"], "head_turn": [30, 0], "true_yaw": [-10, 0, 10], "true_pitch": [-10, 0, 10]}
    frames = pd.MultiIndex.from_product(looks.values(), names=looks).to_frame(index=False)
    own = frames.subject.map({"a": 5, "b": -5})
    frames = frames.assign(error=1, eye_contact=(frames.true_yaw == 0) & (frames.true_pitch == 0))
    pulled = frames.assign(yaw_error=own, pitch_error=own - 0.4 * frames.true_pitch)
    assert gains(pulled) == pytest.approx({"yaw_gain": 1, "pitch_gain": 0.6})

    misled_by_a_turned_head = frames.assign(yaw_error=1e-9, pitch_error=own * (1 + frames.head_turn / 30))
    figures = after_one_look(misled_by_a_turned_head)
    assert figures["after_one_look_degrees"] == pytest.approx((8 * 2 + 9 * 7) / 17)
    assert figures["pitch_carried"] == pytest.approx((8 + 9 * 2) / 17)
    assert after_one_look(pulled.assign(eye_contact=False)) == {}

    called = eye_contact_by_angle(frames.assign(score=(frames.true_pitch <= 0) * (frames.true_yaw == 0)))
    assert {angle: row["called_eye_contact"] for angle, row in called.items()} == {
        "10° below": 1,
        "into the lens": 1,
        "10° aside": 0,
        "10° above": 0,
    }
