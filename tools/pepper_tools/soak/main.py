"""`pepper-app soak`: runs the day, and looks for stuck states, unreported faults and leaks."""

import math
import statistics
import tempfile
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import cycle
from pathlib import Path

import numpy as np
import psutil
import yaml
from tqdm import trange

from pepper_app.cli.options import print_json
from pepper_app.errors import UserError
from pepper_app.interaction.events import Announcement, StateEntered
from pepper_app.records.journal_file import read_journal
from pepper_app.records.report import Report
from pepper_app.site.parser import load_site
from pepper_app.states import State
from pepper_app.vision.finder import FaceFinder
from pepper_tools.sim.day import Day
from pepper_tools.sim.rig import Step
from pepper_tools.soak.crowd import crowd
from pepper_tools.soak.faults import FAULTS, Unmet

FAULT_LASTS, RECOVERY, LIGHT_CHANGES = 30.0, 10.0, 600.0  # seconds
LONGEST_GLANCE, LONGEST_STARE_AT_NOBODY, LONGEST_DEAFNESS = 15.0, 10.0, 3600.0
MOST_TURN = math.radians(2)
LEAST_FAULT_GAP, MOST_FAULT_GAP = 45.0, 1200.0
# From the day's second quarter to its last; the first is for warming up.
MOST_GROWTH = {"memory_mb": 20, "threads": 2, "files": 1}


class Soak:
    def __init__(self, folder: Path, options: Namespace) -> None:
        self.failures: list[str] = []
        self.faults, self.glances, self.usage = Counter[str](), 0, list[dict[str, float]]()
        self._changed = self._occupied = self._followed = self._blind_for = 0.0
        self._rng, self._seconds = np.random.default_rng(options.seed), options.hours * 3600
        self.day = Day(folder, FaceFinder(options.models), self._rng, options.fps, self._on_event, deployed=True)
        self.head_count = Counter(stopped=0, walked_past=0, in_a_fault=0)
        stories = (
            crowd(self.day, self._rng, self.head_count, lambda: self._blind_for),
            self._break_things(),
            self._change_the_light(),
            self._take_stock(),
        )
        self._due = dict.fromkeys(stories, 0.0)

    def step(self) -> None:
        day, t = self.day, self.day.clock.t
        for story, due in self._due.items():
            if t >= due:
                self._due[story] = t + next(story)
        day.shop.tablet.keep_showing("the page")  # the simulator only takes note of it
        if day.world.tablet_page:
            day.shop.tablet.check_in()
        if day.world.scene.visitors:
            self._occupied = t
        if step := day.try_step():
            self._look_for_a_stuck_state(t, step)
        else:
            self._changed = t
        if not step or step.view.pauses or step.frame.yuv is None or day.world.washed_out or not day.world.awake:
            self._blind_for += day.clock.t - t

    def _on_event(self, event: Announcement) -> None:
        if not isinstance(event, StateEntered):
            return
        self._changed = event.t
        if event.state is State.TARGET_REACHED and not event.asked:
            self.glances, self._followed = self.glances + 1, event.t

    def _fail(self, message: str) -> None:
        self.failures.append(f"At {self.day.clock.t:.0f} s, {message}")

    def _look_for_a_stuck_state(self, t: float, step: Step) -> None:
        state = step.decision.state
        if step.view.pauses or state is State.IDLE:
            self._changed = t
        elif state is State.MUTUAL_GAZE and not self.day.world.frozen:
            if t - max(self._occupied, self._changed) > LONGEST_STARE_AT_NOBODY:
                self._changed = t
                self._fail("Pepper kept a partner who had left.")
        elif state is not State.MUTUAL_GAZE and t - self._changed > LONGEST_GLANCE:
            self._changed = t
            self._fail(f"Pepper was stuck in {state}.")
        if t - self._followed > LONGEST_DEAFNESS:
            self._followed = t
            self._fail("Pepper had followed no look for an hour.")

    def _break_things(self) -> Iterator[float]:
        gap, day = min(max(self._seconds / (len(FAULTS) + 1), LEAST_FAULT_GAP), MOST_FAULT_GAP), self.day
        for name, (fault, problem) in cycle(FAULTS.items()):
            yield gap - FAULT_LASTS - RECOVERY
            try:
                with fault(day):
                    yield FAULT_LASTS
                    if problem and problem not in day.shop.view.problems:
                        self._fail(f"staff had not been told of '{name}'.")
            except Unmet as unmet:
                self._fail(f"in '{name}', {unmet}.")
            yield RECOVERY
            self.faults[name] += 1
            if day.shop.view.problems or day.shop.view.pauses or day.world.awareness_runs:
                self._fail(f"Pepper had not recovered from '{name}': {day.shop.view.problems}")
            if abs(day.world.base[2] - day.camera.base_yaw) > MOST_TURN or day.world.wheel_commands:
                self._fail(f"Pepper had driven, or lost its bearings, after '{name}'.")

    def _change_the_light(self) -> Iterator[float]:
        while True:
            yield LIGHT_CHANGES
            self.day.world.scene.relight()

    def _take_stock(self) -> Iterator[float]:
        process = psutil.Process()
        while True:
            memory_mb = process.memory_info().rss / 2**20
            self.usage.append({"memory_mb": memory_mb, "threads": process.num_threads(), "files": process.num_fds()})
            yield self._seconds / 200

    def levels(self) -> dict[str, list[float]]:
        """The median of each resource in each quarter of the day."""
        quarters = np.array_split(np.array(self.usage), 4)
        return {
            name: [round(statistics.median(one[name] for one in some)) for some in quarters] for name in MOST_GROWTH
        }


