from dataclasses import replace

import cv2
import numpy as np
import pytest
from staging import Stage

from pepper_app.geometry import Intrinsics, angle_between
from pepper_app.vision.crop import View
from pepper_app.vision.picture import Picture
from pepper_app.vision.tracker import FaceTracker

NEAR = (1.1, 0)


def reframed(image):
    return Picture(np.ascontiguousarray(image), Intrinsics.pepper(image.shape[1], image.shape[0]))


@pytest.mark.parametrize("shape", [(480, 640), (1, 1), (3, 2000), (1080, 1920)])
def test_a_picture_with_nobody_in_it_is_an_ordinary_result(finder, shape):
    assert finder.find(reframed(np.random.default_rng(0).integers(0, 255, (*shape, 3), np.uint8))) == []


def test_eye_position_head_pose_and_gaze_are_metric(finder):
    errors = []
    for seed in range(6):
        stage = Stage((1.2, 0.25), seed=seed).look_at([0.5, -0.3 + seed / 10, 0.8])
        (face,) = finder.find(stage.picture())
        head = stage.camera_from_head()
        assert face.eyes_m == pytest.approx(head.translation, abs=0.15)
        assert np.degrees(angle_between(face.eyes_m, head.translation)) < 0.5
        errors.append([stage.error_degrees(face), np.degrees(angle_between(face.facing, -head.rotation[:, 2]))])
    assert (np.mean(errors, 0) < 7).all()


def test_several_people_come_largest_first(finder):
    faces = finder.find(Stage((1.7, 0.5), (0.9, 0), (1.3, -0.4)).picture())
    assert [np.sign(round(face.eyes_m[0], 1)) for face in faces] == [0, 1, -1]


def test_a_small_face_is_found(finder):
    assert len(finder.find(Stage((2.5, 0)).picture())) == 1


def test_a_small_face_is_found_in_a_large_picture(finder):
    image = np.full((1080, 1920, 3), 120, np.uint8)
    image[500:980, 1200:1840] = Stage((1.6, 0)).picture().image
    (face,) = finder.find(reframed(image))
    assert face.centre[0] == pytest.approx(1520, abs=15)


