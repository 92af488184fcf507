"""A simulated participant in a study, who responds to what they see and hear Pepper do."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from pepper_app.geometry import angle_between
from pepper_app.kinematics import arm_joints, pointing_arm
from pepper_tools.sim.cast import Cast, Own
from pepper_tools.sim.shopper import Shopper, Story
from pepper_tools.sim.visitor import SACCADE
from pepper_tools.sim.voice import Utterance

FOLLOWS_GAZE, FOLLOWS_POINTING = 0.5, 0.7  # the chances; they always do as they are told
REACTION, LOOK_LASTS = (0.3, 0.7), (4.0, 4.5)
FACED_WITHIN, FACED_FOR, TURNED_BY = 0.15, 1.0, 0.17
STILL, POINTED_WITHIN = 0.02, 0.15
FREE_CHOICE = re.compile(r"\b(any|anything|choose|pick)\b", re.IGNORECASE)


class Participant:
    """They keep their eyes on Pepper, and look at an object for a few seconds when it leads or asks them to.

    Call `update` as time passes. They know only what the robot's body does, and nothing of the application.
    """

    def __init__(self, cast: Cast, shopper: Shopper) -> None:
        self._shopper, actor = shopper, shopper.actor
        self._reply: Story = iter(())
        self._world, self._site, self._rng, self.actor = cast.world, cast.site, cast.rng, actor
        self._plan: list[tuple[float, str]] = []  # when to look at what
        self._heard: Utterance | None = None
        self._faced_since, self._awaits_a_glance = math.inf, False
        self._pointed_at: str | None = None
        self.looks = [(actor.look(Own.ROBOT), str(Own.ROBOT))]  # the truth: when each landed, and on what

    def update(self) -> None:
        t = self._world.clock()
        next(self._reply, None)
        if told := self._told():
            self._respond(t, told)
        self._watch(t)
        if self._plan and self._plan[0][0] <= t:
            _, name = self._plan.pop(0)
            self.looks.append((self.actor.look(name), name))

    def _watch(self, t: float) -> None:
        glanced, pointed = self._glanced_at(t), self._newly_pointed_at()
        cue, chance = (pointed, FOLLOWS_POINTING) if pointed else (glanced, FOLLOWS_GAZE)
        if cue and not self._plan and self._rng.random() < chance:  # with a plan, their eyes are elsewhere
            self._respond(t, cue)

    def _respond(self, t: float, name: str) -> None:
        t += self._rng.uniform(*REACTION)
        self._plan = [(t, name), (t + self._rng.uniform(*LOOK_LASTS), Own.ROBOT)]

    def _told(self) -> str | None:
        """What the sentence that has just ended asks them to look at."""
        voice = self._world.voice
        if not voice.said or voice.saying or voice.said[-1] is self._heard:
            return None
        self._heard, heard = voice.said[-1], voice.said[-1].text
        if heard.endswith("?"):  # they say whether it names what they are looking at
            is_it = self.actor.looks_at != Own.ROBOT and str(self.actor.looks_at).casefold() in heard.casefold()
            self._reply = self._shopper.say("yes" if is_it else "no")
            return None
        names = [thing.name for thing in self._site.objects]
        if named := [name for name in names if re.search(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", heard)]:
            return max(named, key=len)
        if re.search(r"(?i)\bat me\b", heard):
            return Own.ROBOT
        return str(self._rng.choice(names)) if FREE_CHOICE.search(heard) else None

    def _glanced_at(self, t: float) -> str | None:
        """The object that the head has just turned towards. The turn's direction tells, however far it goes."""
        joints = self._world.joints()
        at_them = np.array(joints.aim(self.actor.body.eyes))
        turn = joints.head - at_them
        if abs(turn).max() < FACED_WITHIN:
            self._faced_since = min(self._faced_since, t)
            self._awaits_a_glance |= t - self._faced_since >= FACED_FOR
            return None
        self._faced_since = math.inf
        is_still = math.dist(joints.head, self._world.joints(ago=0.06).head) < STILL
        if not (self._awaits_a_glance and is_still and math.hypot(*turn) > TURNED_BY):
            return None
        self._awaits_a_glance = False
        turns = np.array([joints.aim(position) for position in self._site.positions]) - at_them
        return self._site.objects[angle_between(turns, turn).argmin()].name

    def _newly_pointed_at(self) -> str | None:
        angles, gaps = self._world.arms.angles, {}
        for thing, position in zip(self._site.objects, self._site.positions, strict=True):
            side = "L" if position[1] >= 0 else "R"
            gaps[thing.name] = math.dist([angles[joint] for joint in arm_joints(side)], pointing_arm(side, position))
        nearest, before = min(gaps, key=gaps.__getitem__), self._pointed_at
        self._pointed_at = nearest if gaps[nearest] < POINTED_WITHIN else None
        return None if before else self._pointed_at


class Answer(NamedTuple):
    """To one turn of Pepper's head. The eyes land `after` that many seconds from its start, and stay `lasting` more."""

    follows: bool  # if not, they look at the object that is furthest from the one that Pepper turns to
    after: float
    lasting: float = 1.5


class ScriptedParticipant(Participant):
    """They give each turn of Pepper's head towards an object the next of their answers. None is no answer."""

    def __init__(self, cast: Cast, shopper: Shopper, answers: Iterable[Answer | None]) -> None:
        super().__init__(cast, shopper)
        self._answers, self._was_turning = iter(answers), False

    def _watch(self, t: float) -> None:
        joints, goal, places = self._world.joints(), self._world.neck.target, self._site.positions
        gaps = [math.dist(joints.aim(place), goal) for place in places]
        was_turning, self._was_turning = self._was_turning, min(gaps) < STILL
        if self._was_turning and not was_turning and (answer := next(self._answers, None)):
            cued = int(np.argmin(gaps))
            index = cued if answer.follows else int(np.linalg.norm(places - places[cued], axis=1).argmax())
            t += answer.after - SACCADE
            self._plan = [(t, self._site.objects[index].name), (t + answer.lasting, Own.ROBOT)]
