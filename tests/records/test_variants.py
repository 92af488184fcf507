"""Simulated visits, in which a difference between variants is planted or is not."""

import csv
import random
from collections import Counter
from datetime import datetime, timedelta

import pytest

from pepper_app.records.journal import Journal
from pepper_app.records.report import Report
from pepper_app.records.variants import OUTCOMES, Played, compare_variants
from pepper_app.records.visit import Look, Pitch, Visit

START = datetime(2027, 3, 1, 10)


def simulate(path, visits, heard_out, first_day=0):
    """Two behaviours are drawn for each visit. `heard_out` gives the chance for each variant of the pitch."""
    rng, journal = random.Random(first_day), Journal(path)
    for number in range(visits):
        at, variant = START + timedelta(first_day + number % 10), rng.choice([*heard_out])
        visit = Visit(at, 20, True, taps=int(rng.random() < 0.2), stopped=True)
        visit.pitches.append(Pitch(at, "greeting", rng.choice(["hello", "welcome"]), None, None, rng.random() < 0.9))
        for second in range(1, rng.choice([2, 2, 4])):
            then = at + timedelta(seconds=5 * second)
            visit.looks.append(Look(then, "mug", 1, sku="007"))
            visit.pitches.append(Pitch(then, "pitch", variant, "mug", "007", rng.random() < heard_out[variant]))
        journal.add_visit(visit)
    journal.flush()
    (report := Report()).add(path)
    return report


def comparisons(report):
    return [one for trial in report.as_json()["variants"] for one in trial["comparisons"]]


def test_it_finds_a_planted_difference_and_no_other(tmp_path):
    report = simulate(tmp_path / "Lyon", 3000, {"brief": 0.75, "story": 0.6, "tale": 0.6})
    found = [one for one in comparisons(report) if one["verdict"] == "differs"]
    assert [(one["outcome"], one["better"], one["worse"]) for one in found] == [
        ("heard_out", "brief", "story"),
        ("heard_out", "brief", "tale"),
    ]
    assert all(one["low"] < 0.15 < one["high"] for one in found)
    assert "More people heard “brief” out than “story”" in report.page()
    assert "No difference was found" in report.page()
    brief = report.as_json()["variants"][1]["variants"][0]
    assert brief["looked_on"]["low"] < 1 / 3 < brief["looked_on"]["high"]

    rows = list(csv.DictReader(report.tables()["pitches.csv"][1:].splitlines()))
    for_the_till = [row for row in rows if (row["store"], row["sku"]) == ("Lyon", "007")]
    assert (len(for_the_till), sum(int(row["visits"]) for row in for_the_till)) == (10 * 3, 3000)


def test_it_says_when_there_are_too_few_visits(tmp_path):
    report = simulate(tmp_path / "Lyon", 40, {"brief": 0.9, "story": 0.2})
    assert {one["verdict"] for one in comparisons(report)} == {"too_few"}
    assert "too few visits to tell" in report.page()


def test_a_variant_gets_no_credit_for_a_better_season(tmp_path):
    simulate(tmp_path / "Lyon", 600, {"old": 0.3})
    report = simulate(tmp_path / "Lyon", 600, {"old": 0.8, "new": 0.8}, first_day=10)
    assert "differs" not in {one["verdict"] for one in comparisons(report)}


@pytest.mark.parametrize("visits", [30, 300])
def test_about_one_report_in_a_hundred_finds_a_difference_that_is_not_there(visits):
    rng = random.Random(0)

    def finds_one():
        counts = [{name: sum(rng.random() < 0.3 for _ in range(visits)) for name in OUTCOMES} for _ in range(3)]
        played = [Played("", "", "pitch", f"{n}", Counter(one, visits=visits)) for n, one in enumerate(counts)]
        return any(one["verdict"] == "differs" for one in compare_variants(played)[0]["comparisons"])

    assert 0 < sum(finds_one() for _ in range(600)) <= 12
