"""How the simulator draws bodies, things and what holds them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from staging import JOINTS, Stage

from pepper_app.geometry import IDENTITY
from pepper_app.site.model import Object, Site
from pepper_app.site.parser import load_site
from pepper_tools.render.mesh import MATTE, Mesh, join
from pepper_tools.render.raster import rasterise
from pepper_tools.sim import things
from pepper_tools.sim.display import supports, things_on_display
from pepper_tools.sim.paint import Painted
from pepper_tools.sim.scene import CAMERA


@given(st.integers(0, 10_000))
def test_painting_covers_the_pixels_and_depths_that_the_heads_renderer_would(seed):
    corners = np.random.default_rng(seed).uniform([-1, -1, 0.5], [1, 1, 3], (9, 3)).astype(np.float32)
    mesh = Mesh(corners, np.arange(9, dtype=np.int32).reshape(3, 3), np.ones((9, 3)), np.full(9, MATTE))
    image, depths = np.zeros((480, 640, 3), np.uint8), np.full((480, 640), 99, np.float32)
    Painted(mesh).draw(image, depths, CAMERA, IDENTITY)
    points = np.c_[CAMERA.project(corners), -1 / corners[:, 2]].astype(np.float32)
    nearest, inverse_depths = rasterise(points, mesh.triangles, 640, 480, 0)
    assert (abs(depths - np.where(nearest < 0, 99, -1 / inverse_depths)) > 0.01).mean() < 0.001
    assert ((image.min(2) > 180) == (depths < 99)).all()


@pytest.mark.parametrize("seed", range(4))
def test_the_neck_stays_in_the_collar_and_the_face_is_untouched_however_the_head_turns(seed):
    stage = Stage((1.2, 0), seed=seed).look_at([0.8, (-1) ** seed, 0.6], head_share=1)
    (visitor,) = stage.people
    pose, body = visitor.pose(0), stage.scene.body_of(visitor)
    head_from_body = pose.robot_from_head.inverse() @ pose.robot_from_body
    shape, (_, y, z) = body.wearer(head_from_body).shape, visitor.person.bank.template.T
    hem = head_from_body.inverse()(shape[y > 165] / 1000)
    collar = body.torso().vertices[25:50]
    assert (collar.min(0) < hem)[:, [0, 2]].all() and (hem < collar.max(0))[:, [0, 2]].all()
    face = (z < 10) & (y < 125)
    assert (shape[face] == visitor.person.shape[face]).all()


def test_a_body_has_arms_beside_its_waist_and_stands_on_the_floor():
    stage = Stage((3, 0))
    (visitor,) = stage.people
    body, robot_from_body = stage.scene.body_of(visitor), visitor.pose(0).robot_from_body
    assert robot_from_body(join(body.legs()).vertices)[:, 2].min() == pytest.approx(0, abs=0.01)
    dressed, stage.scene.visitors = stage.picture().image.astype(int), []
    differs = abs(dressed - stage.picture().image).max(2) > 25
    _, row = CAMERA.project(JOINTS.robot_from_camera.inverse()(np.array([3, 0, 0.95])))
    assert (np.diff(differs[round(row)].astype(int)) == 1).sum() == 3, "an arm, the waist and an arm"


@pytest.mark.parametrize(
    ("name", "like"),
    [("Blue MUGS", "mug"), ("Confiture d'abricots", "jam"), ("Espresso machine", "grinder"), ("Olive oil", "huile")],
)
def test_a_thing_takes_its_shape_from_a_word_of_its_name(name, like):
    assert np.array_equal(things.named(name).vertices, things.named(like).vertices)
    assert not np.array_equal(things.named(name).vertices, things.named("抹茶").vertices)


def test_every_shape_stands_on_its_base_and_the_shipped_objects_all_differ():
    for words, *_ in things.SHAPES:
        assert things.named(words.split()[0]).vertices[:, 2].min() == pytest.approx(0, abs=1e-6), words
    names = [thing.name for site in ("table", "store") for thing in load_site(site).objects]
    assert len({things.named(name).colours.tobytes() for name in names}) == len(names)


def test_a_product_carries_its_picture_the_right_way_round_or_its_shape_if_that_is_damaged(tmp_path):
    picture = Image.new("RGBA", (90, 60), (0, 0, 0, 0))
    picture.paste("red", (0, 0, 45, 30))
    picture.save(tmp_path / "é.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "é.png").read_bytes()[:60])
    (tmp_path / "list.csv").write_text("name,image,x,y,z\nsoap,é.png,0.6,0,0.8\nmug,cut.png,0.6,0.3,0.8", "utf-8")
    (tmp_path / "site.yaml").write_text("catalogue: list.csv")
    soap, mug = things_on_display(load_site(tmp_path / "site.yaml"))
    x, y, z = soap.vertices[(soap.colours == [1, 0, 0]).all(1)].T
    assert (y[x > 0.6] < 0).all() and (y[x < 0.6] > 0).all() and z.min() > 0.79, "at the top left, from either side"
    assert (soap.colours == 1).all(1).mean() > 0.6, "what is transparent is white"
    assert len(mug.vertices) == len(things.named("mug").vertices)


def test_everything_is_held_at_its_height_and_no_table_runs_through_pepper():
    places = [(0.1, 0.6, 0.8), (-0.1, -0.6, 0.95), (0.3, -2, 1.6)]
    site = Site(tuple(Object(str(place), place) for place in places), table_height=0.75)
    holders = [(part.vertices.min(0), part.vertices.max(0)) for part in supports(site)]
    for place, thing in zip(places, things_on_display(site), strict=True):
        assert thing.vertices[:, 2].min() == pytest.approx(place[2] - 0.05)
        under = [high[2] for low, high in holders if (low[:2] < place[:2]).all() and (place[:2] < high[:2]).all()]
        assert max(under) == pytest.approx(place[2] - 0.05)
    assert not [low for low, high in holders if (low[:2] < 0).all() and (high[:2] > 0).all()]
