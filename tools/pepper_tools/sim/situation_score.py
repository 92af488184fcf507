"""`pepper-app trials --situations`: plans whole visits, runs them on every core, and gives each rate its interval."""

import math
import re
import statistics
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from pepper_app.cli.options import print_json
from pepper_app.errors import UserError
from pepper_app.site.model import Site
from pepper_tools.parallel import on_every_core
from pepper_tools.sim.referee import Verdict
from pepper_tools.sim.rehearsal import transcript
from pepper_tools.sim.situations import ALONE, LAYOUTS, REAL_PEOPLES_ERROR, SITUATIONS, Situation
from pepper_tools.sim.trials import Plan, load_sites
from pepper_tools.sim.whole_visit import VisitOutcome, run_visit
from pepper_tools.table import print_table

VISITS, ENGAGED_WITHIN, Z = 12, 4.0, 1.96
COLUMNS = {
    "looks": ("looks", "d"),
    "right": ("end right", ""),
    "right_if_answered": ("if they answer", ""),
    "right_at_first": ("right at first", ""),
    "offered": ("among those shown", ".0%"),
    "wrong_as_certain": ("wrong as certain", ""),
    "questions": ("questions", ""),
    "guesses": ("guesses", ""),
    "turned_wrong": ("turned wrong", "d"),
    "cut_off": ("cut off", "d"),
    "repeated": ("repeated", "d"),
    "named_after_s": ("named, s", ".2f"),
    "engaged": ("engaged in 4 s", ""),
    "disturbed": ("disturbed", ""),
    "people": ("people", "d"),
    "visits": ("visits", "d"),
    "partner_fps": ("partner's fps", ".1f"),
}


@dataclass(frozen=True)
class Rate:
    """A share, with its 95% interval."""

    rate: float
    low: float
    high: float

    def __format__(self, _: str) -> str:
        return f"{self.rate:.0%} ({100 * self.low:.0f}-{100 * self.high:.0f})"


def rate(by_visit: Sequence[Sequence[bool]]) -> Rate | None:
    """Wilson's interval. One person's looks fail together, so they count as fewer trials by as much as they do."""
    total = sum(map(len, by_visit))
    if not total:
        return None
    share = sum(map(sum, by_visit)) / total
    variance = sum((sum(flags) - share * len(flags)) ** 2 for flags in by_visit) / total**2
    trials = min(share * (1 - share) / variance, total) if variance > 1e-12 else total
    middle, spread = share + Z**2 / (2 * trials), Z * math.sqrt(share * (1 - share) / trials + Z**2 / (4 * trials**2))
    return Rate(share, *(min(max(end / (1 + Z**2 / trials), 0), 1) for end in (middle - spread, middle + spread)))


def summary(visits: list[VisitOutcome]) -> dict[str, Any]:
    def of_looks(flag: Callable[[Verdict], bool]) -> Rate | None:
        return rate([[flag(look) for look in visit.looks] for visit in visits])

    delays = [math.inf if visit.engaged_after is None else visit.engaged_after for visit in visits if visit.looks]
    looks = [look for visit in visits for look in visit.looks]
    named = [look.named_after for look in looks if look.named_after is not None]
    facing = sum(visit.seconds_facing_them for visit in visits)
    return {
        "looks": sum(len(visit.looks) for visit in visits),
        "right": of_looks(lambda look: look.is_right),
        "right_if_answered": rate([[look.is_right for look in visit.looks] for visit in visits if visit.answers]),
        "offered": statistics.fmean(look.was_offered for look in looks) if looks else None,
        "turned_wrong": sum(look.turned_wrong for look in looks),
        "cut_off": sum(visit.cut_off for visit in visits),
        "repeated": sum(len(visit.said) - len(set(visit.said)) for visit in visits if visit.people == 1),
        "named_after_s": statistics.median(named) if named else None,
        "right_at_first": of_looks(lambda look: look.first_choice == look.looked_at),
        "wrong_as_certain": of_looks(lambda look: look.wrong_as_certain),
        "questions": of_looks(lambda look: look.asked),
        "guesses": of_looks(lambda look: look.guessed),
        "engaged": rate([[delay <= ENGAGED_WITHIN] for delay in delays]),
        "median_engagement_s": median if delays and (median := statistics.median(delays)) < math.inf else None,
        "disturbed": rate([visit.disturbed for visit in visits]),
        "people": sum(visit.people for visit in visits),
        "visits": sum(visit.visits for visit in visits),
        "partner_fps": sum(visit.frames_of_the_partner for visit in visits) / facing if facing else None,
    }


def _names(words: str, row: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(words)}(?!\w)", row, re.IGNORECASE))


def plans(options: Namespace) -> dict[str, list[tuple[Plan, Situation]]]:
    """The visits of each row: a lone shopper in each layout, and then each situation."""
    sites: dict[str, Site] = load_sites(options.site or LAYOUTS)
    rows = {name: (ALONE, [name]) for name in sites}
    rows |= {name: (one, list(sites if options.site else one.layouts)) for name, one in SITUATIONS.items()}
    if unknown := [words for words in options.situations if not any(_names(words, row) for row in rows)]:
        raise UserError(f"There is no situation '{unknown[0]}'. Give a word from one of these: {'; '.join(rows)}.")
    error = tuple(map(math.radians, options.person_error or REAL_PEOPLES_ERROR))

    def plan(name: str, number: int) -> Plan:
        seed = (options.seed, list(sites).index(name) + 1, number)
        return Plan(name, sites[name], number, None, seed, options.fps, error, options.models, options.slowdown)

    return {
        row: [(plan(names[number % len(names)], number), situation) for number in range(options.count or VISITS)]
        for row, (situation, names) in rows.items()
        if not options.situations or any(_names(words, row) for words in options.situations)
    }


def score_situations(options: Namespace) -> None:
    planned = plans(options)
    outcomes = iter(on_every_core(run_visit, [job for jobs in planned.values() for job in jobs], "visits"))
    visits = {row: [next(outcomes) for _ in jobs] for row, jobs in planned.items()}
    layouts = {row: summary(some) for row, some in visits.items() if row not in SITUATIONS}
    if len(layouts) > 1:
        layouts["overall"] = summary([visit for row in layouts for visit in visits[row]])
    situations = {row: summary(some) for row, some in visits.items() if row in SITUATIONS}
    if options.json:
        details = {row: [_details(visit) for visit in some] for row, some in visits.items()}
        print_json(
            {"people": "simulated", "layouts": _plain(layouts), "situations": _plain(situations), "visits": details}
        )
    else:
        print(f"Simulated people, {options.fps} frames a second at most. Two in three answer. Intervals are 95%.")
        print_table(layouts | situations, COLUMNS)


def _details(visit: VisitOutcome) -> dict[str, Any]:
    looks = [asdict(look) | {"ended": None, "wanted": look.looked_at, "ended_at": look.chosen} for look in visit.looks]
    return vars(visit) | {"looks": looks, "happened": list(transcript(sorted(visit.happened, key=lambda one: one.t)))}


def _plain(rows: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
    return {
        name: {key: asdict(value) if isinstance(value, Rate) else value for key, value in row.items()}
        for name, row in rows.items()
    }
