"""The participant chooses an object. Pepper follows their look, ignores it, answers late or looks elsewhere."""

import argparse
import csv
import random
from contextlib import ExitStack

from pepper_app.client import Pepper, PepperError, connect

CONDITIONS = ["follow", "ignore", "delay", "elsewhere"]
DELAY = 2.0  # seconds from the look's landing
COLUMNS = ["trial", "condition", "asked", "utc", "object", "probability"]
COLUMNS += ["pepper_looked_at", "head_latency_s", "looked_back_s"]


def trial(pepper: Pepper, condition: str, rng: random.Random) -> dict[str, object]:
    row: dict[str, object] = {}
    for asked in (1, 2, 3):  # a look that Pepper misses would leave the conditions unbalanced
        row["asked"] = asked
        pepper.wait_for_eye_contact(timeout=20)
        pepper.say("Choose any object, and look at it.")
        if look := pepper.wait_for_look(timeout=8):
            break
    else:
        return row
    row |= {"utc": look.utc.isoformat(), "object": look.object, "probability": look.probability}
    if condition != "ignore":
        others = [name for name in pepper.objects if name != look.object]
        target = rng.choice(others) if condition == "elsewhere" else str(look.object)
        glance = pepper.look_at(target, hold=1, at=look.landed + DELAY if condition == "delay" else None)
        glance.wait()
        row |= {"pepper_looked_at": target, "head_latency_s": round(glance.started - look.landed, 3)}
    # Pepper cannot see a face while it glances, so after a glance this is when it first saw them look back.
    if back := pepper.wait_for_eye_contact(timeout=8):
        row["looked_back_s"] = round(back.landed - look.landed, 3)
    return row


parser = argparse.ArgumentParser(description=__doc__)
robot = parser.add_mutually_exclusive_group(required=True)
robot.add_argument("link", nargs="?", help="the staff page's link")
robot.add_argument("--simulate", action="store_true", help="use a simulated robot and participant")
parser.add_argument("--out", required=True, help="a new CSV file")
parser.add_argument("--trials", type=int, default=16)
parser.add_argument("--seed", type=int, default=1, help="for the order of the conditions")
options = parser.parse_args()

rng = random.Random(options.seed)
blocks = [rng.sample(CONDITIONS, len(CONDITIONS)) for _ in range(0, options.trials, len(CONDITIONS))]
order = [condition for block in blocks for condition in block][: options.trials]
try:
    with ExitStack() as stack:
        if options.simulate:
            from pepper_tools.sim.lab import simulated_lab

            options.link = stack.enter_context(simulated_lab("table", options.seed))
        pepper = stack.enter_context(connect(options.link, follow=False))
        table = csv.DictWriter(stack.enter_context(open(options.out, "x", 1, "utf-8", newline="")), COLUMNS)
        table.writeheader()
        pepper.wait_for_eye_contact()
        for number, condition in enumerate(order, 1):
            pepper.mark(f"trial {number}: {condition}")
            table.writerow({"trial": number, "condition": condition, **trial(pepper, condition, rng)})
except (PepperError, OSError) as error:
    parser.exit(2, f"{error}\n")
