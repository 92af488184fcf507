import json

import pytest

from pepper_tools.sim.referee import Verdict
from pepper_tools.sim.situation_score import rate, summary
from pepper_tools.sim.whole_visit import VisitOutcome


def test_an_interval_is_wider_when_one_persons_looks_fail_together():
    together, apart = rate([[False] * 3] * 2 + [[True] * 3] * 18), rate([[False, True, True]] * 6 + [[True] * 3] * 14)
    assert together.rate == apart.rate == 0.9
    assert (apart.low, apart.high) == pytest.approx((0.80, 0.95), abs=0.01)
    assert together.low == pytest.approx(0.70, abs=0.01)


def test_an_ignored_look_and_a_late_or_missed_visitor_count_against_the_score():
    looks = [
        Verdict("mug", 1, 0, chosen="mug"),
        Verdict("mug", 1, 0, chosen="jar", wrong_as_certain=True),
        Verdict("mug", 1, 0),
    ]
    scores = summary([VisitOutcome("s", delay, looks) for delay in (1, 4.5, None)])
    assert [scores[key].rate for key in ("right", "wrong_as_certain", "engaged")] == pytest.approx([1 / 3] * 3)


def test_a_whole_visit_is_scored_from_pixels_on_a_slowed_clock(cli):
    arguments = ("--situations", "companion", "--site", "store", "--count", 1, "--person-error", "0,0")
    scores = json.loads(cli("trials", *arguments, "--fps", 5, "--slowdown", 5, "--json").stdout)["situations"]
    assert scores["companion watches"]["right"]["rate"] > 0.5


def test_an_unknown_situation_is_named(refusal):
    assert "no situation 'row'" in refusal("trials", "--situations", "row"), "though it is a part of crowd"
    assert "dim room" in refusal("trials", "--situations", "fog")
