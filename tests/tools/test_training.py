import json

import cv2
import numpy as np
import pytest
from staging import write_dataset

from pepper_app.vision import outputs
from pepper_app.vision.engine import Network
from pepper_app.vision.manifest import SHIPPED, checksum
from pepper_tools.sim.visitor import HEADS
from pepper_tools.train.examples import example
from pepper_tools.train.renders import render_people


@pytest.fixture(scope="module")
def shard():
    return render_people(HEADS, (1,), 96)


def test_renders_follow_from_their_seed(shard):
    assert np.array_equal(render_people(HEADS, (1,), 3)["image"], shard["image"][:3])
    assert not np.array_equal(render_people(HEADS, (2,), 3)["image"], shard["image"][:3])


def test_the_shipped_files_match_their_manifest():
    sums = json.loads((SHIPPED / "manifest.json").read_text())["sha256"]
    assert {name: checksum(SHIPPED / name) for name in sums} == sums
    assert len(sums) == 3


def test_the_shipped_int8_model_agrees_with_the_labels_and_with_float(shard):
    rng = np.random.default_rng(0)
    crops, truth = map(np.array, zip(*(example(render, rng) for render in shard), strict=True))
    quantised, exact = (Network(SHIPPED / name)(crops[:, None])[0] for name in ("gaze.int8.onnx", "gaze.float.onnx"))
    faces = truth[:, outputs.FACE] > 0
    assert np.degrees(np.linalg.norm((quantised - exact)[faces, outputs.GAZE], axis=1)).mean() < 0.5
    for name in ("gaze_yaw", "gaze_pitch", "head_yaw", "head_pitch", "shift_right_px", "shift_down_px", "shift_roll"):
        column = list(outputs.OUTPUTS).index(name)
        known = ~np.isnan(truth[:, column])
        assert np.corrcoef(quantised[known, column], truth[known, column])[0, 1] > 0.85, name


@pytest.mark.slow
def test_an_interrupted_training_ends_as_an_unbroken_one(shard, tmp_path, monkeypatch):
    torch = pytest.importorskip("torch")
    from pepper_tools.train import fit, loop
    from pepper_tools.train.network import GazeNetwork

    np.save(renders := tmp_path / "renders.npy", shard)

    def trained(name):
        torch.manual_seed(0)
        fit.fit(network := GazeNetwork(), fit.Batches([[renders]], (0,)), 4, 1, tmp_path / name)
        return network.state_dict()

    unbroken = trained("unbroken.pt")
    loss, allowed = fit.loss, iter(range(3))
    monkeypatch.setattr(loop, "CHECKPOINT_STEPS", 2)
    with monkeypatch.context() as interrupted:
        interrupted.setattr(fit, "loss", lambda *arguments: (next(allowed), loss(*arguments))[1])
        with pytest.raises(StopIteration):
            trained("resumed.pt")
    resumed = trained("resumed.pt")
    assert all(torch.equal(unbroken[name], resumed[name]) for name in unbroken)


@pytest.mark.slow
@pytest.mark.parametrize("with_faces", [False, True])
def test_train_writes_models_that_load(cli, tmp_path, table, with_faces):
    pytest.importorskip("torch")
    size = ["--renders", 64, "--steps", 30]
    if with_faces:
        size = ["--renders", 700, "--steps", 900, "--faces", write_dataset(tmp_path / "photos", table, 3, 7)]
    report = json.loads(cli("train", *size, "--out", "mine", "--json").stdout)
    assert ("model-labelled" in (tmp_path / "mine" / "manifest.json").read_text()) == with_faces
    assert report["int8_drift_degrees"] < 1
    assert "idle" in cli("demo", "--headless", "--seconds", 1, "--models", "mine").stdout


@pytest.mark.slow
def test_photographs_without_a_face_are_refused(refusal, tmp_path):
    pytest.importorskip("torch")
    cv2.imwrite(str(tmp_path / "wall.png"), np.zeros((99, 99), np.uint8))
    assert "No face was found" in refusal("train", "--faces", tmp_path)
