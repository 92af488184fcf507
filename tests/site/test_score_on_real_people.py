"""Measures the errors behind the score, and compares the score with what the same people get. Run it with -s."""

from dataclasses import astuple
from itertools import groupby
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import optimize, stats

from pepper_app.geometry import angle_between, length, unit
from pepper_app.site.score import MEASURED, Errors, Looks, misreadings
from pepper_tools.dataset import load_dataset
from pepper_tools.evaluate.frames import labelled_face

GRID = np.array([(1, row, column) for row in range(4) for column in range(5)])  # of the markers, counted from 0
ROWS = np.arange(20).reshape(4, 5)
LAYOUTS = {"six markers": [[0, 2, 4, 10, 12, 14]], "a row of three": ROWS[:, ::2], "a row of five": ROWS}


def on_the_table(samples, finder):
    """One recording's looks, in a frame that is level with its table and starts at its camera."""
    numbers = [int(sample.object) - 1 for sample in samples]
    _, ahead, aside = plane = np.linalg.lstsq(GRID[numbers], [sample.target for sample in samples], rcond=None)[0]
    up = unit(np.cross(ahead, aside))
    up *= -np.sign(up[1])
    table_from_camera = np.array([unit(ahead), np.cross(up, unit(ahead)), up])
    for sample, number in zip(samples, numbers, strict=True):
        if face := labelled_face(finder, sample):
            true_eyes, eyes, ray = [sample.face, face.eyes_m, face.gaze] @ table_from_camera.T
            markers = GRID @ plane @ table_from_camera.T
            yield SimpleNamespace(marker=number, markers=markers, true_eyes=true_eyes, eyes=eyes, ray=ray)


@pytest.fixture(scope="module")
def looks(real_people, finder):
    samples = [sample for sample in load_dataset(real_people / "table-gaze") if sample.camera.name == "realsense"]
    recordings = groupby(samples, lambda sample: sample.image.parent)
    return [look for _, recording in recordings for look in on_the_table(list(recording), finder)]


def really_right(looks, layout):
    return [
        layout[angle_between(look.markers[layout] - look.eyes, look.ray).argmin()] == look.marker
        for look in looks
        if look.marker in layout
    ]


def expected(looks, layout):
    """There is no Pepper in these pictures, so the markers are the only targets."""
    markers = np.mean([look.markers[layout] for look in looks], 0)
    eyes = np.resize([look.true_eyes for look in looks], (2 * len(looks), 3))
    return misreadings(markers, eyes, np.zeros(3), np.zeros((0, 3))).diagonal().mean()


def test_the_errors_are_those_of_the_shipped_model(looks):
    def turn_and_error(look):
        true = Looks(look.markers[[look.marker]], look.true_eyes[None], np.zeros(3))
        ahead, aside, above = np.reshape([true.rays, *true.axes], (3, 3)) @ look.ray
        return np.degrees([*true.turns.ravel(), np.arctan2(aside, ahead), np.arcsin(above)])

    aside, above, sideways_errors, upward_errors = np.transpose([turn_and_error(look) for look in looks])

    def misfit(numbers):
        sideways, growth, pull, up_and_down = numbers
        across = stats.logistic(0, np.hypot(sideways, growth * aside) / np.log(4)).logpdf(sideways_errors)
        return -(across + stats.logistic(pull * above, up_and_down / np.log(4)).logpdf(upward_errors)).sum()

    fitted = optimize.minimize(misfit, [3, 0.1, 0.1, 4], bounds=[(0.1, 20), (0, 1), (-1, 1), (0.1, 20)]).x
    distance = np.std([length(look.eyes) / length(look.true_eyes) for look in looks])
    measured = Errors(*(float(f"{number:.2g}") for number in (*fitted, distance)))
    print(f"\nMEASURED = {measured}")
    assert astuple(measured) == pytest.approx(astuple(MEASURED), rel=0.1, abs=0.01), "put that line in site/score.py"


@pytest.mark.parametrize("name", LAYOUTS)
def test_the_score_is_within_five_points_of_what_people_get(looks, name):
    real = np.concatenate([really_right(looks, layout) for layout in LAYOUTS[name]])
    scored = np.mean([expected(looks, layout) for layout in LAYOUTS[name]])
    print(f"\n{name}: {real.mean():.1%} of {len(real)} looks are read rightly, and the score is {scored:.1%}")
    assert scored == pytest.approx(real.mean(), abs=0.05)


def test_the_score_follows_any_choice_of_markers(looks):
    rng = np.random.default_rng(0)
    layouts = [rng.choice(20, rng.integers(3, 9), replace=False) for _ in range(60)]
    misses = np.array([expected(looks, layout) - np.mean(really_right(looks, layout)) for layout in layouts])
    print(f"\n60 random layouts: the score is {abs(misses).mean():.1%} off, and {misses.mean():+.1%} on average")
    assert abs(misses).mean() < 0.05
