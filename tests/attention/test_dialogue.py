"""Asking, taking correction, and learning a person's own error."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis.strategies import floats, sampled_from
from stories import PLACES, SITE, Story, person

from pepper_app.attention.belief import ROBOT, PersonalError
from pepper_app.attention.observation import Answer, Gaze
from pepper_app.attention.stance import CAMERA
from pepper_app.geometry import angle_between, direction, level_axes, yaw_pitch
from pepper_app.kinematics import Joints

MIDWAY, WRONG = person("vase", high=7), person("vase", high=9.5)  # the apple is 14 degrees above the vase
DOUBTFUL = person("vase", high=8.5)


@pytest.fixture(params=[3, 10])
def engaged(request):
    return Story(request.param).play(2, person("robot"))


def test_a_look_between_two_objects_draws_one_question(engaged):
    engaged.play(12, MIDWAY)
    (choice,) = engaged.choices
    assert (choice.certainty, {choice.object.name, choice.runner_up.name}) == ("question", {"apple", "vase"})
    assert choice.probability == pytest.approx(0.5, abs=0.15)


def test_a_sure_choice_has_a_runner_up_too(engaged):
    assert engaged.play(2, person("vase", high=1)).said == ["sure vase"]
    assert engaged.choices[0].runner_up.name == "apple"


def test_a_poor_reading_is_watched_for_longer_and_asked_about():
    clear, middling, poor = (
        Story().play(2, person("robot")).play(2, person("apple", sigma=sigma)) for sigma in (4, 9, 11)
    )
    assert clear.said + middling.said + poor.said == ["sure apple", "guess apple", "question apple"]
    assert poor.entered["following_gaze"] >= clear.entered["following_gaze"] + 0.4


def test_a_tap_corrects_the_same_look_and_turns_the_head_at_once(engaged):
    engaged.play(2, WRONG).tell(answer=Answer("vase")).play(0.4, WRONG)
    assert engaged.said == ["sure apple", "confirmed vase"]
    assert engaged.glances == ["apple", "vase"]
    assert len({choice.began for choice in engaged.choices}) == 1
    assert engaged.play(10, WRONG).glances == ["apple", "vase"], "the look that goes on is not answered again"


def tries(story, *looks):
    """Each look is followed by eye contact."""
    for look in looks:
        story.play(2, look).play(4.5, person("robot"))
    return story


def test_a_likely_object_is_presented_as_a_guess(engaged):
    assert engaged.play(2, DOUBTFUL).said == ["guess apple"]


@pytest.mark.parametrize("high", [0, 3, 4, 5, 6])
def test_looking_twice_never_takes_back_a_right_answer(engaged, high):
    tries(engaged, *[person("vase", high=high)] * 2).tell(answer=Answer(None)).play(1, person("robot"))
    assert {choice.object.name for choice in engaged.choices} == {"vase"}
    assert engaged.choices[-1].certainty != "question"


def test_a_repeat_takes_back_no_guess_that_followed_an_unanswered_question(engaged):
    tries(engaged, MIDWAY).tell(answer=Answer(None)).play(2.5, person("robot")).play(2, MIDWAY)
    assert engaged.said == ["question apple", "guess apple", "question apple"]


def test_a_plain_second_try_corrects(engaged):
    tries(engaged, person("vase", high=8), person("vase", high=4))
    assert engaged.glances == ["apple", "vase"]
    assert len({choice.began for choice in engaged.choices}) == 1


def test_a_second_try_that_reads_the_same_draws_a_question_and_insisting_corrects(engaged):
    assert tries(engaged, *[DOUBTFUL] * 3).said == ["guess apple", "question apple", "guess vase"]
    assert len({choice.began for choice in engaged.choices}) == 1


def test_insisting_never_moves_to_an_object_that_the_look_moved_away_from(engaged):
    assert tries(engaged, DOUBTFUL, DOUBTFUL, person("vase", high=10)).glances == ["apple"] * 3


def test_even_a_sure_answer_gives_way_to_someone_who_keeps_insisting(engaged):
    said = tries(engaged, *[person("vase", high=11)] * 4).said
    assert said == ["sure apple", "sure apple", "question apple", "guess vase"]


def test_a_second_look_at_a_clear_object_corrects_nothing(engaged):
    engaged.play(2, person("jar")).play(4.5, person("robot")).play(2, person("jar"))
    assert engaged.said == ["sure jar", "sure jar"]


def test_reading_the_card_and_looking_back_is_no_second_try(engaged):
    assert engaged.play(2, WRONG).play(4.5, person("tablet")).play(2, WRONG).glances == ["apple", "apple"]
    assert len({choice.began for choice in engaged.choices}) == 2, "it is a new look, and draws no question"


def test_a_look_much_later_is_no_second_try(engaged):
    assert engaged.play(2, DOUBTFUL).play(20, person("robot")).play(2, DOUBTFUL).said == ["guess apple"] * 2


def test_looking_again_answers_a_question(engaged):
    engaged.play(2, MIDWAY).play(4.5, person("robot")).play(2, person("vase", high=-1))
    assert engaged.said == ["question apple", "sure vase"]
    assert len({choice.began for choice in engaged.choices}) == 1


def test_an_unanswered_question_becomes_a_guess_without_another_glance(engaged):
    engaged.play(6, MIDWAY).tell(answer=Answer(None)).play(3, MIDWAY)
    assert (engaged.said, engaged.glances) == (["question apple", "guess apple"], ["apple"])


def test_an_answer_with_no_choice_or_no_such_object_changes_nothing(engaged):
    assert engaged.tell(answer=Answer("mug")).play(1, person("robot")).said == []
    assert engaged.play(2, person("jar")).tell(answer=Answer("teapot")).play(1, person("jar")).said == ["sure jar"]


def test_a_correction_teaches_the_error_for_other_objects():
    def next_choice(**told):
        story = Story().play(2, person("robot", high=3)).play(2, WRONG).tell(**told).play(5, WRONG)
        return story.play(2, person("jar", high=10)).glances[-1]

    assert (next_choice(), next_choice(answer=Answer("vase"))) == ("bottle", "jar")


def test_an_error_shown_in_eye_contact_is_taken_off_later_looks(engaged):
    learned = Story(engaged.fps).play(2, person("robot", high=7)).play(2, person("vase", high=8))
    assert (engaged.play(2, person("vase", high=8)).glances, learned.glances) == (["apple"], ["vase"])


@pytest.mark.parametrize("seconds", [2, 30])
def test_about_half_of_an_error_in_eye_contact_is_taken_off_however_long_it_lasts(seconds):
    story = Story(site=SITE).play(seconds, person("robot", high=5, sigma=4.8))
    corrected = story.play(2, person("mug", sigma=6.5), until=lambda decision: decision.target).decision.gaze
    assert np.degrees(angle_between(corrected.ray, person("mug").ray)) == pytest.approx(2.5, abs=0.6)


def test_looks_at_known_points_calibrate_a_participant():
    story = Story().play(2, person("robot"))
    for name in ("corner", "ceiling", "mug", "bottle", "tablet"):
        look = person(name, high=8)
        story.play(0.3, look).tell(known_point=tuple(PLACES[name])).play(4, look).play(1, person("robot"))
    assert story.play(2, WRONG).said[-1] == "sure vase"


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
    error.learn(error.weigh(gaze, SITE.positions, Joints()).favouring([0], 1e4), confirmed=True)
    probabilities = error.weigh(gaze, SITE.positions, Joints()).probabilities
    assert probabilities.min() >= 0
    assert probabilities.sum() == pytest.approx(1)
