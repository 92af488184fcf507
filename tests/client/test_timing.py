"""The error of events' times, against the simulator's truth. docs/figures.md has what it prints."""

import math
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest
from stories import SITE, person

from pepper_app.attention.person import Person
from pepper_app.geometry import direction, level_axes
from pepper_app.interaction.events import ActionProgressed, LookLanded
from pepper_app.interaction.inputs import Ordered, Switched, Switches
from pepper_app.kinematics import Joints
from pepper_app.site.actions import Look, Point, Say, Target
from pepper_app.site.parser import load_site
from pepper_app.site.wording import Text
from pepper_tools.sim import participant
from pepper_tools.sim.lab import Lab
from pepper_tools.sim.voice import REPORTED_AFTER, SOUNDS_AFTER

MOVED = 0.01  # radians


class WatchedLab(Lab):
    """It notes when the head and the arm really begin to move, after `watch`."""

    watched_until = 0.0

    def watch(self):
        self.still, self.moved = self.angles(), {}

    def angles(self):
        return {"look": self.world.joints().head, "point": list(self.world.arms.angles.values())}

    def do_duties(self):
        now, self.clock.t = self.clock.t, self.watched_until
        while self.clock.t < now - 1e-6:
            self.clock.t = min(self.clock.t + 0.005, now)
            for action, angles in self.angles().items():
                if math.dist(angles, self.still[action]) > MOVED:
                    self.moved.setdefault(action, self.clock.t)
        self.clock.t = self.watched_until = now
        super().do_duties()

    def run(self, seconds):
        deadline = self.clock.t + seconds
        while self.clock.t < deadline:
            self.step()


def errors_of(finder, seed, fps, trials):
    errors, looks, onsets, site = defaultdict(list), [], {}, load_site("study")
    with WatchedLab(site, finder, seed, fps) as lab:
        shop = lab.shop
        lab.watch()
        shop.events.subscribe(LookLanded, looks.append)
        shop.events.subscribe(
            ActionProgressed, lambda one: one.status == "started" and onsets.update({one.action: one.t})
        )
        shop.post(Switched(1, Switches(False, False, False)))
        lab.run(4)
        for thing in np.random.default_rng(seed).choice(site.objects, trials):
            looks.clear()
            shop.post(Ordered(1, 1, Say(Text(f"The {thing.name}", "English"))))
            lab.run(4.5)
            errors["speech"].append(onsets.pop("say") - lab.world.voice.said[-1].starts + SOUNDS_AFTER - REPORTED_AFTER)
            if look := next((look for look in looks if look.object), None):
                errors["look"].append(look.t - lab.participant.landed)
                errors["earliest"].append(look.earliest - lab.participant.landed)
            lab.watch()
            shop.post(Ordered(1, 2, Look(Target(thing.name))))
            shop.post(Ordered(1, 3, Point(Target(thing.name))))
            lab.run(4)
            errors["head"].append(onsets.pop("look") - lab.moved["look"])
            errors["arm"].append(onsets.pop("point") - lab.moved["point"])
    return errors


@pytest.mark.parametrize(
    ("degrees", "landed"),
    [
        ([0, 0, 30, 31, 24, 35, 30], 2),  # noise does not make it later
        ([0, 30, 30, 70, 30, 30], 1),  # nor does one stray reading
        ([0, 30, 0, 0, 30, 30], 4),  # and one does not make it earlier
        ([0, 60, 60, 30, 30], 3),  # a short look elsewhere is not part of it
        ([0, 0, *[None] * 30, 30, 30], 32),  # nothing is known of the time in which Pepper looked away
    ],
)
def test_a_look_lands_where_its_readings_begin(degrees, landed):
    gaze, looker = person("robot"), None
    for frame, yaw in enumerate(degrees):
        if yaw is not None:
            reading = replace(gaze, ray=direction(math.radians(yaw), 0) @ level_axes(gaze.ray))
            looker = looker or Person(1, 0, reading, Joints(), SITE)
            looker.read(frame / 10, reading, Joints())
    assert looker.look.since == landed / 10


@pytest.mark.parametrize(
    ("fps", "people", "trials"),
    [(10, 3, 3), *(pytest.param(fps, 8, 5, marks=pytest.mark.slow) for fps in (5, 10, 15))],
)
def test_times_are_near_the_truth(finder, monkeypatch, fps, people, trials):
    monkeypatch.setattr(participant, "FOLLOWS_GAZE", 0)
    monkeypatch.setattr(participant, "FOLLOWS_POINTING", 0)
    runs = [errors_of(finder, seed, fps, trials) for seed in range(1, people + 1)]
    errors = {kind: 1000 * np.concatenate([run[kind] for run in runs]) for kind in runs[0]}
    for kind, ms in errors.items():
        print(
            f"\n{fps} fps, {len(ms)} {kind}: {ms.mean():+.0f} ± {ms.std():.0f} ms, {ms.min():+.0f} to {ms.max():+.0f}",
            end="",
        )
    assert len(errors["look"]) >= 0.85 * people * trials
    assert 0 <= np.median(errors["look"]) < 100 + 1000 / fps
    assert all(abs(errors[kind]).max() < 80 for kind in ("speech", "head", "arm"))
