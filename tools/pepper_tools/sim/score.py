"""`pepper-app trials`: plans the trials, runs them on every core, and adds up."""

import math
import statistics
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import asdict

from pepper_app.cli.options import print_json
from pepper_app.vision.manifest import GazeModel
from pepper_tools.parallel import on_every_core
from pepper_tools.sim.situation_score import score_situations
from pepper_tools.sim.situations import LAYOUTS
from pepper_tools.sim.trials import DISTRACTIONS, Outcome, Plan, load_sites, run_trial
from pepper_tools.table import print_table

LOOKS, NEAR = 60, 0.125
COLUMNS = {
    "trials": ("trials", "d"),
    "right": ("right", ".1%"),
    "wrong": ("wrong", ".1%"),
    "within_12_5_cm": ("within 12.5 cm", ".1%"),
    "no_target_trials": ("no target", "d"),
    "false_glances": ("false glances", ".1%"),
    "led_delay_s": ("LEDs, s", ".2f"),
    "head_delay_s": ("head, s", ".2f"),
    "object_to_object_s": ("object to object, s", ".1f"),
}


def trials(options: Namespace) -> None:
    GazeModel.load(options.models)
    if options.situations is not None:
        score_situations(options)
        return
    sites = list(load_sites(options.site or LAYOUTS).items())
    shared = {
        "fps": options.fps,
        "person_error": tuple(map(math.radians, options.person_error or (0, 0))),
        "models": options.models,
        "slowdown": options.slowdown,
    }
    looks = [
        Plan(name, site, number, None, (options.seed, index + 1, number), **shared)
        for index, (name, site) in enumerate(sites)
        for number in range(options.count or LOOKS)
    ]
    idles = []
    for number in range(options.no_target):
        round_, kind = divmod(number, len(DISTRACTIONS))
        name, site = sites[round_ % len(sites)]
        idles.append(Plan(name, site, number, DISTRACTIONS[kind], (options.seed, 0, number), **shared))

    outcomes = on_every_core(run_trial, looks + idles, "trials")
    looked, idled = outcomes[: len(looks)], outcomes[len(looks) :]
    layouts = {name: summary(*([o for o in some if o.site == name] for some in (looked, idled))) for name, _ in sites}
    overall = summary(looked, idled)
    if options.json:
        details = [asdict(outcome) for outcome in outcomes]
        print_json({"people": "simulated", "overall": overall, "layouts": layouts, "trials": details})
    else:
        print(f"Simulated people, {options.fps} frames a second. Delays are medians, from the look landing.")
        print_table(layouts | {"overall": overall}, COLUMNS)


def summary(looks: list[Outcome], idles: list[Outcome]) -> dict[str, float | None]:
    def share(flags: list[bool]) -> float | None:
        return statistics.fmean(flags) if flags else None

    def median(values: Iterable[float | None]) -> float | None:
        known = [value for value in values if value is not None]
        return statistics.median(known) if known else None

    return {
        "trials": len(looks),
        "right": share([o.chosen == o.wanted for o in looks]),
        "wrong": share([o.chosen not in (o.wanted, None) for o in looks]),
        "within_12_5_cm": share([o.miss_m is not None and o.miss_m < NEAR for o in looks]),
        "no_target_trials": len(idles),
        "false_glances": share([o.chosen is not None for o in idles]),
        "led_delay_s": median(o.led_delay for o in looks),
        "head_delay_s": median(o.head_delay for o in looks),
        "object_to_object_s": median(o.to_next_object for o in looks),
    }
