"""One closed-loop trial. The application gets pixels and joint angles; only this script knows what the person does."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from pepper_app.errors import UserError
from pepper_app.geometry import Array, length, point_at_height
from pepper_app.interaction.core import EYE_COLOURS
from pepper_app.site.model import Site
from pepper_app.site.parser import load_site
from pepper_app.states import State
from pepper_app.vision.finder import FaceFinder
from pepper_tools.sim.cast import Cast, Own
from pepper_tools.sim.furniture import CEILING
from pepper_tools.sim.rig import Rig, Step, attention_only
from pepper_tools.sim.shopper import somewhere_near

DISTRACTIONS = ("passer-by", "ceiling", "tablet", "steady")
OFF_MARK = 0.15
PATIENCE_FOR_CONTACT, PATIENCE_FOR_GLANCE, DISTRACTED_FOR = 8.0, 3.0, 4.0

finder_of = cache(FaceFinder)


def load_sites(sources: Iterable[str]) -> dict[str, Site]:
    sites = {str(Path(source).with_suffix("")): load_site(source) for source in sources}
    for name, site in sites.items():
        if not site.objects:
            raise UserError(f"The site {name} has nothing to look at. Add objects to it.")
    return sites


@dataclass(frozen=True)
class Plan:
    site_name: str
    site: Site
    number: int
    distraction: str | None
    seed: tuple[int, ...]
    fps: int = 10
    person_error: tuple[float, ...] = (0, 0)  # standard deviations of yaw and pitch
    models: Path | None = None
    slowdown: float = 0


@dataclass
class Outcome:
    site: str
    wanted: str  # an object's name, or the distraction
    engaged: bool = False
    chosen: str | None = None
    miss_m: float | None = None
    led_delay: float | None = None
    head_delay: float | None = None
    to_next_object: float | None = None
    person: dict[str, object] = field(default_factory=dict)


def run_trial(plan: Plan) -> Outcome:
    rng = np.random.default_rng(plan.seed)
    with Rig(attention_only(plan.site, finder_of(plan.models), plan.fps), rng, slowdown=plan.slowdown) as rig:
        trial = Trial(plan, rig, rng)
        if plan.distraction == "passer-by":
            trial.pass_by()
        elif plan.distraction:
            trial.be_distracted()
        else:
            trial.look_at_objects()
    return trial.outcome


class Trial:
    def __init__(self, plan: Plan, rig: Rig, rng: np.random.Generator) -> None:
        self.plan, self.rig, self.rng = plan, rig, rng
        self.place = somewhere_near(plan.site.visitor, OFF_MARK, rng)
        self.eye_height = rng.uniform(1.2, 1.8)
        self.cast = Cast(rig.world, plan.site, rng, person_error=plan.person_error)
        self.outcome = Outcome(plan.site_name, plan.distraction or "")

    def pass_by(self) -> None:
        """Walks across, and looks at an object on the way but never at the robot."""
        side = self.rng.choice([-1, 1])
        self._enter(np.add(self.place, [0.3, -1.8 * side]), heading=side * math.pi / 2)
        arrival = self.visitor.walk_to(np.add(self.place, [0.3, 1.8 * side]))
        self._run(0.8)
        self.visitor.look(self.rng.choice(np.array(self.plan.site.objects)).name, head_share=0.8)
        self._run(1.2)
        self.visitor.look_away(np.array([self.place[0], 9 * side, self.eye_height]))
        self._run(arrival - self.rig.clock.t)

    def be_distracted(self) -> None:
        self._greet()
        if self.plan.distraction == "ceiling":
            self.visitor.look_away(np.array([*self.place - self.rng.uniform([0.8, -1], [2.5, 1]), CEILING]))
        elif self.plan.distraction == Own.TABLET:
            self._look(Own.TABLET)
        self._run(DISTRACTED_FOR)

    def look_at_objects(self) -> None:
        site, outcome, world = self.plan.site, self.outcome, self.rig.world
        first, second = self.rng.permutation(np.resize(np.arange(len(site.objects)), max(len(site.objects), 2)))[:2]
        outcome.wanted = site.objects[first].name
        self._greet()
        if outcome.chosen:  # a glance at nothing, so this trial is already wrong
            outcome.chosen = f"{outcome.chosen}, too early"
            return
        landed = self._look(outcome.wanted)

        def head_turns(step: Step) -> bool:
            if outcome.led_delay is None and outcome.engaged and world.eye_colour != EYE_COLOURS[State.MUTUAL_GAZE]:
                outcome.led_delay = self.rig.clock.t - landed
            if gaze := step.decision.gaze:
                outcome.miss_m = miss(gaze.eyes, gaze.ray, site.positions[first], site.table_height is not None)
            return step.decision.state is State.FOLLOWING_GAZE

        if not self._run(PATIENCE_FOR_GLANCE, head_turns):
            outcome.led_delay = None
            return
        outcome.head_delay = self.rig.clock.t - landed
        if self.plan.number % 4 == 0 and first != second and self._until(State.TARGET_REACHED, 3):
            reached = self.rig.clock.t
            self._look(site.objects[second].name)
            if self._until(State.MUTUAL_GAZE, site.timing.glance + 3) and self._until(State.TARGET_REACHED, 4):
                outcome.to_next_object = self.rig.clock.t - reached

    def _enter(self, place: Array, heading: float = math.pi) -> None:
        self.visitor = self.cast.enter(place, self.eye_height, heading)
        self.outcome.person = {"eye_height": round(self.eye_height, 2), **vars(self.visitor.body.person.traits)}

    def _greet(self) -> None:
        self._enter(self.place)
        self._look(Own.ROBOT, head_share=0.7)
        self.outcome.engaged = self._until(State.MUTUAL_GAZE, PATIENCE_FOR_CONTACT)
        self._run(self.rng.uniform(0.6, 1.2))

    def _look(self, name: str, head_share: float | None = None) -> float:
        if head_share is None:
            # In every third trial, the eyes do nearly all the turning that they can.
            head_share = 0.02 if self.plan.number % 3 == 0 else self.rng.uniform(0.35, 0.8)
        return self.visitor.look(name, head_share, delay=self.rng.random() / self.plan.fps)

    def _until(self, state: State, seconds: float) -> bool:
        return self._run(seconds, lambda step: step.decision.state is state)

    def _run(self, seconds: float, done: Callable[[Step], bool] = lambda step: False) -> bool:
        deadline = self.rig.clock.t + seconds
        while self.rig.clock.t < deadline:
            step = self.rig.step()
            if step.decision.target and not self.outcome.chosen:
                self.outcome.chosen = step.decision.target.name
            if done(step):
                return True
        return False


def miss(eyes: Array, ray: Array, target: Array, on_a_table: bool) -> float | None:
    """How far a look misses. On a table that is in the target's level plane, and elsewhere it is from the ray."""
    if not on_a_table:
        return length(np.cross(target - eyes, ray))
    point = point_at_height(eyes, ray, target[2])
    return None if point is None else length(point - target)
