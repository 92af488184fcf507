"""Responding to joint attention, after the ESCS: Pepper turns to one side, and in half the trials points there too."""

import argparse
import csv
import random
from contextlib import ExitStack
from pathlib import Path
from statistics import mean
from typing import Any

from pepper_app.client import Pepper, PepperError, connect

CUES = ["gaze", "gaze and point"]
POINT_AFTER, WINDOW = 0.3, 3.0  # seconds from the start of the head's turn
COLUMNS = ["trial", "cue", "object", "utc", "first_look", "followed", "latency_s", "looked_back_s"]


def trial(pepper: Pepper, cue: str, name: str) -> dict[str, Any]:
    pepper.wait_for_eye_contact(timeout=20)
    with pepper.schedule() as start:
        turn = pepper.look_at(name, hold=WINDOW, speed=0.2, at=start)
        if cue == "gaze and point":
            pepper.point_at(name, hold=WINDOW - 1, at=start + POINT_AFTER)
    row: dict[str, Any] = {"utc": turn.utc.isoformat(), "followed": 0}
    look = pepper.wait_for_look(timeout=WINDOW + 0.5, since=turn.started)
    if look and look.object and look.landed - turn.started <= WINDOW:
        same_side = pepper.objects[look.object][1] * pepper.objects[name][1] > 0
        row |= {"first_look": look.object, "followed": int(same_side)}
        row["latency_s"] = round(look.landed - turn.started, 2)
        if back := pepper.wait_for_eye_contact(timeout=WINDOW):
            row["looked_back_s"] = round(back.landed - turn.started, 2)
    turn.wait()
    pepper.sleep(1.5)  # the head comes back
    return row


parser = argparse.ArgumentParser(description=__doc__)
robot = parser.add_mutually_exclusive_group(required=True)
robot.add_argument("link", nargs="?", help="the staff page's link")
robot.add_argument("--simulate", action="store_true", help="use a simulated robot and a scripted participant")
parser.add_argument("--out", required=True, type=Path, help="a new folder, named by the participant's code")
parser.add_argument("--camera", default="0", help="the second camera's number or address")
parser.add_argument("--video", action="store_true", help="film the session, if the participant agrees")
parser.add_argument("--trials", type=int, default=8)
parser.add_argument("--seed", type=int, default=1, help="for the order of the trials")
options, rows = parser.parse_args(), []
try:
    with ExitStack() as stack:
        if options.simulate:
            from pepper_tools.sim.lab import Answer, scripted_lab

            truth = [Answer(True, after=0.6), Answer(False, after=0.9), None, Answer(True, after=1.4)] * options.trials
            options.link, options.camera = stack.enter_context(scripted_lab(truth, seed=options.seed))
        pepper = stack.enter_context(connect(options.link, follow=False))
        pepper.second_camera(options.camera)
        pepper.record(options.out, video=options.video)
        table = csv.DictWriter(
            stack.enter_context(open(options.out / "trials.csv", "x", 1, "utf-8", newline="")), COLUMNS
        )
        table.writeheader()
        names, rng = sorted(pepper.objects, key=lambda name: pepper.objects[name][1]), random.Random(options.seed)
        block = [(cue, name) for cue in CUES for name in (names[0], names[-1])]  # furthest right, and furthest left
        order = [one for _ in range(options.trials) for one in rng.sample(block, len(block))][: options.trials]
        for number, (cue, name) in enumerate(order, 1):
            pepper.mark(f"trial {number}: {cue}, {name}")
            rows.append({"trial": number, "cue": cue, "object": name, **trial(pepper, cue, name)})
            table.writerow(rows[-1])
except (PepperError, OSError) as error:
    parser.exit(2, f"{error}\n")

measures = ["cue,trials,followed,mean_latency_s,looked_back"]
for cue in CUES:
    own = [row for row in rows if row["cue"] == cue]
    followed = [row for row in own if row["followed"]]
    latency = f"{mean(row['latency_s'] for row in followed):.2f}" if followed else ""
    measures.append(f"{cue},{len(own)},{len(followed)},{latency},{sum('looked_back_s' in row for row in followed)}")
(options.out / "measures.csv").write_text("\n".join(measures) + "\n")
print(*measures, sep="\n")
