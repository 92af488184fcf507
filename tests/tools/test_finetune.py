"""Fine-tuning and exporting our own model. They need the train extra."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from staging import write_dataset

from pepper_app.errors import UserError
from pepper_app.vision.manifest import SHIPPED

pytestmark = pytest.mark.slow
torch = pytest.importorskip("torch")

QUICK = ("--renders", 200, "--json")


@pytest.fixture(scope="module")
def dataset(tmp_path_factory, table):
    return write_dataset(tmp_path_factory.mktemp("set"), table, people=6, looks=7)


def relabelled(dataset, folder, change):
    """The same pictures, with each target changed."""
    folder.mkdir()
    header, *rows = (line.split(",") for line in (dataset / "labels.csv").read_text().splitlines())
    rows = [[str(dataset / row[0]), *row[1:7], *map(str, change(row[2], np.array(row[7:], float)))] for row in rows]
    (folder / "labels.csv").write_text("\n".join(map(",".join, [header, *rows])))
    (folder / "cameras.yaml").write_text((dataset / "cameras.yaml").read_text())
    return folder


def weights(folder):
    return torch.load(folder / "gaze.pt", weights_only=True)


def test_it_learns_what_these_people_do_and_the_result_is_ready_to_use(cli, dataset, tmp_path):
    lower = relabelled(dataset, tmp_path / "lower", lambda _, target: target * [1, 1.7, 1])
    report = json.loads(cli("finetune", lower, "--out", "mine", "--steps", 50, *QUICK).stdout)
    assert report["tested_on"] == [f"p{number}" for number in range(6)]
    assert report["after"]["mean_error_degrees"] < report["before"]["mean_error_degrees"] - 1
    assert (tmp_path / "mine" / "loss.svg").read_text().startswith("<svg")
    assert "terms of lower apply" in json.loads((tmp_path / "mine" / "manifest.json").read_text())["licence"]
    assert "target_reached" in cli("demo", "--headless", "--seconds", 12, "--models", "mine").stdout
    exported = json.loads(cli("evaluate", lower, "--models", "mine", "--json").stdout)["models"]["mine"]["cameras"]
    assert exported["top"]["mean_error_degrees"] < report["after"]["mean_error_degrees"], "it learned from everyone"
    assert len(list((tmp_path / "mine" / "work").glob("*.pt"))) == 4, "and no fifth network was trained"


def test_a_worse_model_is_kept_back_and_asking_for_it_resumes(cli, dataset, tmp_path):
    def mislead(subject, target):
        return target if subject in ("p0", "p4") else target * [1, 0.1, 1]

    command = ("finetune", relabelled(dataset, tmp_path / "wrong", mislead), "--out", "mine", "--steps", 60, *QUICK)
    command += ("--fold", 1)
    assert "worse on people" in cli(*command, status=2).stderr.splitlines()[-1]
    assert not (tmp_path / "mine" / "manifest.json").exists()
    (checkpoint,) = (tmp_path / "mine" / "work").glob("*.pt")
    written = checkpoint.stat().st_mtime_ns
    cli(*command, "--even-if-worse")
    assert checkpoint.stat().st_mtime_ns == written
    assert (tmp_path / "mine" / "manifest.json").exists()


@pytest.mark.parametrize(("recipe", "stages_train"), [("T1", False), ("T2", True)])
def test_the_studys_recipes_train_their_own_layers(cli, dataset, tmp_path, recipe, stages_train):
    cli("finetune", dataset, "--out", "mine", "--recipe", recipe, "--steps", 4, "--fold", 1, "--even-if-worse", *QUICK)
    before, after = weights(SHIPPED), weights(tmp_path / "mine")
    changed = [
        not torch.equal(before[name], after[name]) for name in ("eyes.0.0.weight", "eyes.3.0.weight", "answer.weight")
    ]
    assert changed == [False, stages_train, True]


def test_people_are_split_and_t3_keeps_to_the_robots_camera(dataset):
    from dataclasses import replace

    from pepper_app.geometry import Intrinsics
    from pepper_tools.dataset import Camera, load_dataset, people
    from pepper_tools.finetune.run import robots_camera, splits

    samples = load_dataset(dataset)
    both = [replace(sample, camera=Camera("4k", Intrinsics(3000, 3000, 1920, 1080))) for sample in samples] + samples
    camera = robots_camera(both, None)
    folds = [splits(both, camera, one_camera=fold == 1)[fold] for fold in range(1, 5)]
    assert camera.name == "top"
    assert sorted(name for split in folds for name in people(split.test)) == people(samples)
    assert not any(set(people(split.training)) & set(people(split.test)) for split in folds)
    assert [len({sample.camera for sample in split.training}) for split in folds] == [1, 2, 2, 2]
    assert list(splits(samples[:21], camera, False)) == [1, 2, 3]
    with pytest.raises(UserError, match="has 1 participant,"):
        splits(samples[:7], camera, False)


def test_under_torchrun_two_processes_write_one_model(dataset, tmp_path):
    launch = ["torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1", "--master-port=29617", "-m"]
    command = ["pepper_app", "finetune", dataset, "--out", "mine", "--steps", 8, "--even-if-worse", *QUICK]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
    printed = subprocess.check_output(
        [sys.executable, "-m", *launch, *map(str, command)], cwd=tmp_path, env=environment
    )
    assert json.loads(printed)["models"] == ["mine"]
    assert not torch.equal(weights(SHIPPED)["answer.weight"], weights(tmp_path / "mine")["answer.weight"])


def test_export_calibrates_on_real_crops(cli, dataset, refusal):
    report = json.loads(cli("export", "--dataset", dataset, "--out", "mine", "--json").stdout)
    assert report["real_crops"] == 42
    assert report["int8_drift_degrees"] < 0.5
    assert "would be lost" in refusal("export", "--models", "mine", "--out", "mine")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda state: state["answer.weight"][:2].copy_(state["answer.weight"][[1, 0]]), "fails the mirror test"),
        (lambda state: state["answer.weight"][0].neg_(), "a sign is wrong"),
        (lambda state: state["answer.weight"][:2].mul_(30), "from the float one"),
        (lambda state: state.pop("answer.bias"), "has no answer.bias"),
    ],
    ids=["exchanged", "negated", "drifting", "incomplete"],
)
def test_export_refuses_bad_weights_and_writes_nothing(refusal, tmp_path, spoil, message):
    spoil(state := weights(SHIPPED))
    torch.save(state, tmp_path / "spoiled.pt")
    assert message in refusal("export", "--weights", "spoiled.pt", "--out", "mine")
    assert not list(tmp_path.glob("mine/*"))


def test_a_graph_that_the_robots_engine_lacks_a_layer_for_is_refused(tmp_path):
    from pepper_tools.train.export import check_for_the_robot, write_onnx

    class Sorting(torch.nn.Module):
        def forward(self, crops):
            return (crops > crops.mean()).float().argmax(3)

    write_onnx(Sorting(), {"crops": np.ones((2, 1, 8, 8), np.float32)}, ["answers"], tmp_path / "odd.onnx")
    with pytest.raises(UserError, match="ncnn, cannot load"):
        check_for_the_robot(tmp_path / "odd.onnx")