def miscount(counted: int, truth: int) -> float | None:
    """The share by which the journal has too many, or too few if it is negative."""
    return round(counted / truth - 1, 3) if truth else None


def soak(options: Namespace) -> int:
    site = load_site(options.site)
    if not site.objects:
        raise UserError(f"The site {options.site} has nothing to look at. Add objects to it.")
    with tempfile.TemporaryDirectory() as scratch:
        layout = {
            key: value for key, value in site.as_json().items() if key in ("objects", "table", "visitor", "listen")
        }
        (Path(scratch) / "site.yaml").write_text(yaml.safe_dump(layout | {"follow_unlisted": site.follow_unlisted}))
        run = Soak(Path(scratch), options)
        with closing(run.day):
            for _ in trange(math.ceil(options.hours * 3600 * options.fps), unit="frame", mininterval=10):
                run.step()
        (journal := Report()).add(Path(scratch) / "journal.sqlite")
        with read_journal(Path(scratch) / "journal.sqlite") as contents:
            visits, stopped = contents.database.execute(
                "SELECT count(*), count(*) FILTER (WHERE stopped) FROM visits"
            ).fetchone()

    world = run.day.world
    levels, out_of_range = run.levels(), world.neck.commands_out_of_range + world.arms.commands_out_of_range
    failures = run.failures + [f"{name} grew." for name, at in levels.items() if at[3] - at[1] > MOST_GROWTH[name]]
    failures += [f"{out_of_range} joint commands were outside the limits."] * bool(out_of_range)
    counted = {"stopped": stopped, "walked_past": visits - stopped}
    report = {
        "people": "simulated",
        "hours": options.hours,
        "visits": journal.as_json()["visits"],
        "head_count": dict(run.head_count),
        "counted": counted,
        "miscount": {kind: miscount(counted[kind], run.head_count[kind]) for kind in counted}
        | {"all": miscount(visits, run.head_count["stopped"] + run.head_count["walked_past"])},
        "lost_records": journal.as_json()["lost_records"],
        "glances": run.glances,
        "faults": run.faults.total(),
        "kinds_of_fault": f"{len(run.faults)} of {len(FAULTS)}",
        **levels,
        "failures": failures,
    }
    print_json(report) if options.json else print(
        yaml.safe_dump(report, sort_keys=False, default_flow_style=None), end=""
    )
    return int(bool(failures))
