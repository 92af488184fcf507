import json

import cv2
import numpy as np
import pytest
from staging import JOINTS, Stage

from pepper_app.errors import UserError
from pepper_tools.evaluate.dataset import load_dataset
from pepper_tools.evaluate.measures import eye_contact_measures, plane_miss

HEADER = "image,camera,subject,face_x,face_y,face_z,target_x,target_y,target_z\n"


@pytest.fixture
def dataset(tmp_path, table):
    stage, rows = Stage(table.visitor), []
    for index, target in enumerate(table.positions):
        image = stage.look_at(target).picture().image
        cv2.imwrite(str(tmp_path / f"{index}.png"), image if index else image * 0)
        numbers = [*stage.camera_from_head().translation, *JOINTS.robot_from_camera.inverse()(target)]
        rows.append(",".join([f"{index}.png", "top", "p1", *(f"{number:.4f}" for number in numbers)]))
    (tmp_path / "labels.csv").write_text(HEADER + "\n".join(rows))
    (tmp_path / "cameras.yaml").write_text("top: {width: 640, height: 480, fx: 598, fy: 598, cx: 319.5, cy: 239.5}")
    return tmp_path


def test_a_dataset_is_scored_and_frames_with_no_face_are_counted(cli, dataset):
    scores = json.loads(cli("evaluate", dataset, "--json").stdout)["top"]
    assert (scores["frames"], scores["with_a_face"]) == (6, 5 / 6)
    assert 0 < scores["mean_error_degrees"] < 8
    assert 0 < scores["median_miss_cm"] < 20


def test_labels_saved_by_a_spreadsheet_read_the_same(dataset):
    clean, labels = load_dataset(dataset), dataset / "labels.csv"
    european = labels.read_text().replace(",", ";").replace(".", ",").replace(",png", ".png").replace("image", "Image")
    labels.write_text(f"Our study;;\r\n\r\n{european}\r\n;;;\r\n", "utf-8-sig")
    assert repr(load_dataset(dataset)) == repr(clean)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("9.png,top,p1,0,0,1,0,0.4,0.5", "line 2: there is no picture"),
        ("1.png,top,p1,0,0,1200,0,400,500", "line 2: face_z is '1200'. Give a number of metres"),
        ("1.png,side,p1,0,0,1,0,0.4,0.5", "'side' is not in cameras.yaml"),
        ("", "no rows"),
    ],
)
def test_a_wrong_label_is_named(dataset, row, message):
    (dataset / "labels.csv").write_text(HEADER + row)
    with pytest.raises(UserError, match=message):
        load_dataset(dataset)


def test_eye_contact_measures():
    scores = eye_contact_measures(np.array([0.9, 0.4, 0.4, 0.6, 0.1]), np.array([1, 1, 0, 0, 0], bool), 0.5)
    assert scores == {"auc": 0.75, "precision": 0.5, "recall": 0.5, "f1": 0.5}


def test_the_miss_is_measured_in_the_targets_plane():
    targets = np.array([[0, 1, 0], [1, 1, 0], [0, 1, 1.0]])
    assert plane_miss(np.zeros(3), np.array([0.6, 0.8, 0]), targets[0], targets) == pytest.approx(0.75)
    assert plane_miss(np.zeros(3), np.array([0.6, -0.8, 0]), targets[0], targets) == np.inf
