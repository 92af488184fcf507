"""Whole conversations on the readings of `table-gaze`'s real people. docs/figures.md has what it prints.

Each look is one real frame, held still. The set has no eye contact, so nothing is learned from any. The answers are
simulated: they are spoken, and the recogniser misses one in ten.
"""

from collections import defaultdict
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import yaml
from shop_day import Day

from pepper_app.attention.observation import in_robot_frame
from pepper_app.geometry import UP
from pepper_app.interaction.events import Event
from pepper_app.kinematics import Joints
from pepper_tools.dataset import half, load_dataset
from pepper_tools.evaluate.frames import labelled_face
from pepper_tools.sim.cast import Actor, Cast, SimulatedLook
from pepper_tools.sim.referee import Referee
from pepper_tools.sim.shopper import Shopper
from pepper_tools.sim.situation_score import rate

SIX, LOOKS, VISITS = ("1", "3", "5", "11", "13", "15"), 3, 9
WITHIN_THE_NECKS_REACH = (0.3, 0, 0.15)  # Moves the table and the person together, so no angle between them changes.


def recordings(samples, finder):
    """For each: the six markers' places, and the readings of the looks at them, with the table level."""
    by_folder = defaultdict(list)
    for sample in samples:
        by_folder[sample.image.parent].append(sample)
    for own in by_folder.values():
        markers = {sample.object: sample.target for sample in own}
        normal = np.linalg.svd(np.cov(np.transpose(list(markers.values()))))[2][2]
        camera, looks = Joints(head_pitch=np.arctan(normal[2] / normal[1])).robot_from_camera, defaultdict(list)
        robot_from_camera = replace(camera, translation=camera.translation + WITHIN_THE_NECKS_REACH)
        # A marker that they never looked at is where the grid puts it.
        cells = {name: [(int(name) - 1) % 5, (int(name) - 1) // 5, 1] for name in {*markers, *SIX}}
        grid = np.linalg.lstsq([cells[name] for name in markers], list(markers.values()))[0]
        for sample in own:
            if sample.object in SIX and (face := labelled_face(finder, sample)):
                looks[f"m{sample.object}"].append(replace(in_robot_frame(face, robot_from_camera), track=1))
        if len(looks) >= LOOKS:
            yield {f"m{name}": robot_from_camera(cells[name] @ grid).round(3).tolist() for name in SIX}, looks


class RealPerson(Actor):
    def __init__(self, day, looks, referee, rng):
        self.eyes = np.median([gaze.eyes for gazes in looks.values() for gaze in gazes], 0)
        super().__init__(Cast(day.world, day.site, rng), SimpleNamespace(eyes=self.eyes), None, None)
        self._day, self._looks, self._referee, self._rng = day, looks, referee, rng

    def look(self, name, head_share=None):
        gazes = self._looks.get(name) or [replace(next(iter(self._looks.values()))[0], ray=UP)]
        self._day.play(0, replace(gazes[self._rng.integers(len(gazes))], eyes=self.eyes, facing=None))
        self._referee.on_look(SimulatedLook(self.world.clock(), 1, name))


def visit(folder, finder, places, looks, answers, rng):
    mark = next(iter(looks.values()))[0].eyes[:2].round(2).tolist()
    objects = [{"name": name, "position": place} for name, place in places.items()]
    with Day(folder, finder, site=yaml.safe_dump({"listen": True, "visitor": mark, "objects": objects})) as day:
        day.world.missed_answers, day.world.chance, referee = 0.1, rng, Referee(day.site, day.world)
        day.shop.events.subscribe(Event, referee.on_event)
        shopper, verdicts = Shopper(RealPerson(day, looks, referee, rng), day.shop, rng, answers, shy=True), []
        shopper.can_tap = False
        for name in rng.permutation(list(looks))[:LOOKS]:
            for _ in shopper.consider(str(name), lambda: verdicts.append(referee.latest) or referee.latest):
                day.run(1 / day.fps)
    return verdicts


@pytest.mark.slow
def test_nine_looks_in_ten_end_right_when_two_in_three_answer(real_people, finder, tmp_path):
    samples, everyone = [one for one in load_dataset(real_people / "table-gaze") if one.camera.name == "realsense"], []
    for which in ("first", "second"):
        rng = np.random.default_rng(0)
        people = [
            [look for number in range(VISITS) for look in visit(tmp_path, finder, places, looks, number % 3 < 2, rng)]
            for places, looks in recordings(half(samples, which), finder)
        ]
        everyone += people
        for name, group in ((f"{which} half", people), ("all", everyone))[: 1 + (which == "second")]:
            right, first, wrong = (
                rate([[flag(look) for look in looks] for looks in group])
                for flag in (
                    lambda one: one.is_right,
                    lambda one: one.first_choice == one.looked_at,
                    lambda one: one.wrong_as_certain,
                )
            )
            print(f"\n{name}, {sum(map(len, group))} looks: end right {right}, at first {first}, wrongly sure {wrong}")
    assert right.rate >= 0.9