@pytest.mark.parametrize(("width", "across"), [(960, 5), (1280, 7)])
def test_small_faces_in_a_grid_are_all_found(finder, width, across):
    tiles = [Stage(NEAR, seed=seed).picture().image[125:325, 142:498] for seed in range(4)]
    grid = np.vstack([np.hstack([tiles[(x + y) % 4] for x in range(across)]) for y in range(across)])
    picture, tracker = (
        reframed(cv2.resize(grid, (width, width * 9 // 16), interpolation=cv2.INTER_AREA)),
        FaceTracker(finder),
    )
    assert len(finder.find(picture)) == across**2
    assert [len(tracker.update(picture, frame / 10)) for frame in range(7)][-1] == across**2


def test_a_face_in_a_dim_room_is_found(finder):
    stages = [Stage(NEAR, seed=seed) for seed in range(6)]
    for stage in stages:
        stage.scene.light = 0.1
    assert [len(finder.find(stage.picture())) for stage in stages] == [1] * 6


def test_a_face_that_fills_the_picture_is_found(finder):
    picture = Stage(NEAR).picture()
    x, y, side, _ = finder.find(picture)[0].box.astype(int)
    assert len(finder.find(reframed(cv2.resize(picture.image[y : y + side, x : x + side], (900, 900))))) == 1


@pytest.mark.parametrize("degrees", [-35, 35])
def test_a_tilted_face_is_found_and_its_gaze_turns_with_it(finder, degrees):
    picture = Stage(NEAR).look_at([0.5, 0, 0.8]).picture()
    turn = cv2.getRotationMatrix2D((319.5, 239.5), degrees, 1)
    (upright,), (tilted,) = finder.find(picture), finder.find(reframed(cv2.warpAffine(picture.image, turn, (640, 480))))
    assert np.degrees(upright.roll - tilted.roll) == pytest.approx(degrees, abs=3)
    assert tilted.gaze[:2] == pytest.approx(turn[:, :2] @ upright.gaze[:2], abs=0.07)


def test_a_masked_face_with_the_head_bowed_is_read_unless_its_brows_hide_its_eyes(finder):
    stages = [Stage(NEAR, seed=seed, mask=True).look_at([0.7, 0, 0.8], head_share=0.8) for seed in range(8)]
    read = [(stage, face) for stage in stages for face in finder.find(stage.picture())]
    assert len(read) >= 7
    assert max(stage.error_degrees(face) for stage, face in read) < 15
    assert not any(face.eyes_closed for _, face in read), "looking down is no blink"


def test_a_face_cut_by_the_edge_is_found(finder):
    stage = Stage(NEAR)
    picture = stage.picture()
    x, _, side, _ = finder.find(picture)[0].box
    (face,) = finder.find(replace(picture, pixels=picture.image[:, : int(x + 0.8 * side)].copy()))
    assert stage.error_degrees(face) < 12


def test_a_mirrored_picture_gives_the_mirrored_gaze(finder):
    picture = Stage((1.1, 0.2)).look_at([0.5, -0.4, 0.8]).picture()
    (face,), (mirrored,) = finder.find(picture), finder.find(reframed(picture.image[:, ::-1]))
    assert face.gaze[0] > 0.3
    assert np.degrees(angle_between(face.gaze * [-1, 1, 1], mirrored.gaze)) < 1


def test_the_crop_reads_colours_in_opencvs_order():
    view = View.of(np.array([0, 0, 1.0]), np.array([1.0, 0, 0]))
    blue, red = (
        view.crop(np.full((480, 640, 3), bgr, np.uint8), Intrinsics.pepper()) for bgr in ([255, 0, 0], [0, 0, 255])
    )
    assert (blue.mean(), red.mean()) == (29, 76)


def test_eye_contact_is_told_from_a_look_aside(finder):
    stages = [Stage(NEAR, seed=seed) for seed in range(10)]
    meeting = [finder.find(stage.picture())[0].eye_contact for stage in stages]
    aside = [finder.find(stage.look_at([0, 0.5, 1.2], 0).picture())[0].eye_contact for stage in stages]
    assert max(aside) < min(0.05, *meeting)
    assert sum(chance > 0.5 for chance in meeting) >= 9


def test_uncertainty_grows_with_distance_and_closed_lids(finder):
    near, far = (finder.find(Stage((x, 0)).look_at([0, x / 3, 1.2]).picture())[0] for x in (0.9, 2.6))
    stage = Stage((0.9, 0))
    open_pose = stage.people[0].pose
    stage.people[0].pose = lambda t: replace(open_pose(t), look=replace(open_pose(t).look, closed=1))
    (blinking,) = finder.find(stage.picture())
    assert blinking.eyes_closed
    assert not near.eyes_closed
    assert near.gaze_sigma.sum() < min(far.gaze_sigma.sum(), blinking.gaze_sigma.sum())


@pytest.mark.parametrize("seed", range(4))
def test_an_upside_down_face_is_not_read_as_an_upright_one(finder, seed):
    picture = reframed(Stage(NEAR, seed=seed).picture().image[::-1, ::-1])
    assert [face for face in finder.find(picture) if abs(face.roll) < 2.5] == []


@pytest.mark.parametrize("seed", range(4))
def test_a_crop_that_starts_on_a_fringe_finds_the_eyes_or_gives_no_gaze(finder, seed):
    stage = Stage(NEAR, seed=seed, mask=True, fringe=True).look_at([0.5, 0.1, 0.8], head_share=0.6)
    picture, head = stage.picture(), stage.camera_from_head()
    eyes = View.of(head.translation, head.rotation[:, 0])
    for up_px in (12, 20, 28):
        reading = finder.reader.settle(picture.pixels, picture.camera, eyes.shifted(0, -up_px, 0, 0.15))
        assert not reading.on_eyes or abs(reading.centred.shift_to(eyes)[:2]).max() < 4


def test_a_face_with_its_eyes_covered_has_no_gaze(finder):
    picture = Stage(NEAR).picture()
    (face,) = finder.find(picture)
    (x, y), side = picture.camera.project(face.eyes_m).astype(int), int(face.box[2])
    picture.image[y - side // 3 : y + side // 4, x - side : x + side] = 40
    assert finder.find(picture) == []
