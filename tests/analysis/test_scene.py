"""Where a look ends: by its ray, and by the scene. The second fetches DINOv2, once."""

import json
from dataclasses import replace

import cv2
import in_process
import numpy as np
import pytest
from conftest import eventually
from hypothesis import given
from hypothesis.strategies import floats, tuples
from staging import JOINTS, Stage, write_dataset

from pepper_app.analysis import Analyzer
from pepper_app.analysis.scene import dinov2
from pepper_app.analysis.scene.boxes import read_boxes
from pepper_app.analysis.scene.prompts import prompt
from pepper_app.analysis.scene.reader import SceneReader
from pepper_app.errors import UserError
from pepper_app.geometry import Intrinsics, direction, unit
from pepper_app.vision.look_end import Cone
from pepper_tools.demo.heatmaps import Heatmaps
from pepper_tools.scene.annotations import read_gazefollow, read_video_attention_target

cli = in_process.cli

SIGMA = np.radians([5, 6])


def cone(eyes, gaze):
    return Cone(np.array(eyes), unit(np.array(gaze)), SIGMA, Intrinsics.pepper(), (640, 480))


@pytest.fixture
def encoded(monkeypatch):
    """Counts the encoder's runs."""
    runs, encode = [], dinov2.Encoder.__call__
    monkeypatch.setattr(dinov2.Encoder, "__call__", lambda self, image: runs.append(1) or encode(self, image))
    return runs


def test_by_its_ray_a_look_down_ends_below_the_face_and_one_past_the_camera_leaves_the_frame():
    inside, point = cone([0, -0.5, 2], [0.3, 1, -0.3]).likeliest()
    assert inside > 0.9
    assert point == pytest.approx([380, 290], abs=25)
    assert cone([0, 0, 1], [0.6, -0.2, -0.8]).likeliest()[0] < 0.1


@given(tuples(floats(-1, 1), floats(-1, 1), floats(0.3, 5)), floats(-3, 3), floats(-1.5, 1.5))
def test_any_ray_gives_a_probability_and_a_pixel_and_a_mirror_mirrors_them(eyes, yaw, pitch):
    inside, point = cone(eyes, direction(yaw, pitch)).likeliest()
    mirrored = cone(np.multiply(eyes, [-1, 1, 1]), direction(-yaw, pitch)).likeliest()
    assert 0 <= inside <= 1
    assert (point >= 0).all() and (point < (640, 480)).all()
    assert mirrored[0] == pytest.approx(inside, abs=0.01)


def test_a_prompt_holds_the_box_and_puts_further_ends_in_later_layers():
    maps = prompt(np.array([0.25, 0.1, 0.125, 0.05]), cone([-0.6, -0.6, 3], [1, 0.6, 0]))
    assert maps[0].sum() == pytest.approx(8 * 3.2)
    columns = [layer.sum(0) @ np.arange(64) / layer.sum() for layer in maps[3:7]]
    assert columns == sorted(columns)
    assert not prompt(np.zeros(4), None)[1:].any()


def test_a_picture_is_encoded_once_and_never_if_everyone_makes_eye_contact(encoded):
    analyzer, stage = Analyzer(scene=True), Stage((1.0, 0.25), (1.1, -0.2), seed=1)
    faces = analyzer.picture(stage.picture().image).as_json()["faces"]
    assert [(face["looking"], face["point"]) for face in faces] == [("robot", None)] * 2
    assert encoded == []

    boxes = [[20 + 60 * index, 400, 40, 50] for index in range(3)]
    faces = analyzer.picture(stage.look_at([0.5, 0, 0.7]).picture().image, heads=boxes).as_json()["faces"]
    assert [face["gaze"] is None for face in faces] == [False] * 2 + [True] * 3
    assert all(0 <= face["point"][0] < 640 and 0 <= face["point"][1] < 480 for face in faces)
    assert encoded == [1]


