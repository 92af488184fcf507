"""The score of a display, and the warnings that come of it."""

import json

import in_process
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis.strategies import floats, lists, tuples

from pepper_app.geometry import angle_between, direction, level_axes
from pepper_app.site.layout import layout_warnings
from pepper_app.site.parser import load_site
from pepper_app.site.score import PEPPER, Errors, misreadings, score, visitors

cli = in_process.cli

MARK = (1.3, 0)
PAIR = {"mug": (0.6, 0.3, 0.8), "cup": (0.6, 0.25, 0.8)}


def warnings(objects, groups=()):
    return layout_warnings(
        list(objects), np.array(list(objects.values())), np.array([*MARK, 1.55]), groups or [""] * len(objects)
    )


@settings(max_examples=25)
@given(lists(tuples(floats(-1, 3), floats(-2, 2), floats(0, 2)), min_size=1, max_size=6))
def test_every_look_goes_somewhere_and_another_object_never_helps(positions):
    scored, before = score(np.array(positions), MARK), score(np.array(positions[:-1]), MARK)
    assert scored.taken_for.sum(1) == pytest.approx(1)
    assert (scored.chances[:-1] <= before.chances + 0.002).all()
    members = [index for some in scored.alike() for index in some]
    assert len(members) == len(set(members))


def test_it_agrees_with_looks_that_are_misread_one_by_one(table):
    rng, targets, right = np.random.default_rng(0), np.vstack([table.positions, PEPPER]), []
    for eyes in visitors(MARK, 1500):
        for index, position in enumerate(table.positions):
            ray = direction(*rng.logistic(0, np.radians([4, 6]) / np.log(4))) @ level_axes(position - eyes)
            right.append(angle_between(targets - eyes, ray).argmin() == index)
    shares = misreadings(table.positions, visitors(MARK, 2048), PEPPER[0], PEPPER, Errors(4, 0, 0, 6, 0))
    assert shares.diagonal() == pytest.approx(np.reshape(right, (-1, 6)).mean(0), abs=0.04)
    assert shares.diagonal().mean() == pytest.approx(np.mean(right), abs=0.02)


def test_a_large_display_is_scored_as_truly_as_a_small_one():
    wall = np.array([(0.4, y, z) for y in np.linspace(-1, 1, 20) for z in np.linspace(0.7, 1.8, 10)])
    thorough = misreadings(wall, visitors(MARK, 1024), PEPPER[0], PEPPER).diagonal()
    assert score(wall, MARK).right == pytest.approx(thorough.mean(), abs=0.01)
    assert len(warnings({f"jar {index}": position for index, position in enumerate(wall)})) <= 4


def test_check_gives_each_chance_and_what_it_is_taken_for(cli):
    expected = json.loads(cli("check", "table", "--json").stdout)["expected"]
    assert list(expected["objects"]) == [thing.name for thing in load_site("table").objects]
    assert expected["right"] == pytest.approx(np.mean(list(expected["objects"].values())), abs=0.01)
    printed = cli("check", "table").stdout
    assert f"{expected['objects']['vase']:.0%}  Taken for apple in" in printed
    assert f"Pepper should read {expected['right']:.0%} of first looks rightly." in printed


def test_an_empty_display_has_no_score(cli, tmp_path):
    (tmp_path / "site.yaml").write_text("objects: []")
    assert json.loads(cli("check", "site.yaml", "--json").stdout)["expected"] == {"right": None, "objects": {}}
    assert "rightly" not in cli("check", "site.yaml").stdout


@pytest.mark.parametrize(
    ("objects", "warning"),
    [
        (PAIR | {"vase": (0.6, -0.4, 0.8)}, "cannot tell these from their neighbours: mug, cup. Space"),
        ({"mug": (0.6, 0.3, 0.8), "twin": (0.6, 0.3, 0.8)}, "neighbours: mug, twin."),
        ({"vase": (0.9, 0.9, 0.05)}, "On the floor: vase."),
        ({"vase": (2, 0, 0.9)}, "Visitors turn too far from Pepper to look at vase."),
        ({"mug": (0.4, 0, 1.04)}, "Looks at mug will pass for looks at the tablet."),
        ({"mug": (0.4, 0, 1.22)}, "Looks at mug will pass for eye contact."),
    ],
)
def test_what_will_be_misread_gets_one_warning(objects, warning):
    (found,) = warnings(objects)
    assert warning in found


def test_products_that_have_a_group_need_no_telling_apart():
    assert warnings(PAIR, ["the crockery", ""])
    assert not warnings(PAIR, ["the crockery", "the crockery"])
