"""Rendered people stand in for photographs here, because their true gaze is known."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from staging import Stage

from pepper_app.geometry import angle_between, direction, yaw_pitch
from pepper_tools.photographs.faces import VIEW, find_faces
from pepper_tools.photographs.worn_skin import wearability, worn_skin
from pepper_tools.render import framing, skin
from pepper_tools.shards import Shards
from pepper_tools.sim.visitor import HEADS
from pepper_tools.train import mixture
from pepper_tools.train.decoys import decoy_shards
from pepper_tools.train.renders import render_people, render_shards
from pepper_tools.train.teacher import label
from pepper_tools.train.turned import turned_shards

AT_THE_LENS, AT_A_TABLE = 8, 4


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    return tmp_path_factory.mktemp("work")


@pytest.fixture(scope="module")
def faces(work):
    paths = []
    for seed in range(AT_THE_LENS + AT_A_TABLE):
        stage = Stage((0.6, 0), seed=seed)
        if seed >= AT_THE_LENS:
            stage.look_at([0, 0.3, 0.8], 0.4)
        image = stage.picture().image
        paths.append(work / f"{seed}.png")
        cv2.imwrite(str(paths[-1]), image)
    (broken := work / "broken.jpg").write_text("no picture")
    cv2.imwrite(str(empty := work / "empty.png"), np.zeros((50, 50), np.uint8))
    return find_faces([*paths, broken, empty], [], work)


@pytest.fixture(scope="module")
def labels(faces, work, finder):
    np.save(renders := work / "renders.npy", render_people(HEADS, (0,), 140))
    return label(Shards(faces), finder.reader, Shards([renders]), np.random.default_rng(0))


def readings(finder, pictures):
    for picture in pictures:
        camera = framing.camera_for(picture["distance"] * 0.088 / picture["span"])
        view = framing.straight_ahead(camera.fx * 0.088 / framing.SPAN_PX)
        yield finder.reader.read(picture["image"], camera, view)


def test_each_face_is_found_once_and_framed_on_its_eyes(faces, labels):
    assert len(Shards(faces)) == AT_THE_LENS + AT_A_TABLE
    assert np.median(abs(labels.shift), 0) == pytest.approx([0, 0, 0, 0], abs=1.5)


def test_the_teacher_tells_a_look_into_the_lens_from_a_look_at_a_table(labels):
    off_the_lens = np.degrees(angle_between(np.array([direction(*gaze) for gaze in labels.gaze]), -VIEW.eyes))
    assert np.median(off_the_lens[:AT_THE_LENS]) < 5
    assert (off_the_lens[AT_THE_LENS:] > 15).all()
    assert (labels.gaze[AT_THE_LENS:, 1] < 0).all()


def test_a_turned_face_looks_where_its_label_says(faces, labels, work, finder):
    (path,) = turned_shards(faces, labels, work / "turned", 80, (0,))
    turned = np.load(path)
    read = list(readings(finder, turned))
    wanted, found = yaw_pitch(turned["gaze"]), yaw_pitch(np.array([reading.gaze for reading in read]))
    assert (np.degrees(wanted.std(0)) > 10).all()
    for axis in range(2):
        assert np.corrcoef(wanted[:, axis], found[:, axis])[0, 1] > 0.9
    assert np.median([reading.off_centre for reading in read]) < 0.5
    assert 0 < turned["mask"].mean() < 0.6


def test_worn_skin_keeps_the_brows_and_leaves_out_the_eyes(faces):
    def at(texture, x, y):
        column, row = skin.texels(np.array([x, y])).astype(int)
        return texture[row - 2 : row + 3, column - 4 : column + 5].mean()

    found, rng = Shards(faces), np.random.default_rng(0)
    textures = [worn_skin(found[index], rng).texture for index in range(AT_THE_LENS)]
    brow, pupil, white, cheek = np.mean(
        [[min(at(t, 32, y) for y in range(-24, -9)), at(t, 31, 1), at(t, 39, 2), at(t, 35, 30)] for t in textures], 0
    )
    assert brow < 0.7 * cheek
    assert pupil == pytest.approx(white, rel=0.25)


def test_a_face_in_glasses_or_out_of_focus_is_not_worn(faces):
    face = max((Shards(faces)[index] for index in range(AT_THE_LENS)), key=wearability)
    spectacled, blurred = np.array([face, face])
    spectacled["image"][92:95] //= 4
    blurred["sharpness"] = 0.05
    assert wearability(face) > 0 == wearability(spectacled) == wearability(blurred)


def test_shards_that_are_there_are_kept(work):
    (first,) = render_shards(HEADS, work / "kept", 2, seed=0)
    written = first.stat().st_mtime_ns
    assert render_shards(HEADS, work / "kept", 2, seed=0) == [first]
    assert first.stat().st_mtime_ns == written


def test_a_network_is_not_given_real_eyes_as_decoys(faces, work, finder):
    decoys = Shards(decoy_shards(faces, finder.model.path, work / "decoys", 150, (0,)))
    upright_eyes = [one.certainty > 8 for one in readings(finder, (decoys[index] for index in range(len(decoys))))]
    assert len(decoys) < 75
    assert sum(upright_eyes) <= 1


@given(st.integers(0, 99), st.floats(-40, 20))
def test_the_looks_that_are_drawn_do_not_depend_on_those_in_the_folder(seed, usual_pitch):
    angles = np.radians(np.random.default_rng(seed).normal([0, usual_pitch], [15, 30], (4000, 2)).clip(-80, 80))
    gazes = np.array([direction(*look) for look in angles])
    chances, pitch = mixture.chances(gazes, gazes), np.degrees(angles[:, 1])
    assert chances.sum() == pytest.approx(1)
    assert chances[np.hypot(*angles.T) < mixture.NEAR_THE_LENS].sum() == pytest.approx(mixture.SHARE_NEAR_THE_LENS)
    assert 0.42 < chances[(pitch > -55) & (pitch < -15)].sum() < 0.62
