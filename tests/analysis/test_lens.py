"""A lens that distorts, and the files that calibrations come in."""

import json

import cv2
import in_process
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pepper_app.analysis import Analyzer
from pepper_app.analysis.calibration import read_calibration
from pepper_app.errors import UserError
from pepper_app.geometry import Intrinsics, angle_between, rotation
from pepper_app.runtime.self_test import PORTRAIT
from pepper_app.vision.lens import Lens

cli = in_process.cli

MATRIX = np.array([[500.0, 0, 639.5], [0, 505, 359.5], [0, 0, 1]])
BARREL, FISHEYE = (-0.1, 0.01, 0.002, -0.001, 0.0), (-0.02, 0.004, 0.0, 0.0)
LENSES = [Lens(500, 505, 639.5, 359.5, BARREL, False), Lens(500, 505, 639.5, 359.5, FISHEYE, True)]
ROS = f"""
image_width: 1280
image_height: 720
camera_matrix: {{rows: 3, cols: 3, data: {MATRIX.ravel().tolist()}}}
distortion_model: MODEL
distortion_coefficients: {{rows: 1, cols: 4, data: {list(FISHEYE)}}}
"""


def write(path, coefficients):
    fields = {"camera_matrix": MATRIX, "distortion_coefficients": np.array(coefficients)[:, None]}
    if path.suffix == ".npz":
        np.savez(path, mtx=MATRIX, dist=[coefficients])
    elif path.stem == "plain":
        path.write_text(json.dumps({"K": MATRIX.tolist(), "D": coefficients}, indent="\t"))
    else:
        storage = cv2.FileStorage(str(path), cv2.FILE_STORAGE_WRITE)
        for name, value in fields.items():
            storage.write(name, value)
        storage.release()
    return path


@pytest.mark.parametrize("name", ["a.yml", "a.xml", "a.json", "a.npz", "plain.json"])
@pytest.mark.parametrize("lens", LENSES)
def test_each_form_of_calibration(tmp_path, name, lens):
    assert read_calibration(write(tmp_path / name, lens.coefficients)) == lens


def test_a_file_may_name_its_model_and_its_size(tmp_path):
    for model, fisheye in (("plumb_bob", False), ("equidistant", True)):
        (path := tmp_path / "ros.yaml").write_text("%YAML:1.0\n" + ROS.replace("MODEL", model))
        lens = read_calibration(path)
        assert lens.fisheye == fisheye
    halved = lens.sized(640, 360)
    assert (halved.fx, halved.cx, halved.cy) == (250, 319.5, 179.5)
    for other in (lens, LENSES[0]):
        with pytest.raises(UserError, match="does not fit a 640x480"):
            other.sized(640, 480)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[1, 2", "no calibration"),
        ("<opencv", "no calibration"),
        ("", "no calibration"),
        (ROS.replace("500.0", "nan"), "no calibration"),
        ("objects: []", "needs camera_matrix"),
        (ROS.replace("0.004, ", ""), "needs distortion_coefficients"),
    ],
)
def test_a_wrong_calibration_gets_one_line(refusal, tmp_path, content, message):
    (tmp_path / "lens.yml").write_text(content)
    assert message in refusal("analyze", PORTRAIT, "--calibration", "lens.yml")


@given(st.sampled_from(LENSES), st.floats(0, 1279), st.floats(0, 719))
def test_a_pixels_ray_comes_back_to_it(lens, x, y):
    assert lens.project(2 * lens.rays(np.array([x, y]))) == pytest.approx([x, y], abs=0.05)


def test_what_is_beside_or_behind_the_camera_never_folds_into_the_picture():
    angles = np.radians(np.arange(0, 179))
    strong = Lens(900, 900, 639.5, 359.5, (-0.35, 0.12, 0, 0, -0.03), False)
    for lens in (*LENSES, strong):
        assert (np.diff(lens.project(np.column_stack([np.sin(angles), 0 * angles, np.cos(angles)]))[:, 0]) > 0).all()


@pytest.mark.parametrize("lens", LENSES)
def test_each_pixel_of_a_cut_out_is_where_the_lens_puts_it(lens):
    turn, steps = rotation("y", 0.7), (np.indices((96, 80)).T + 0.5) / (96, 80)
    corners = np.array([[-0.07, -0.05, 0.5], [0.07, -0.05, 0.5], [0.07, 0.07, 0.5], [-0.07, 0.07, 0.5]]) @ turn.T
    own_places = np.indices((1280, 720), np.float32).T.copy()
    expected = lens.project(corners[0] + steps @ (corners[[1, 3]] - corners[0]))
    assert abs(lens.cut_out(own_places, corners, (96, 80)) - expected).max() < 0.1


def test_a_face_at_a_fisheyes_edge_reads_as_it_does_in_a_pinholes_middle(cli, tmp_path):
    portrait, turn = cv2.imread(str(PORTRAIT)), rotation("y", np.radians(50))
    pixels = np.indices((1280, 720), np.float64).T.reshape(1, -1, 2)
    on_plane = cv2.fisheye.undistortPoints(pixels, MATRIX, np.array(FISHEYE))[0]
    rays = np.column_stack([on_plane, np.ones(len(on_plane))]) @ turn
    places = np.where(rays[:, 2:] > 0.1, Intrinsics.pepper().project(rays), -1).reshape(720, 1280, 2)
    cv2.imwrite(str(tmp_path / "a.jpg"), cv2.remap(portrait, places.astype(np.float32), None, cv2.INTER_CUBIC))
    printed = cli("analyze", "a.jpg", "--json", "--calibration", write(tmp_path / "lens.yml", FISHEYE)).stdout
    (seen,), (plain,) = json.loads(printed)["faces"], Analyzer().picture(portrait).faces
    assert seen["eyes_m"] == pytest.approx(turn @ plain.eyes_m, abs=0.06)
    assert np.degrees(angle_between(np.array(seen["gaze"]), turn @ plain.gaze)) < 4
