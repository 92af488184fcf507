"""Compares the variants of each behaviour. One is drawn for a whole visit, so visits are what is counted."""

import math
import sqlite3
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import combinations
from statistics import NormalDist
from typing import Any

from pepper_app.records.dating import EARLIEST
from pepper_app.records.journal_file import PERIOD

OUTCOMES = ("heard_out", "looked_on", "tapped")
PITCH_COLUMNS = ("day", "sku", "product", "behaviour", "variant", "visits", "pitches", "heard_out")
RISK = 0.01  # that a report finds any difference between variants that are alike; low, as staff look again and again
FEWEST_VISITS = 30  # of each variant; with fewer, the intervals do not hold so far out
SMALL = 0.1  # a difference that the visits must rule out, for two variants to be called alike

Days = dict[tuple[str, str], Counter[str]]  # by store and day


@dataclass(frozen=True)
class Played:
    """The visits of one day in one store that got a variant, and how many of them had each outcome."""

    store: str
    day: str
    behaviour: str
    variant: str
    counts: Counter[str]


def read_played(database: sqlite3.Connection, period: dict[str, str], store: str) -> list[Played]:
    """A visit counts by its first pitch, since how many more it gets depends on how that one went."""
    query = f"""
        SELECT substr(first.at, 1, 10), behaviour, variant,
            count(*), sum(heard_out), count(*) FILTER (WHERE last_look > first.at), count(*) FILTER (WHERE taps > 0)
        FROM (
            SELECT min(id), at, visit, behaviour, variant, heard_out FROM pitches {PERIOD} AND variant != ''
            GROUP BY visit, behaviour
        ) AS first
        JOIN visits ON visits.id = first.visit
        LEFT JOIN (SELECT visit, max(at) AS last_look FROM looks {PERIOD} GROUP BY visit) USING (visit)
        GROUP BY 1, 2, 3
    """
    return [
        Played(store, day, behaviour, variant, Counter(dict(zip(("visits", *OUTCOMES), counts, strict=True))))
        for day, behaviour, variant, *counts in database.execute(query, period)
    ]


def read_pitches(database: sqlite3.Connection, period: dict[str, str]) -> list[tuple]:
    """Rows of PITCH_COLUMNS, to join to a till's sales."""
    keys = "substr(at, 1, 10), coalesce(sku, ''), coalesce(object, ''), behaviour, variant"
    counts = "count(DISTINCT visit), count(*), sum(heard_out)"
    query = f"SELECT {keys}, {counts} FROM pitches {PERIOD} AND at >= '{EARLIEST.year}' GROUP BY 1, 2, 3, 4, 5"
    return database.execute(query, period).fetchall()


def compare_variants(played: list[Played]) -> list[dict[str, Any]]:
    behaviours: dict[str, dict[str, Days]] = defaultdict(lambda: defaultdict(dict))
    for one in sorted(played, key=lambda one: (one.behaviour, one.variant)):
        behaviours[one.behaviour][one.variant][one.store, one.day] = one.counts
    comparisons = len(OUTCOMES) * sum(math.comb(len(variants), 2) for variants in behaviours.values())
    risk = RISK / max(comparisons, 1)  # Bonferroni's correction
    return [
        {
            "behaviour": behaviour,
            "variants": [_shares(name, sum(days.values(), Counter())) for name, days in variants.items()],
            "comparisons": [one for pair in combinations(variants.items(), 2) for one in _compare(dict(pair), risk)],
        }
        for behaviour, variants in behaviours.items()
    ]


def _shares(name: str, counts: Counter[str]) -> dict[str, Any]:
    intervals = {outcome: _wilson(counts[outcome], counts["visits"], 0.05) for outcome in OUTCOMES}
    shares = {outcome: _rounded(share=one[0], low=one[1], high=one[2]) for outcome, one in intervals.items()}
    return {"name": name, "visits": counts["visits"], **shares}


def _compare(pair: dict[str, Days], risk: float) -> list[dict[str, Any]]:
    """Only where and when both were played, or a variant would be credited with a better store or season."""
    shared = set.intersection(*map(set, pair.values()))
    totals = {name: sum((days[day] for day in shared), Counter[str]()) for name, days in pair.items()}
    fewest, results = min(counts["visits"] for counts in totals.values()), []
    for outcome in OUTCOMES:
        intervals = [(*_wilson(counts[outcome], counts["visits"], risk), name) for name, counts in totals.items()]
        (a, a_low, a_high, better), (b, b_low, b_high, worse) = sorted(intervals, reverse=True)
        # Newcombe's interval for a difference of two shares
        low, high = a - b - math.hypot(a - a_low, b_high - b), a - b + math.hypot(a_high - a, b - b_low)
        verdict = (
            "too_few" if fewest < FEWEST_VISITS else "differs" if low > 0 else "alike" if high < SMALL else "too_few"
        )
        names = {"outcome": outcome, "better": better, "worse": worse, "verdict": verdict}
        results.append(names | _rounded(difference=a - b, low=low, high=high))
    return results


def _wilson(count: int, visits: int, risk: float) -> tuple[float, float, float]:
    """A share, and the ends of its interval."""
    if not visits:
        return 0, 0, 1
    share, z2 = count / visits, NormalDist().inv_cdf(1 - risk / 2) ** 2
    middle, half = count + z2 / 2, math.sqrt(z2 * (count * (1 - share) + z2 / 4))
    return share, max((middle - half) / (visits + z2), 0), min((middle + half) / (visits + z2), 1)


def _rounded(**values: float) -> dict[str, float]:
    return {name: round(value, 3) for name, value in values.items()}