@pytest.mark.parametrize("side", [-1, 1])
def test_the_point_is_on_the_side_that_is_looked_at(side):
    target = np.array([1.5, 0.45 * side, 1.1])
    stage = Stage((2.0, 0)).look_at(target)
    (face,) = Analyzer(scene=True).picture(stage.picture().image).as_json()["faces"]
    expected = Intrinsics.pepper().project(JOINTS.robot_from_camera.inverse()(target))
    assert np.linalg.norm((face["point"] - expected) / (640, 480)) < 0.25


def test_the_command_takes_head_boxes_and_draws_heatmaps(cli, tmp_path):
    stage = Stage((2.6, 1.1)).look_at([2.3, -0.7, 1.5], 0.8)
    cv2.imwrite(str(tmp_path / "room.png"), image := stage.picture().image)
    stage.film(tmp_path / "room.mp4", 3)
    (tmp_path / "heads.csv").write_text(
        "Image;X;Y;Width;Height;Frame\nroom.png;500;100;60,5;70;\nROOM.mp4;9;9;50;50;1\n"
    )
    printed = cli("analyze", "room.png", "room.mp4", "--heads", "heads.csv", "--out", "out", "--json").stdout
    lines = [json.loads(line) for line in printed.splitlines()]
    assert [len(line["faces"]) for line in lines] == [2, 1, 2, 1]
    x, y = map(int, lines[0]["faces"][0]["point"])
    redder = cv2.imread(str(tmp_path / "out" / "room.jpg")).astype(int) - image
    assert np.median(redder[max(y - 20, 0) : y + 20, x - 20 : x + 20] @ [-1, 0, 1]) > 40


@pytest.mark.parametrize(
    ("row", "message"),
    [("b.jpg,1,1,9,9", "no picture is named"), ("a.jpg,1,1,9,9", "several"), ("x/a.jpg,0.1,0.1,0.2,0.2", "in pixels")],
)
def test_a_wrong_head_box_is_named(tmp_path, row, message):
    files = [tmp_path / folder / "a.jpg" for folder in "xy"]
    for file in files:
        file.parent.mkdir()
        file.touch()
    (tmp_path / "heads.csv").write_text(f"image,x,y,width,height\n{row}")
    with pytest.raises(UserError, match=f"line 2: .*{message}"):
        read_boxes(tmp_path / "heads.csv", files)


def test_other_weights_are_not_taken_for_dinov2(tmp_path, monkeypatch):
    (path := tmp_path / "model.safetensors").write_text("other weights")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("PEPPER_DINOV2", str(path))
    with pytest.raises(UserError, match=r"is not the model\.safetensors"):
        dinov2.Encoder(56)


@pytest.fixture
def gazefollow(tmp_path):
    (folder := tmp_path / "gazefollow").mkdir()
    cv2.imwrite(str(folder / "a.jpg"), Stage((2.0, 0)).look_at([1.5, 0.3, 1.0]).picture().image)
    rows = [("0.5,0.4", "0.3,0.8", 1), ("0.1,0.1", "-1,-1", 0), ("0.9,0.9", "0.2,0.2", -1)]
    train = "".join(f"a.jpg,1,0,0,1,1,{eye},{gaze},280,140,360,230,{inside},coco,a\n" for eye, gaze, inside in rows)
    test = "".join(f"a.jpg,1,0,0,1,1,0.5,0.4,{gaze},360,230,280,140,coco,a\n" for gaze in ("0.3,0.8", "0.5,0.6"))
    (folder / "train_annotations_release.txt").write_text(train)
    (folder / "test_annotations_release.txt").write_text(test)
    return folder


@pytest.fixture
def video_attention_target(tmp_path, gazefollow):
    folder = tmp_path / "vat"
    for part in ("annotations/train/show/clip", "images/show/clip"):
        (folder / part).mkdir(parents=True)
    (folder / "images/show/clip/1.jpg").write_bytes((gazefollow / "a.jpg").read_bytes())
    (folder / "annotations/train/show/clip/s00.txt").write_text("1.jpg,280,140,360,230,160,360\n")
    (folder / "annotations/train/show/clip/s01.txt").write_text("1.jpg,10,10,60,70,-1,-1\n")
    return folder


