"""The demo's story. No picture is rendered."""

import numpy as np
import pytest

from pepper_tools.sim.director import Director
from pepper_tools.sim.world import SteppedClock, World


class Show:
    def __init__(self, site):
        rng, self.looks = np.random.default_rng(0), []
        self.world = World(site, rng, SteppedClock())
        self.world.awareness_paused = True
        self.director = Director(self.world, site, rng, self.looks.append)

    def run(self, seconds):
        for _ in range(round(seconds * 10)):
            self.world.clock.t += 0.1
            self.world.direct(self.world.clock.t)
        return self


@pytest.mark.parametrize("moment", [0, 1, 5, 39, 43], ids=["empty", "arriving", "looking", "leaving", "gone"])
def test_a_commanded_look_is_obeyed_at_once(table, moment):
    show = Show(table).run(moment)
    show.director.request(4)
    assert show.run(0.1).looks[-1].looks_at == "vase"
    assert show.run(2).director.looking_at == 4


def test_a_second_try_meets_the_robots_eyes_and_looks_again(table):
    show = Show(table).run(5)
    show.director.request(4)
    show.run(1).director.request(4)
    assert [look.looks_at for look in show.run(3).looks[-3:]] == ["vase", "robot", "vase"]


@pytest.mark.parametrize(("arrival", "children"), [("child", [True]), ("couple", [False, False])])
def test_those_sent_in_take_the_visitors_place(table, arrival, children):
    show = Show(table).run(5)
    show.director.send_in(arrival)
    assert [body.person.traits.child for body in show.run(6).world.scene.visitors] == children


def test_a_passer_by_crosses_behind_the_visitor_and_goes(table):
    show = Show(table).run(5)
    show.director.send_in("passer-by")
    assert [len(show.run(seconds).world.scene.visitors) for seconds in (1, 6)] == [2, 1]
    assert [look.as_json()["looks_at"] for look in show.looks if look.visitor == 2][::2] == [None, None]
