"""The 60 trials of Scarano's thesis (2023): two people look at named objects, and Pepper follows by itself."""

import argparse
import csv
import math
import random
from contextlib import ExitStack
from typing import Any

from pepper_app.client import Pepper, PepperError, connect

RIGHT_WITHIN_CM = 12.5
COLUMNS = ["participant", "trial", "target", "utc", "pepper_looked_at", "error_cm", "right", "head_latency_s"]


def trial(pepper: Pepper, target: str) -> dict[str, Any]:
    pepper.wait_for_eye_contact(timeout=20)
    cue = pepper.say(f"Look at the {target}.")
    look = pepper.wait_for_look(timeout=6, since=cue.started)
    if look is None or look.point is None:
        return {"right": 0}
    error = 100 * math.dist(look.point[:2], pepper.objects[target][:2])
    row = {"utc": look.utc.isoformat(), "error_cm": round(error, 1), "right": int(error < RIGHT_WITHIN_CM)}
    for event in pepper.events(timeout=3):
        if event["event"] == "onset" and event["part"] == "head" and event["about"] and event["t"] > look.landed:
            row.setdefault("head_latency_s", round(event["t"] - look.landed, 3))
        if event["event"] == "choice" and event["t"] > look.landed:  # the head sets off before Pepper is sure
            row.setdefault("pepper_looked_at", event["object"])
        if {"head_latency_s", "pepper_looked_at"} <= row.keys():
            break
    return row


parser = argparse.ArgumentParser(description=__doc__)
robot = parser.add_mutually_exclusive_group(required=True)
robot.add_argument("link", nargs="?", help="the staff page's link")
robot.add_argument("--simulate", action="store_true", help="use a simulated robot and participants")
parser.add_argument("--out", required=True, help="a new CSV file")
parser.add_argument("--trials", type=int, default=60, help="shared between the two participants")
parser.add_argument("--seed", type=int, default=1, help="for the order of the objects")
parser.add_argument("--calibrate", action="store_true", help="first ask each participant for five known looks")
options = parser.parse_args()

rng, right, followed = random.Random(options.seed), 0, 0
try:
    for participant, count in ((1, (options.trials + 1) // 2), (2, options.trials // 2)):
        with ExitStack() as stack:
            if options.simulate:
                from pepper_tools.sim.lab import simulated_lab

                options.link = stack.enter_context(simulated_lab("study", 2 * options.seed + participant))
            pepper = stack.enter_context(connect(options.link, follow=True, behaviours=False, eye_colours=False))
            file = stack.enter_context(open(options.out, "x" if participant == 1 else "a", 1, "utf-8", newline=""))
            table = csv.DictWriter(file, COLUMNS)
            if participant == 1:
                table.writeheader()
            if not options.simulate:
                input(f"Press Enter when participant {participant} stands ready. ")
            if options.calibrate:
                pepper.wait_for_eye_contact(timeout=20)
                pepper.calibrate()
            names = list(pepper.objects)
            order = [name for _ in range(count) for name in rng.sample(names, len(names))][:count]
            for number, target in enumerate(order, 1):
                row = trial(pepper, target)
                table.writerow({"participant": participant, "trial": number, "target": target, **row})
                right += row["right"]
                followed += row.get("pepper_looked_at") == target
except (PepperError, OSError) as error:
    parser.exit(2, f"{error}\n")
print(f"{right} of {options.trials} trials were within {RIGHT_WITHIN_CM} cm. The thesis had 51 of 60.")
print(f"Pepper turned to the right object in {followed}.")