def test_both_benchmarks_are_read(gazefollow, video_attention_target):
    def targets(pictures):
        (annotated,) = pictures
        assert annotated.heads[0].box.tolist() == [280, 140, 80, 90]
        return [some.tolist() for some in annotated.load()[1]]

    assert targets(read_gazefollow(gazefollow, "train")) == [[[0.3, 0.8]], []]
    assert targets(read_gazefollow(gazefollow, "test")) == [[[0.3, 0.8], [0.5, 0.6]]]
    assert targets(read_video_attention_target(video_attention_target, "train")) == [[[0.25, 0.75]], []]
    (gazefollow / "test_annotations_release.txt").write_text("\na.jpg,1,2")
    with pytest.raises(UserError, match="line 2 is not"):
        read_gazefollow(gazefollow, "test")


def test_the_papers_measures_are_given_beside_the_baselines(cli, gazefollow, tmp_path, table):
    rows = json.loads(cli("evaluate-scene", gazefollow, "--json").stdout)
    assert list(rows)[-3:] == ["the gaze ray alone", "head pose alone", "the average place"]
    assert (rows["the average place"]["mean_l2"], rows["the average place"]["min_l2"]) == pytest.approx((0, 0.02**0.5))
    assert rows["shipped"]["heatmap_auc"] > 0.7

    near, aside = (replace(table.objects[0], position=place) for place in ((2.3, -0.7, 1.5), (1.2, 1.4, 0.6)))
    dataset = write_dataset(tmp_path / "set", replace(table, visitor=(2.6, 1.1), objects=(near, aside)))
    row = json.loads(cli("evaluate-scene", dataset, "--json").stdout)["shipped"]
    assert (row["heads"], row["in_frame"], row["in_out_auc"], row["eye_contact_auc"]) == (3, 1, 1, 1)


@pytest.mark.slow
def test_the_encoder_gives_what_transformers_does():
    transformers, torch = pytest.importorskip("transformers"), pytest.importorskip("torch")
    image = cv2.resize(Stage((1.1, 0)).picture().image, (280, 280))
    pixels = torch.from_numpy((image[..., ::-1] - dinov2.MEAN) / dinov2.DEVIATION).permute(2, 0, 1)[None]
    with torch.no_grad():
        tokens = transformers.Dinov2Model.from_pretrained(dinov2.REPOSITORY)(pixels).last_hidden_state[0, 1:]
    assert pytest.approx(tokens.numpy(), abs=0.01) == dinov2.Encoder(280)(image).reshape(384, -1).T


@pytest.mark.slow
def test_a_decoder_is_trained_on_rooms_or_on_the_benchmarks_in_turn(cli, gazefollow, video_attention_target):
    pytest.importorskip("torch")
    small = ("--pixels", 112, "--width", 16)
    cli("train-scene", "--rooms", 6, "--epochs", 4, "--without", "cone", "--out", "published", *small)
    cli("train-scene", gazefollow, video_attention_target, "--epochs", 3000, "--out", "learned", *small)
    rows = json.loads(
        cli("evaluate-scene", gazefollow, "--models", "learned", "--compare", "published", "--json").stdout
    )
    assert rows["learned"]["min_l2"] < 0.06 < rows["published"]["min_l2"]


def test_the_demo_shows_the_last_heatmap_while_the_next_is_worked_out(finder):
    heatmaps, picture = Heatmaps(SceneReader()), Stage((2.0, 0)).look_at([1.5, 0.4, 1.1]).picture()
    faces = finder.find(picture)
    assert heatmaps(faces, picture)[0][1].heatmap is None
    eventually(lambda: heatmaps(faces, picture)[0][1].heatmap is not None)
    assert heatmaps([replace(faces[0], eye_contact=0.9)], picture)[0][1].looking == "robot"
