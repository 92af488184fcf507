"""Floors under the figures in docs/figures.md. They need photographs that are not ours to ship."""

import json
from itertools import groupby

import cv2
import numpy as np
import pytest

from pepper_app.analysis import Analyzer
from pepper_app.geometry import angle_between
from pepper_tools.bench.clips import Clip
from pepper_tools.bench.main import tracking
from pepper_tools.dataset import load_dataset


def cameras(cli, dataset):
    return json.loads(cli("evaluate", dataset, "--json").stdout)["models"]["shipped"]["cameras"]


def test_gaze_at_a_table(cli, real_people):
    scores = cameras(cli, real_people / "table-gaze")
    assert min(camera["with_a_face"] for camera in scores.values()) >= 0.99
    assert 0.8 <= scores["realsense"]["in_90_region"] <= 0.95
    error = scores["realsense"]["mean_error_degrees"]
    assert error < 9.5, "worse than the shipped model"
    if error > 6:
        pytest.xfail(f"the target is 6°, and the model has {error:.2f}°")


@pytest.mark.parametrize(("way", "axis", "sign"), [("left", 0, 1), ("right", 0, -1), ("down", 1, 1)])
def test_directions(real_people, way, axis, sign):
    centre, turned = Analyzer().files(
        real_people / "directions" / f"rtgene_gaze_{name}.jpg" for name in ("center", way)
    )
    assert sign * turned.faces[0].gaze[axis] > max(sign * centre.faces[0].gaze[axis], 0) + 0.05


def test_tracks_do_not_wander_off_small_faces_in_profile(real_people):
    clip, analyzer = Clip.of_video(real_people / "videos" / "pexels_video03.mp4"), Analyzer()
    alone = [analyzer.picture(image).faces if frame % 5 == 0 else [] for frame, image in enumerate(clip.images)]
    tracked = [result.faces for result in analyzer.video(clip.images, clip.fps)]
    assert tracking(clip, tracked, alone)["tracking_moves_degrees"] < 12


@pytest.mark.slow
def test_tracking_costs_little(real_people):
    """Each recording becomes a video, with every picture held for half a second."""
    samples, costs = [s for s in load_dataset(real_people / "table-gaze") if s.camera.name == "realsense"], []
    analyzer = Analyzer(intrinsics=samples[0].camera.intrinsics)
    for _, recording in groupby(samples, lambda sample: sample.image.parent):
        held = [(sample, sample.picture().image) for sample in recording]
        tracked = analyzer.video((image for _, image in held for _ in range(5)), 10)
        for sample, image in held:
            alone = angle_between(analyzer.picture(image).faces[0].gaze, sample.gaze)
            faces = [face for _ in range(5) for face in next(tracked).faces[:1]]
            costs += [angle_between(face.gaze, sample.gaze) - alone for face in faces]
    print(f"\nTracking costs {np.degrees(np.mean(costs)):.2f}° over {len(costs)} frames")
    assert np.degrees(np.mean(costs)) < 0.3


@pytest.mark.slow
def test_gazefollows_samples(cli, real_people, tmp_path):
    """They come with no head box, so each gets a square about its eyes, a third as wide as the body."""
    rows, folder = [], real_people / "gazefollow-samples"
    for name, label in json.loads((folder / "labels.json").read_text()).items():
        size = cv2.imread(str(path := folder / "images" / name)).shape[1::-1]
        middle, half = np.multiply(label["eye"], size), label["body_xywh"][2] * size[0] / 6
        box = [*middle - half, *middle + half]
        rows += [[path, 0, *label["body_xywh"], *label["eye"], *target, *box] for target in label["targets"]]
    (tmp_path / "test_annotations_release.txt").write_text("\n".join(",".join(map(str, row)) for row in rows))
    print(cli("evaluate-scene", tmp_path).stdout)
    assert json.loads(cli("evaluate-scene", tmp_path, "--json").stdout)["shipped"]["heatmap_auc"] > 0.7
