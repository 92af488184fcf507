"""The study's models, with their published layer names and shapes, on seeded weights."""

import json
import math

import numpy as np
import pytest
from staging import Stage, write_dataset

from pepper_app.cli.main import main
from pepper_app.geometry import angle_between, direction
from pepper_app.vision.engine import Network
from pepper_app.vision.finder import FaceFinder
from pepper_app.vision.imported import ImportedCrop
from pepper_tools.sim.sitter import sitter

torch = pytest.importorskip("torch")
functional = torch.nn.functional
pytestmark = pytest.mark.slow

RESNET_18, RESNET_50 = ((2, 2, 2, 2), False), ((3, 4, 6, 3), True)


def backbone(depths, bottleneck):
    """torchvision's names and shapes, written out apart from the product's own classes."""
    torch.manual_seed(0)
    state, inputs = {}, 64

    def add(conv, norm, before, after, size):
        state[f"{conv}.weight"] = torch.randn(after, before, size, size) / (size * before**0.5)
        for name, middle in (("weight", 1), ("bias", 0), ("running_mean", 0), ("running_var", 1)):
            state[f"{norm}.{name}"] = middle + 0.1 * torch.randn(after)

    add("conv1", "bn1", 3, 64, 7)
    for stage, depth in enumerate(depths):
        width = 64 * 2**stage
        for block in (f"layer{stage + 1}.{index}" for index in range(depth)):
            sizes = [(inputs, width, 1), (width, width, 3), (width, 4 * width, 1)]
            sizes = sizes if bottleneck else [(inputs, width, 3), (width, width, 3)]
            for number, shape in enumerate(sizes, 1):
                add(f"{block}.conv{number}", f"{block}.bn{number}", *shape)
            if inputs != sizes[-1][1]:
                add(f"{block}.downsample.0", f"{block}.downsample.1", inputs, sizes[-1][1], 1)
            inputs = sizes[-1][1]
    return state


def linear(name, inputs, outputs, scale=1.0):
    return {f"{name}.weight": scale * torch.randn(outputs, inputs) / inputs, f"{name}.bias": torch.zeros(outputs)}


