"""One whole visit in one situation, with the site's behaviours. The application gets only pixels, angles and taps."""

import math
from contextlib import closing
from dataclasses import dataclass, field, replace

import numpy as np

from pepper_app.attention.stance import across_and_along
from pepper_app.interaction.events import Announcement, BehaviourProgressed, Event, Said, StateEntered
from pepper_app.interaction.memory import VisitEnded
from pepper_app.runtime.assembly import Setup
from pepper_app.states import State
from pepper_tools.sim.cast import ADULT_EYES, Actor, Cast, Own, SimulatedLook
from pepper_tools.sim.referee import Referee, Verdict
from pepper_tools.sim.rig import Rig, Step
from pepper_tools.sim.shopper import Shopper, Story, somewhere_near
from pepper_tools.sim.situations import Situation
from pepper_tools.sim.trials import OFF_MARK, PATIENCE_FOR_CONTACT, Plan, finder_of

LOOKS, PASSERS_BY = 3, 5
SEARCH_TAKES, LULL_TAKES = 4.0, 25.0  # from one round to the next; people arrive at any moment
SIDE_BY_SIDE, BLACK = 0.55, 16
# Each bystander's bearing from the shopper, in degrees, and the metres by which they are further away.
CROWD = [
    *((degrees, 1.0) for degrees in (-24, -16, -8, 8, 16, 24)),
    *((degrees, 1.6) for degrees in (-20, -12, 4, 12, 20)),
]


@dataclass
class VisitOutcome:
    site: str
    engaged_after: float | None = None
    looks: list[Verdict] = field(default_factory=list)
    answers: bool = False
    said: list[str] = field(default_factory=list)
    cut_off: int = 0
    happened: list[Announcement] = field(default_factory=list)
    disturbed: list[bool] = field(default_factory=list)  # for each passer-by
    people: int = 0
    visits: int = 0  # as the journal would have them
    frames_of_the_partner: int = 0
    seconds_facing_them: float = 0


def run_visit(job: tuple[Plan, Situation]) -> VisitOutcome:
    plan, situation = job
    setup = Setup(
        replace(plan.site, hours=None, listen=plan.site.listen and not situation.is_deaf),
        finder_of(plan.models),
        plan.fps,
    )
    with closing(Rig(setup, np.random.default_rng(plan.seed), slowdown=plan.slowdown)) as rig:
        visit = WholeVisit(plan, situation, rig)
        visit.play()
    return visit.outcome


