"""The error of events' times, against the simulator's truth. docs/figures.md has what it prints."""

import math
from collections import defaultdict
from copy import deepcopy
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
from pepper_tools.sim.lab import OFTEN, Lab
from pepper_tools.sim.voice import REPORTED_AFTER, SOUNDS_AFTER

MOVED = 0.01  # radians


def angles(neck, arms):
    return {"look": neck.angles(), "point": list(arms.angles.values())}


class WatchedLab(Lab):
    """It notes when the head and the arm really begin to move, after `watch`."""

    still = moved = ()

    def watch(self):
        self.still, self.moved = angles(self.world.neck, self.world.arms), {}

    def do_duties(self):
        """Copies of the motors are run on in fine steps, up to the next duties."""
        super().do_duties()
        if len(self.moved) < len(self.still):
            neck, arms = deepcopy((self.world.neck, self.world.arms))
            for t in self.clock.t + np.linspace(0.005, OFTEN, 5):
                neck.advance(t, wander=False)
                arms.advance(t, blocked=False)
                for action, now in angles(neck, arms).items():
                    if math.dist(now, self.still[action]) > MOVED:
                        self.moved.setdefault(action, t)

    def run(self, seconds):
        deadline = self.clock.t + seconds
        while self.clock.t < deadline:
            self.step()


def errors_of(finder, seed, fps, trials):
    errors, looks, onsets, site = defaultdict(list), [], {}, load_site("study")
    with WatchedLab(site, finder, seed, fps, answers=[]) as lab:
        shop = lab.shop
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
            errors["speech"].append(onsets.pop("say") - lab.world.voice.said[-1].starts)
            if look := next((look for look in looks if look.object), None):
                errors["look"].append(look.t - lab.participant.looks[-1][0])
                errors["earliest"].append(look.earliest - lab.participant.looks[-1][0])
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
    [(10, 1, 2), *(pytest.param(fps, 8, 5, marks=pytest.mark.slow) for fps in (5, 10, 15))],
)
def test_times_are_near_the_truth(finder, fps, people, trials):
    runs = [errors_of(finder, seed, fps, trials) for seed in range(1, people + 1)]
    errors = {kind: 1000 * np.concatenate([run[kind] for run in runs]) for kind in runs[0]}
    for kind, ms in errors.items():
        print(
            f"\n{fps} fps, {len(ms)} {kind}: {ms.mean():+.0f} ± {ms.std():.0f} ms, {ms.min():+.0f} to {ms.max():+.0f}",
            end="",
        )
    assert len(errors["look"]) >= 0.85 * people * trials
    assert 0 <= np.median(errors["look"]) < 100 + 1000 / fps
    errors["speech"] += 1000 * (SOUNDS_AFTER - REPORTED_AFTER)  # which the application cannot know
    assert all(abs(errors[kind]).max() < 80 for kind in ("speech", "head", "arm"))


@pytest.mark.parametrize("trials", [2, pytest.param(20, marks=pytest.mark.slow)])
def test_actions_begin_300_ms_apart_and_the_head_takes_its_speed(finder, trials):
    gaps, onsets, rng, turns = defaultdict(list), {}, np.random.default_rng(1), defaultdict(list)
    with WatchedLab(load_site("study"), finder, 1, 5, answers=[]) as lab:
        lab.shop.events.subscribe(ActionProgressed, lambda one: onsets.setdefault((one.action, one.status), one.t))
        lab.shop.post(Switched(1, Switches(False, False, False)))
        lab.run(2.5)
        for speed in [0.05, 0.25] * (trials // 2):
            at = lab.clock.t + rng.uniform(0.1, 0.3)
            onsets.clear()
            lab.watch()
            lab.shop.post(Ordered(1, 1, Look(Target("mug"), speed=speed), at=at))
            lab.shop.post(Ordered(1, 2, Point(Target("mug")), at=at + 0.3))
            lab.shop.post(Ordered(1, 3, Say(Text("Look", "English")), at=at + 0.3))
            lab.run(4)
            for action, truly in (("point", lab.moved["point"]), ("say", lab.world.voice.said[-1].starts)):
                gaps[f"{action}, as reported"].append(onsets[action, "started"] - onsets["look", "started"])
                gaps[f"{action}, truly"].append(truly - lab.moved["look"])
            turns[speed].append(onsets["look", "finished"] - onsets["look", "started"])
    for kind, seconds in (gaps | turns).items():
        print(
            f"\n{kind}: {1000 * np.mean(seconds):.0f} ms, {1000 * min(seconds):.0f} to {1000 * max(seconds):.0f}",
            end="",
        )
    assert gaps["point, as reported"] + gaps["say, as reported"] == pytest.approx([0.3] * 2 * trials, abs=0.055)
    assert gaps["point, truly"] == pytest.approx([0.3] * trials, abs=0.075)
    assert gaps["say, truly"] == pytest.approx([0.3 + SOUNDS_AFTER - REPORTED_AFTER] * trials, abs=0.1)
    assert min(turns[0.05]) > 1.5 * max(turns[0.25])
