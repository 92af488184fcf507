"""Floors under the figures in docs/figures.md. They need photographs that are not ours to ship."""

import json
from dataclasses import replace
from itertools import groupby, takewhile

import cv2
import numpy as np
import pytest

from pepper_app.analysis import Analyzer
from pepper_app.analysis.media import gather, read_picture
from pepper_app.geometry import Intrinsics, Transform, angle_between
from pepper_app.vision.face import Face
from pepper_app.vision.picture import Picture
from pepper_tools.bench.clips import Clip
from pepper_tools.bench.main import tracking
from pepper_tools.dataset import load_dataset
from pepper_tools.evaluate.measures import REGION_90, gaze_error
from pepper_tools.photographs.faces import CAMERA, VIEW, Framer, lid_heights
from pepper_tools.render import framing
from pepper_tools.render.gaze_range import turned
from pepper_tools.render.light import Lighting
from pepper_tools.render.person import Look, Person, Traits
from pepper_tools.render.portrait import Portrait
from pepper_tools.sim.visitor import simulator_heads


def cameras(cli, dataset):
    return json.loads(cli("evaluate", dataset, "--json").stdout)["models"]["shipped"]["cameras"]


def holds(name, figures, **limits):
    """Each limit is the lowest and the highest that a figure may be."""
    print(f"\n{name}:", ", ".join(f"{key} {figures[key]:.3f}" for key in limits))
    assert {key: figures[key] for key, (low, high) in limits.items() if not low <= figures[key] <= high} == {}


def test_gaze_at_a_table(cli, real_people):
    scores = cameras(cli, real_people / "table-gaze")
    for name, error, far_off, contact in (("realsense", 8.0, 0.005, 0.004), ("icubCamera", 8.8, 0.007, 0.022)):
        holds(
            name,
            scores[name],
            mean_error_degrees=(0, error),
            over_30_degrees=(0, far_off),
            with_a_face=(0.99, 1),
            in_90_region=(0.85, 0.95),
            called_eye_contact=(0, contact),
        )


def test_gaze_of_people_who_turn_their_heads(cli, real_people):
    (scores,) = cameras(cli, real_people / "pointing").values()
    holds("pointing", scores, mean_error_degrees=(0, 7.25), with_a_face=(0.99, 1), in_90_region=(0.85, 0.95))


def test_eye_contact_in_news_photographs(cli, real_people):
    (scores,) = cameras(cli, real_people / "eye-contact-ofdiw").values()
    holds("OFDIW", scores, auc=(0.91, 1), f1=(0.69, 1))


@pytest.fixture(scope="module")
def portraits(real_people):
    """The third that `train --portraits` leaves out. A portrait is taken through a long lens."""
    images = map(read_picture, gather([real_people / "portraits"])[::3])
    return [Picture(image, Intrinsics(700, 700, 112, 137)) for image in images]


def test_people_who_look_into_the_lens(portraits, finder):
    faces = [finder.find(picture)[0] for picture in portraits]
    errors = np.array([gaze_error(face.gaze, -face.eyes_m) for face in faces])
    figures = {
        "mean_error_degrees": np.degrees(np.linalg.norm(errors, axis=1)).mean(),
        "called_eye_contact": np.mean([face.makes_eye_contact for face in faces]),
        "in_90_region": np.mean(np.linalg.norm(errors / [face.gaze_sigma for face in faces], axis=1) < REGION_90),
    }
    holds("portraits", figures, mean_error_degrees=(0, 2.3), called_eye_contact=(0.91, 1), in_90_region=(0.85, 1))


def test_a_portrait_with_its_eyes_turned_aside_is_no_eye_contact(portraits, finder):
    """The inside of each eye slides 15° sideways under still lids. Training turns eyes in another way."""
    framer, called = Framer(), []
    for index, picture in enumerate(portraits):
        for image, _, eyes, _ in framer.faces(picture.image)[:1]:
            lids = framing.to_pixels(eyes * [[[1, 1]], [[-1, 1]]])[:, [*range(9), *range(15, 8, -1)]]
            sixteenths = list(np.ascontiguousarray(lids * 16, np.int32))
            inside = cv2.fillPoly(np.zeros_like(image), sixteenths, 255, cv2.LINE_AA, 4) / 255
            slid = np.roll(image, round(10.5 * np.sin(np.radians(15)) * framing.PX_PER_MM) * (-1) ** index, 1)
            reading = finder.reader.settle((image * (1 - inside) + slid * inside).astype(np.uint8), CAMERA, VIEW)
            called.append(Face.of(0, reading, CAMERA).makes_eye_contact)
    holds("portraits turned aside", {"called_eye_contact": np.mean(called)}, called_eye_contact=(0, 0.135))


def test_no_upside_down_portrait_is_read_as_upright(portraits, finder):
    inverted = [replace(picture, pixels=picture.image[::-1, ::-1].copy()) for picture in portraits[::2]]
    upright = np.mean([any(abs(face.roll) < 2.5 for face in finder.find(picture)) for picture in inverted])
    holds("portraits upside down", {"read_as_upright": upright}, read_as_upright=(0, 0.01))


def test_the_back_of_a_head_is_no_face(real_people):
    results = Analyzer().files([real_people / "videos" / "intel_one-by-one-person-detection.mp4"])
    seen = [result.t for result in takewhile(lambda result: result.t < 45, results) if result.faces]
    assert [t for t in seen if t > 23] == []


def test_rendered_lids_and_irises_are_where_real_ones_are(portraits):
    """The same landmarks measure both, in millimetres. Nearly all the portraits smile, so the renders do too."""
    framer, rng, (bank, lids), rendered = Framer(), np.random.default_rng(0), simulator_heads(), []
    while len(rendered) < 80:
        traits = replace(Traits.random(bank, rng), glasses=False, mask=False, fringe=False)
        pose = Transform(turned(*rng.normal(0, 0.1, 2)), np.array([0, 0, 2.0]))
        smile = Look(pose.rotation.T @ [0, 0, -2000], squint=0.8, expression={"smile": 0.8, "cheeks": 0.4})
        portrait = Portrait(
            Person(bank, lids, traits, rng), pose, Lighting.random(rng), Intrinsics(2000, 2000, 128, 110), (256, 280)
        )
        light = portrait.draw(smile, np.full((280, 256, 3), 0.2, np.float32))[0].clip(0)
        image = cv2.convertScaleAbs((light * 0.22 / light[95:125, 90:166].mean()) ** (1 / 2.2), alpha=255)
        rendered += [] if traits.child else framer.faces(cv2.GaussianBlur(image[..., ::-1], (0, 0), 0.8))

    def measures(faces):
        eyes = np.array([face[2] for face in faces])
        iris = (eyes[:, :, [0, 8], 1].mean(2) - eyes[:, :, 16, 1]).mean(1)
        return np.median(np.c_[lid_heights(eyes), iris], 0)

    real, drawn = measures([face for picture in portraits for face in framer.faces(picture.image)]), measures(rendered)
    print("\nUpper lid, lower lid and iris height:", real.round(2), "in portraits, and", drawn.round(2), "in renders")
    assert drawn == pytest.approx(real, abs=0.4)


@pytest.mark.parametrize(("way", "axis", "sign"), [("left", 0, 1), ("right", 0, -1), ("down", 1, 1)])
def test_directions(real_people, way, axis, sign):
    centre, aside = Analyzer().files(real_people / "directions" / f"rtgene_gaze_{name}.jpg" for name in ("center", way))
    assert sign * aside.faces[0].gaze[axis] > max(sign * centre.faces[0].gaze[axis], 0) + 0.05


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
