"""The situations that `trials --situations` scores: who comes, where they stand, and who else is there."""

from dataclasses import dataclass

from pepper_tools.sim.cast import ADULT_EYES, CHILD_EYES

LAYOUTS, SHOP_LAYOUTS = ("table", "study", "store"), ("table", "store")
REAL_PEOPLES_ERROR = (3.0, 4.5)  # degrees of yaw and pitch: the spread of their own mean errors, at a table


@dataclass(frozen=True)
class Situation:
    layouts: tuple[str, ...] = SHOP_LAYOUTS  # visits take place in each in turn
    eye_heights: tuple[float, float] = ADULT_EYES
    child: bool = False
    aside: float = 0  # from the mark, to either side
    place: tuple[float, float] | None = None  # in place of the mark, on either side
    shy: bool = False  # never looks at Pepper's face
    company: str | None = None  # "companion", "poster", "couple" or "crowd"
    brightness: float | None = None  # of the picture, as `doctor` measures it
    passes_by: bool = False
    is_deaf: bool = False  # the site does not let Pepper listen
    lull: float = 0  # seconds for which the room has been empty


ALONE = Situation()
SITUATIONS = {
    "never looks at Pepper": Situation(shy=True),
    "companion watches": Situation(company="companion"),
    "poster watches": Situation(company="poster"),
    "beside the robot": Situation(place=(0.5, 0.9)),
    "70 cm to the side": Situation(aside=0.7),
    "seated": Situation(eye_heights=(1.1, 1.3)),
    "dim room": Situation(brightness=30),
    "couple": Situation(company="couple"),
    "child": Situation(eye_heights=CHILD_EYES, child=True),
    "no microphone": Situation(is_deaf=True),
    "after a lull": Situation(lull=125),
    "crowd of twelve": Situation(layouts=("table",), company="crowd"),
    "passers-by": Situation(layouts=LAYOUTS, passes_by=True),
}