class WholeVisit:
    """A plan's seed gives the same shopper, with the same looks, in every situation."""

    def __init__(self, plan: Plan, situation: Situation, rig: Rig) -> None:
        self._site, self._situation, self._rig = plan.site, situation, rig
        self._rng, self._chance = (np.random.default_rng([*plan.seed, stream]) for stream in (1, 2))
        self._cast = Cast(rig.world, plan.site, self._rng, self._on_deed, plan.person_error)
        self._extras = Cast(rig.world, plan.site, self._chance, person_error=plan.person_error)
        self._side, self._crowd, self._party = 1 - plan.number // 2 % 2 * 2, list[Actor](), list[Actor]()
        self._arrived, self._reactions = math.inf, 0
        self._referee = Referee(plan.site, rig.world)
        rig.world.voices = rig.world.recognised_languages = (*rig.world.voices, plan.site.language)
        # Of each three visits in a layout, the last has a visitor who does not answer.
        self.outcome = VisitOutcome(plan.site_name, answers=plan.number % 3 < 2)
        rig.shop.events.subscribe(Event, self._referee.on_event)
        rig.shop.events.subscribe(Announcement, self.outcome.happened.append)
        rig.shop.events.subscribe(Said, self._note_what_was_said)
        rig.shop.events.subscribe(VisitEnded, self._count_a_visit)
        rig.shop.events.subscribe(StateEntered, self._count_a_reaction)
        rig.shop.events.subscribe(BehaviourProgressed, self._count_a_reaction)

    def play(self) -> None:
        before = self._rig.step()
        if self._situation.brightness and before.frame.yuv is not None:
            self._rig.world.scene.light = (self._situation.brightness - BLACK) / (before.frame.brightness() - BLACK)
        for _ in self._pass_by() if self._situation.passes_by else self._shop():
            step = self._rig.step()
            self._measure(before, step)
            self._stir_the_crowd(step.frame.t - before.frame.t)
            before = step
        self.outcome.people = self._cast.head_count + self._extras.head_count - (self._situation.company == "poster")

    def _shop(self) -> Story:
        situation, rng, names = self._situation, self._rng, [thing.name for thing in self._site.objects]
        wanted = [str(name) for name in np.resize(rng.permutation(names), LOOKS)]
        mark = np.multiply(situation.place, [1, self._side]) if situation.place else np.array(self._site.visitor)
        mark[1] += self._side * situation.aside
        place, height = somewhere_near(tuple(mark), OFF_MARK, rng), rng.uniform(*situation.eye_heights)
        self._set_the_scene(place)
        yield from self._wait(situation.lull + rng.uniform(0, LULL_TAKES if situation.lull else SEARCH_TAKES))
        shoppers = [self._shopper(self._cast, place, height)]
        if situation.company in ("companion", "couple"):
            beside = np.add(place, [0, self._side * SIDE_BY_SIDE])
            other = self._shopper(
                self._cast if situation.company == "couple" else self._extras, beside, self._chance.uniform(*ADULT_EYES)
            )
            shoppers += [other] * (situation.company == "couple")
        self._arrived = self._rig.clock.t
        if not situation.shy:
            yield from shoppers[0].wait(PATIENCE_FOR_CONTACT, lambda: self.outcome.engaged_after is not None)
            yield from self._wait(rng.uniform(1, 4))
        for turn, product in enumerate(wanted):
            shopper = shoppers[turn % len(shoppers)]
            yield from shopper.consider(product, self._open_a_verdict)

    def _open_a_verdict(self) -> Verdict:
        self.outcome.looks.append(self._referee.verdicts[-1])
        return self.outcome.looks[-1]

    def _on_deed(self, deed: Announcement) -> None:
        self.outcome.happened.append(deed)
        if isinstance(deed, SimulatedLook):
            self._referee.on_look(deed)

    def _note_what_was_said(self, said: Said) -> None:
        self.outcome.said.append(said.text)
        self.outcome.cut_off += not (said.finished or self._rig.shop.view.pauses)  # which is the end of the trial

    def _shopper(self, cast: Cast, place: np.ndarray, eye_height: float) -> Shopper:
        child = self._situation.child and cast is self._cast
        actor = cast.enter(place, eye_height, math.atan2(-place[1], 0.3 - place[0]), child)
        if not self._situation.shy:
            actor.look(Own.ROBOT)
        self._party.append(actor)
        return Shopper(actor, self._rig.shop, self._chance, self.outcome.answers, self._situation.shy)

    def _set_the_scene(self, place: np.ndarray) -> None:
        chance = self._chance
        if self._situation.company == "poster":
            poster = self._extras.enter(np.add(place, [0.4, self._side * 0.6]), chance.uniform(*ADULT_EYES))
            poster.body.frozen_at = poster.look(Own.ROBOT, head_share=1) + 1
            poster.body.blinks = False
        elif self._situation.company == "crowd":
            for degrees, behind in CROWD:
                bearing = math.atan2(place[1], place[0]) + math.radians(degrees)
                spot = (place[0] + behind) * np.array([math.cos(bearing), math.sin(bearing)])
                self._crowd.append(self._extras.enter(spot, chance.uniform(1.45, 1.8), bearing + math.pi))

    def _stir_the_crowd(self, seconds: float) -> None:
        """Each of them looks at something else about every four seconds."""
        for actor in self._crowd:
            if actor.looks_at is None or self._chance.random() < seconds / 4:
                actor.look(self._anything(self._chance))

    def _anything(self, rng: np.random.Generator) -> str:
        return [Own.ROBOT, rng.choice(np.array(self._site.objects)).name][rng.integers(2)]

    def _pass_by(self) -> Story:
        """On their way, they look at a product or at Pepper for a second or so."""
        rng = self._rng
        for _ in range(PASSERS_BY):
            yield from self._wait(rng.uniform(0.5, 2))
            side, x, reactions = rng.choice([-1, 1]), self._site.visitor[0] + rng.uniform(0.1, 0.9), self._reactions
            actor = self._cast.enter(np.array([x, -2 * side]), rng.uniform(1.2, 1.8), side * math.pi * 0.6)
            goal, seconds = np.array([x, 2 * side]), self._rig.clock.t
            seconds += actor.walk_off(goal)
            yield from self._wait(rng.uniform(0.8, 1.8))
            actor.look(self._anything(rng), head_share=0.8)
            yield from self._wait(rng.uniform(0.8, 1.5))
            actor.look_away(np.array([x, 9 * side, 1.5]), head_share=0.9)
            yield from self._wait(seconds - self._rig.clock.t)
            self._cast.remove(actor)
            self.outcome.disturbed.append(self._reactions > reactions)

    def _wait(self, seconds: float) -> Story:
        deadline = self._rig.clock.t + seconds
        while self._rig.clock.t < deadline:
            yield

    def _measure(self, before: Step, step: Step) -> None:
        outcome, gaze = self.outcome, step.decision.gaze
        if gaze is None or not any(across_and_along(gaze.eyes, one.body.eyes)[0] < 0.2 for one in self._party):
            return
        if outcome.engaged_after is None:
            outcome.engaged_after = step.frame.t - self._arrived
        if before.decision.state is State.MUTUAL_GAZE:
            outcome.seconds_facing_them += step.frame.t - before.frame.t
            outcome.frames_of_the_partner += any(one.track == gaze.track for one in step.observation.people)

    def _count_a_visit(self, _: VisitEnded) -> None:
        self.outcome.visits += 1

    def _count_a_reaction(self, _: object) -> None:
        self._reactions += 1