def published_features(state, crops):
    def normed(x, conv, norm, stride):
        x = functional.conv2d(x, kernel := state[f"{conv}.weight"], None, stride, kernel.shape[-1] // 2)
        return functional.batch_norm(
            x, *(state[f"{norm}.{n}"] for n in ("running_mean", "running_var", "weight", "bias"))
        )

    x = (crops - torch.tensor([0.485, 0.456, 0.406])[:, None, None]) / torch.tensor([0.229, 0.224, 0.225])[
        :, None, None
    ]
    x = functional.max_pool2d(normed(x, "conv1", "bn1", 2).relu(), 3, 2, 1)
    for block in [name.removesuffix(".conv1.weight") for name in state if name.endswith(".conv1.weight")]:
        stride, deep = 2 if block.endswith(".0") and block != "layer1.0" else 1, f"{block}.conv3.weight" in state
        y = normed(x, f"{block}.conv1", f"{block}.bn1", 1 if deep else stride).relu()
        y = normed(y, f"{block}.conv2", f"{block}.bn2", stride if deep else 1)
        y = normed(y.relu(), f"{block}.conv3", f"{block}.bn3", 1) if deep else y
        if f"{block}.downsample.0.weight" in state:
            x = normed(x, f"{block}.downsample.0", f"{block}.downsample.1", stride)
        x = (x + y).relu()
    return x.mean((2, 3))


def l2cs(path, crops):
    state = backbone(*RESNET_50) | linear("fc_finetune", 2051, 3)
    state |= linear("fc_yaw_gaze", 2048, 90, 30) | linear("fc_pitch_gaze", 2048, 90, 30)
    torch.save(state, path := path / "L2CSNet_gaze360.pkl")
    features = published_features(state, functional.interpolate(crops, 448, mode="bilinear"))
    bins = [
        (features @ state[f"fc_{angle}_gaze.weight"].T).softmax(1) @ torch.arange(90.0) for angle in ("yaw", "pitch")
    ]
    return path, np.radians(4 * torch.stack(bins, 1).numpy() - 180)


def eth_xgaze(path, crops):
    state, head = backbone(*RESNET_50) | linear("fc", 2048, 1000), linear("gaze_fc.0", 2048, 2)
    saved = {f"gaze_network.{name}": weights for name, weights in state.items()} | head
    torch.save({"epoch": 25, "model_state": saved, "optim_state": {}}, path := path / "epoch_24_ckpt.pth.tar")
    return path, (published_features(state, crops) @ head["gaze_fc.0.weight"].T).numpy()[:, ::-1]


def ptgaze(path, crops):
    from safetensors.torch import save_file

    save_file(state := backbone(*RESNET_18) | linear("fc", 512, 2), path := path / "model.safetensors")
    return path, (published_features(state, crops) @ state["fc.weight"].T).numpy()[:, ::-1]


@pytest.mark.parametrize("published", [l2cs, eth_xgaze, ptgaze])
def test_onnx_gives_what_the_published_network_would(cli, tmp_path, published):
    crops = functional.interpolate(torch.rand(2, 3, 9, 9), 224, mode="bilinear")
    checkpoint, yaw_and_pitch = published(tmp_path, crops)
    finished = cli("import-model", checkpoint, "--out", "theirs")
    assert "Research only" in finished.stdout
    assert "Check that this is a trained model" in finished.stderr
    assert abs(yaw_and_pitch[:, 0] - yaw_and_pitch[:, 1]).min() > 0.002, "so an exchange would show"
    (answers,) = Network(tmp_path / "theirs" / "imported.float.onnx")(crops.numpy())
    assert answers == pytest.approx(yaw_and_pitch, abs=2e-4)


@pytest.fixture
def stubborn(cli, tmp_path):
    """A model that always answers 0.2 up and 0.4 to the picture's left."""
    state = backbone(*RESNET_18) | linear("fc", 512, 2, 0) | {"fc.bias": torch.tensor([0.2, 0.4])}
    torch.save({"model": state}, tmp_path / "stubborn.pth")
    cli("import-model", "stubborn.pth", "--out", "stubborn")
    return tmp_path / "stubborn"


def test_its_answer_is_about_the_ray_to_the_face_in_pictures_and_videos(cli, tmp_path, stubborn):
    stage = Stage((1.1, 0.35))
    (face,) = FaceFinder(stubborn).find(stage.picture())
    assert angle_between(face.gaze, -face.eyes_m) == pytest.approx(math.acos(math.cos(0.2) * math.cos(0.4)), abs=0.04)
    assert angle_between(face.gaze, direction(0.4, 0.2)) > 0.2
    assert face.eye_contact < 0.05

    finished = cli("analyze", stage.film(tmp_path / "film.mp4", 4), "--models", stubborn, "--json")
    assert "CC BY-NC-SA" in finished.stderr
    gazes = [json.loads(line)["faces"][0]["gaze"] for line in finished.stdout.splitlines()]
    assert angle_between(np.array(gazes), face.gaze).max() < 0.06


@pytest.mark.parametrize(("kind", "eyes_px"), [("l2cs", (112, 80)), ("eth-xgaze", (112, 88))])
def test_each_has_its_own_crop(finder, kind, eyes_px):
    picture = Stage((1.0, 0.2)).picture()
    (reading,) = finder.readings(picture)
    picture.image[:] = picture.image // 2
    x, y = picture.camera.project(reading.centred.eyes).round().astype(int)
    picture.image[y, x] = 255
    crop, _ = ImportedCrop(kind)(picture, reading)
    assert np.unravel_index(crop.sum(2).argmax(), (224, 224))[::-1] == pytest.approx(eyes_px, abs=14)


def test_the_rendered_people_in_the_mix_look_where_their_labels_say(finder):
    for seed in range(4):
        picture, gaze = sitter(np.random.default_rng(seed))
        (face,) = finder.find(picture)
        assert angle_between(face.gaze, gaze) < 0.3


def test_an_imported_model_is_fine_tuned_but_exported_only_if_it_reads_gaze(cli, tmp_path, table, monkeypatch, capsys):
    from pepper_tools.finetune import learning

    torch.save(start := backbone(*RESNET_18) | linear("fc", 512, 2), tmp_path / "start.pth")
    cli("import-model", "start.pth", "--out", "start")
    dataset = write_dataset(tmp_path / "set", table, people=2)

    def finetune(recipe):
        options = f"--models start --out {recipe} --recipe {recipe} --steps 2 --renders 16 --even-if-worse"
        return main(["finetune", str(dataset), *options.split()])

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(learning, "CALIBRATION_BATCHES", 1)
    assert finetune("T1") == 2
    assert "Nothing was exported, because its" in capsys.readouterr().err

    monkeypatch.setattr(learning, "sign_mistake", lambda *_: None)  # seeded weights read no gaze
    layers = ("conv1.weight", "layer1.0.conv1.weight", "layer4.0.conv1.weight", "fc.weight")
    for recipe, frozen in (("T1", 3), ("T2", 1), ("default", 2)):
        assert finetune(recipe) == 0
        tuned = torch.load(tmp_path / recipe / "imported.pt", weights_only=True)
        assert [torch.equal(start[name], tuned[name]) for name in layers] == [index < frozen for index in range(4)]
        assert FaceFinder(tmp_path / recipe).model.imported.path.name == "imported.int8.onnx"


def test_a_checkpoint_that_holds_code_is_not_run(refusal, tmp_path):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "sprung"), "w")

    torch.save({"model": Trap()}, tmp_path / "trap.pkl")
    assert "holds more than weights" in refusal("import-model", "trap.pkl", "--out", "theirs")
    assert not (tmp_path / "sprung").exists()
    torch.save(backbone(*RESNET_18) | linear("fc", 512, 1000), tmp_path / "imagenet.pth")
    assert "neither L2CS-Net nor ETH-XGaze" in refusal("import-model", "imagenet.pth", "--out", "theirs")
