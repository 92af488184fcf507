"""What one participant is asked to look at, and from where. The order follows from their name, so it can resume."""

from dataclasses import dataclass

import numpy as np

from pepper_app.errors import UserError
from pepper_app.geometry import Array
from pepper_app.site.model import Site
from pepper_tools.collect.lab import COLUMNS, ROWS, Lab


@dataclass(frozen=True)
class Trial:
    name: str  # the same for every participant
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
