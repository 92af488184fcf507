import json

import numpy as np
import pytest

from pepper_app.vision import outputs
from pepper_app.vision.engine import Network
from pepper_app.vision.manifest import SHIPPED, checksum
from pepper_tools.sim.visitor import HEADS
from pepper_tools.train.examples import example
from pepper_tools.train.renders import render_shard


@pytest.fixture(scope="module")
def shard(tmp_path_factory):
    path = tmp_path_factory.mktemp("renders") / "shard.npy"
    render_shard(HEADS, (1,), path, 96)
    return np.load(path)


def test_renders_follow_from_their_seed(shard, tmp_path):
    for seed in (1, 2):
        render_shard(HEADS, (seed,), tmp_path / f"{seed}.npy", 3)
    assert np.array_equal(np.load(tmp_path / "1.npy")["image"], shard["image"][:3])
    assert not np.array_equal(np.load(tmp_path / "2.npy")["image"], shard["image"][:3])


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
        assert np.corrcoef(quantised[faces, column], truth[faces, column])[0, 1] > 0.85, name


@pytest.mark.slow
def test_an_interrupted_training_ends_as_an_unbroken_one(shard, tmp_path, monkeypatch):
    torch = pytest.importorskip("torch")
    from pepper_tools.train import fit, loop

    np.save(renders := tmp_path / "renders.npy", shard)
    unbroken = fit.fit([renders], 4, 0, tmp_path / "unbroken.pt").state_dict()
    loss, allowed = fit.loss, iter(range(3))
    monkeypatch.setattr(loop, "CHECKPOINT_STEPS", 2)
    with monkeypatch.context() as interrupted:
        interrupted.setattr(fit, "loss", lambda *arguments: (next(allowed), loss(*arguments))[1])
        with pytest.raises(StopIteration):
            fit.fit([renders], 4, 0, tmp_path / "resumed.pt")
    resumed = fit.fit([renders], 4, 0, tmp_path / "resumed.pt").state_dict()
    assert all(torch.equal(unbroken[name], resumed[name]) for name in unbroken)


@pytest.mark.slow
def test_train_writes_models_that_load(cli):
    pytest.importorskip("torch")
    report = json.loads(cli("train", "--renders", 64, "--steps", 30, "--out", "mine", "--json").stdout)
    assert report["int8_drift_degrees"] < 1
    assert "idle" in cli("demo", "--headless", "--seconds", 1, "--models", "mine").stdout
