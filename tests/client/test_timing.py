"""The error of events' times, against the simulator's truth. docs/figures.md has what it prints."""

import math
from collections import defaultdict

import numpy as np
import pytest

from pepper_app.geometry import direction
from pepper_app.shop import remote
from pepper_app.shop.events import ActionProgressed, LookLanded
from pepper_app.shop.looks import Reading, landing
from pepper_app.site.parser import load_site
from pepper_tools.sim import participant
from pepper_tools.sim.lab import Lab

MOVED = 0.01  # radians


class WatchedLab(Lab):
    """It notes when the head and the arm really begin to move, after `watch`."""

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
        lab.watched_until, shop = 0.0, lab.shop
        lab.watch()
        shop.events.subscribe(LookLanded, looks.append)
        shop.events.subscribe(
            ActionProgressed, lambda one: one.status == "started" and onsets.update({one.action: one.t})
        )
        session = shop.remote.open(remote.Switches(False, False, False))
        lab.run(4)
        for thing in np.random.default_rng(seed).choice(site.objects, trials):
            looks.clear()
            shop.remote.order(session, shop.actions.say(f"The {thing.name}", "English"))
            lab.run(4.5)
            errors["speech"].append(onsets.pop("say") - lab.voice.starts)
            if look := next((look for look in looks if look.object), None):
                errors["look"].append(look.t - lab.participant.landed)
                errors["earliest"].append(look.earliest - lab.participant.landed)
            lab.watch()
            shop.remote.order(session, shop.actions.look(thing, 0, watching=False))
            shop.remote.order(session, shop.actions.point(thing, 0))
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
        ([30, 30, *[None] * 15, 30, 30], 17),  # nothing is known of the time in which Pepper looked away
    ],
)
def test_a_look_lands_where_its_readings_begin(degrees, landed):
    readings = [
        Reading(frame / 10, direction(math.radians(yaw), 0)) for frame, yaw in enumerate(degrees) if yaw is not None
    ]
    assert landing(readings, direction(math.radians(30), 0), direction(0, 0)) == landed / 10


@pytest.mark.parametrize(
    ("fps", "people", "trials"),
    [(10, 3, 3), *(pytest.param(fps, 8, 5, marks=pytest.mark.slow) for fps in (5, 10, 15))],
)
def test_times_are_near_the_truth(finder, monkeypatch, fps, people, trials):
    monkeypatch.setattr(remote, "LEASE", math.inf)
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
