"""Timed stories for the deciding code. Nothing here renders."""

import math
import pickle
from dataclasses import replace

import numpy as np

from pepper_app.attention.audience import lingers
from pepper_app.attention.machine import Attention
from pepper_app.attention.observation import Gaze, Observation
from pepper_app.geometry import direction, level_axes
from pepper_app.kinematics import Joints, within_limits
from pepper_app.site.parser import load_site
from pepper_app.states import State

SITE = load_site("table")
PLACES = {thing.name: np.array(thing.position) for thing in SITE.objects} | {
    "robot": Joints().eyes,
    "tablet": Joints().tablet,
    "ceiling": np.array([0.5, 0, 3]),
    "corner": np.array([1.1, -0.75, 0.75]),
    "between": np.array([0.55, 0.15, 0.8]),
}
HEAD_SPEED, TOP_SPEED = 1.5, 7.5


def person(looks_at, track=1, x=1.3, y=0.0, z=1.55, closed=False, sigma=4, high=0):
    """`high` is the degrees by which the network reads this look too high."""
    eyes = np.array([x, y, z])
    ray = direction(0, math.radians(high)) @ level_axes(PLACES[looks_at] - eyes)
    return Gaze(track, eyes, ray, np.radians([sigma, sigma]), float(looks_at == "robot"), closed)


def swayed(people, t, walked=(0, 0, 0)):
    return [replace(gaze, eyes=gaze.eyes + walked + [0, 0.01 * math.sin(1.3 * t), 0]) for gaze in people]


def in_view(people, joints):
    return tuple(gaze for gaze in people if (abs(np.subtract(joints.aim(gaze.eyes), joints.head)) < [0.46, 0.35]).all())


class Story:
    """People are seen only while the head points at them, as on the robot. They sway, unless they are `posters`."""

    def __init__(self, fps=10, stuck=False, site=SITE):
        self.attention, self.fps, self.speed = Attention(site), fps, 0 if stuck else HEAD_SPEED
        self.t, self.frames, self.head = 0.0, 0, np.array([0, -0.25])
        self.states, self.glances, self.entered = [State.IDLE], [], {}
        self.posters, self.also_in_view, self._turning = (), (), False

    def play(self, seconds, *people, walking=(0, 0, 0), until=lambda decision: False):
        started, self.t = self.t, self.t + seconds
        while (t := self.frames / self.fps) < self.t - 1e-9:
            self.frames += 1
            joints, here = Joints(*self.head), [*swayed(people, t, np.multiply(walking, t - started)), *self.posters]
            self.attention.see(
                Observation(t, joints, () if self._turning else in_view(here, joints), self.also_in_view)
            )
            self.also_in_view = ()
            self._note(t, self.attention.decision)
            if until(self.decision):
                self.t = self.frames / self.fps
                break
        return self

    def __deepcopy__(self, memo):
        """The state machine's triggers are bound to their model, which only pickling renews."""
        return pickle.loads(pickle.dumps(self))

    def _note(self, t, decision):
        self.decision = decision
        assert decision.head == within_limits(*decision.head)
        most = min(self.speed, TOP_SPEED * decision.speed) / self.fps
        step = np.clip(decision.head - self.head, -most, most)
        self.head, self._turning = self.head + step, abs(step).max() * self.fps > 0.5
        if decision.state is not self.states[-1]:
            self.states.append(decision.state)
            self.entered[decision.state] = t
            if decision.state is State.FOLLOWING_GAZE:
                self.glances.append(None)
        if decision.state is State.FOLLOWING_GAZE:
            self.glances[-1] = decision.unlisted or decision.target.name

    @property
    def people(self):
        return self.attention.roster.people

    @property
    def lingering(self):
        return [one for one in self.people if lingers(one, self.attention.site)]

    @property
    def partners_track(self):
        return self.decision.gaze and self.decision.gaze.track
