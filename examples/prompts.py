"""Pepper leads to an object by gaze, then by pointing, then by speech, until the participant looks at it."""

import argparse
import csv
import random
from contextlib import ExitStack

from pepper_app.client import Pepper, PepperError, connect

LEVELS = ["gaze", "pointing", "speech"]
WINDOW = 4.0  # seconds for an answer to each prompt
COLUMNS = ["trial", "object", "level", "prompt", "utc", "latency_s", "earliest_s"]


def trial(pepper: Pepper, name: str) -> dict[str, object]:
    pepper.wait_for_eye_contact(timeout=20)
    pepper.sleep(1.5)
    for level, prompt in enumerate(LEVELS, 1):
        if prompt == "gaze":
            cue = pepper.look_at(name, hold=WINDOW, watching=True)  # a full turn would lose sight of their eyes
        elif prompt == "pointing":
            cue = pepper.point_at(name, hold=WINDOW)
        else:
            cue = pepper.say(f"Look at the {name}.")
        look = pepper.wait_for_look(name, timeout=WINDOW, since=cue.started)
        pepper.stop()
        if look:
            row = {"level": level, "prompt": prompt, "utc": cue.utc.isoformat()}
            earliest = None if look.earliest is None else round(look.earliest - cue.started, 3)
            return row | {"latency_s": round(look.landed - cue.started, 3), "earliest_s": earliest}
    return {"prompt": "none worked"}


parser = argparse.ArgumentParser(description=__doc__)
robot = parser.add_mutually_exclusive_group(required=True)
robot.add_argument("link", nargs="?", help="the staff page's link")
robot.add_argument("--simulate", action="store_true", help="use a simulated robot and participant")
parser.add_argument("--out", required=True, help="a new CSV file")
parser.add_argument("--trials", type=int, default=12)
parser.add_argument("--seed", type=int, default=1, help="for the order of the objects")
options = parser.parse_args()

rng = random.Random(options.seed)
try:
    with ExitStack() as stack:
        if options.simulate:
            from pepper_tools.sim.lab import simulated_lab

            options.link = stack.enter_context(simulated_lab("study", options.seed))
        pepper = stack.enter_context(connect(options.link, follow=False))
        table = csv.DictWriter(stack.enter_context(open(options.out, "x", 1, "utf-8", newline="")), COLUMNS)
        table.writeheader()
        pepper.wait_for_eye_contact()
        pepper.calibrate()
        names = list(pepper.objects)
        order = [name for _ in range(0, options.trials, len(names)) for name in rng.sample(names, len(names))]
        for number, name in enumerate(order[: options.trials], 1):
            pepper.mark(f"trial {number}: {name}")
            table.writerow({"trial": number, "object": name, **trial(pepper, name)})
except (PepperError, OSError) as error:
    parser.exit(2, f"{error}\n")
