"""What one participant is asked to look at, and from where. The order follows from their name, so it can resume."""

from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from pepper_app.catalogue.spreadsheet import Row, as_text
from pepper_app.errors import UserError
from pepper_app.geometry import Array
from pepper_app.site.model import Site
from pepper_tools.collect.lab import CAMERA_X, COLUMNS, ROWS, Lab
from pepper_tools.collect.store import point_in

SAME_SPOT = 0.15


@dataclass(frozen=True)
class Trial:
    name: str  # it ends in its round, and names its pictures
    spot: str
    place: tuple[float, ...]  # of the spot, on the floor
    target: Array | None  # None: the robot's camera
    plane: Array | None = None  # the normal of the target's surface
    object: str = ""
    dot: int | None = None
    on_screen: Array | None = None
    arrow: str | None = None


def screen_trials(lab: Lab, rounds: int, rng: np.random.Generator) -> list[Trial]:
    trials = []
    for spot, place in enumerate(lab.spots, 1):
        for round_ in range(1, rounds + 1):
            for dot in rng.permutation(COLUMNS * ROWS).tolist():
                target, on_screen = lab.dot(dot)
                name, arrow = f"spot-{spot}/dot-{dot:02}-{round_}", str(rng.choice(["left", "right"]))
                trials.append(Trial(name, str(spot), place, target, np.eye(3)[0], "", dot, on_screen, arrow))
    return trials


def table_trials(site: Site, rounds: int, rng: np.random.Generator) -> list[Trial]:
    """The looks of the table protocol. One in four is at the robot."""
    if not site.objects:
        raise UserError("The site has nothing to look at. Add objects to it.")
    level = None if site.table_height is None else np.eye(3)[2]
    trials = []
    for round_ in range(1, rounds + 1):
        looks = [
            Trial(f"table/object-{index}-{round_}", "table", site.visitor, np.array(thing.position), level, thing.name)
            for index, thing in enumerate(site.objects)
        ]
        looks += [
            Trial(f"table/robot-{index}-{round_}", "table", site.visitor, None) for index in range(len(looks) // 3 or 1)
        ]
        trials += [looks[index] for index in rng.permutation(len(looks))]
    return trials


def still_to_do(trials: list[Trial], done: dict[str, Row]) -> list[Trial]:
    """The trials that are not stored yet. An object goes by its name, because a changed site numbers them anew."""
    seen = {_look(name, row.get("object", "")) for name, row in done.items()}
    waiting, taken = [], set(done)
    for trial in trials:
        if trial.dot is not None and trial.name in done:
            _check_spot(trial, done[trial.name])
        if _look(trial.name, as_text(trial.object)) in seen:
            continue
        names = (f"table/object-{number}-{_round(trial.name)}" for number in count())
        name = next(name for name in names if name not in taken) if trial.name in taken else trial.name
        waiting.append(replace(trial, name=name))
        taken.add(name)
    return waiting


def _look(name: str, thing: str) -> tuple[str, str]:
    return " ".join(thing.casefold().split()) or name, _round(name)


def _round(name: str) -> str:
    return name.rpartition("-")[2]


def _check_spot(trial: Trial, row: Row) -> None:
    """The row is from Pepper's camera, which faces forward."""
    face = point_in(row, "face")
    if np.hypot(*np.subtract(trial.place, [CAMERA_X + face @ point_in(row, "plane"), -face[0]])) > SAME_SPOT:
        raise UserError(f"Spot {trial.spot} has moved since you began. Ask for the earlier --lab, or take a new code.")
