"""Weighing a look, and learning a person's own error."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis.strategies import floats, sampled_from
from stories import PLACES, SITE, Story, person

from pepper_app.attention.belief import ROBOT, PersonalError
from pepper_app.attention.observation import Gaze
from pepper_app.attention.stance import CAMERA
from pepper_app.geometry import angle_between, direction, level_axes, yaw_pitch
from pepper_app.kinematics import Joints


@pytest.fixture(params=[3, 10])
def engaged(request):
    return Story(request.param).play(2, person("robot"))


def test_an_error_shown_in_eye_contact_is_taken_off_later_looks(engaged):
    learned = Story(engaged.fps).play(2, person("robot", high=7)).play(2, person("vase", high=8))
    assert (engaged.play(2, person("vase", high=8)).glances, learned.glances) == (["apple"], ["vase"])


@pytest.mark.parametrize("seconds", [2, 30])
def test_about_half_of_an_error_in_eye_contact_is_taken_off_however_long_it_lasts(seconds):
    story = Story(stuck=True).play(seconds, person("robot", high=5, sigma=4.8))
    corrected = story.play(2, person("mug", sigma=6.5), until=lambda decision: decision.target).decision.gaze
    assert np.degrees(angle_between(corrected.ray, person("mug").ray)) == pytest.approx(2.5, abs=0.6)


def test_looks_at_known_points_calibrate_a_participant():
    story = Story().play(2, person("robot"))
    for name in ("corner", "ceiling", "mug", "bottle", "tablet"):
        look = person(name, high=8)
        story.play(1, look).attention.partner.error.learn_at(PLACES[name], look, Joints())
        story.play(4, look).play(1, person("robot"))
    assert story.play(2, person("vase", high=9.5)).glances[-1] == "vase"
    assert story.attention.partner.look.belief.shares.max() > 0.82


def test_the_probabilities_are_honest_when_the_errors_are_as_the_network_says():
    rng, claimed, right = np.random.default_rng(0), [], []
    for _ in range(300):
        error, own = PersonalError(), rng.standard_t(11, 2) * [3, 4.2]
        size = rng.normal(1, 0.05)  # of their face, by which their distance is misjudged
        gain = rng.normal(0.9, 0.15)
        for index in rng.permutation(6)[:3]:
            true = person(SITE.objects[index].name, sigma=5)
            aside = -yaw_pitch(level_axes(true.ray) @ (PLACES["robot"] - true.eyes))[0]
            off = np.radians(own + rng.standard_t(11, 2) * [3.8, 3.6]) + np.array([(gain - 1) * aside, 0])
            ray = direction(*off) @ level_axes(true.ray)
            belief = error.weigh(
                Gaze(1, CAMERA + size * (true.eyes - CAMERA), ray, true.sigma), SITE.positions, Joints()
            )
            error.learn(belief)
            claimed.append(belief.probabilities[:ROBOT].max() / belief.probabilities[:ROBOT].sum())
            right.append(belief.ranking[0] == index)
    near_90 = abs(np.subtract(claimed, 0.9)) < 0.05
    assert np.mean(right, where=near_90) == pytest.approx(0.9, abs=0.05)
    assert np.mean(right[2::3]) > np.mean(right[::3]), "a third look gains from the first two"


@given(sampled_from(sorted(PLACES)), floats(-170, 170), floats(0.5, 40), floats(0.3, 4))
def test_any_reading_gives_probabilities(place, high, sigma, x):
    error, gaze = PersonalError(), person(place, x=x, high=high, sigma=sigma)
    error.learn(error.weigh(gaze, SITE.positions, Joints()).favouring([0], 1e4))
    probabilities = error.weigh(gaze, SITE.positions, Joints()).probabilities
    assert probabilities.min() >= 0
    assert probabilities.sum() == pytest.approx(1)
