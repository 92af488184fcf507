"""`collect` in a simulated room, with a person who does what the robot says."""

import copy
from functools import cache

import numpy as np
import pytest
from playwright.sync_api import expect
from staging import JOINTS, Stage

from pepper_app.robot.camera import Camera
from pepper_app.robot.head import RobotHead
from pepper_app.web.server import Server
from pepper_tools.collect import session
from pepper_tools.collect.enrolment import CONSENT
from pepper_tools.collect.page import collect_app
from pepper_tools.collect.store import Store
from pepper_tools.sim.services import DirectLink, naoqi
from pepper_tools.sim.visitor import Script
from pepper_tools.sim.world import SteppedClock, World


@pytest.fixture
def browser(launch):
    yield (chromium := launch("--disable-gpu"))
    for context in chromium.contexts:
        context.close()


@cache
def person(seed):
    return Stage((1, 0), seed=seed).people[0]


def standing_at(place, seed=0):
    """The same person each time, since making one is slow. They look at Pepper."""
    visitor = copy.copy(person(seed))
    visitor.__dict__ |= {name: copy.copy(value) for name, value in vars(visitor).items() if isinstance(value, Script)}
    visitor.walk_to(-100, np.array(place))
    visitor.look_at(-1, JOINTS.robot_from_camera.translation)
    return visitor


class Room:
    def __init__(self, folder, finder, site, plan, place, second=None, consent=CONSENT):
        self.clock = SteppedClock()
        self.world = World(site, np.random.default_rng(0), self.clock)
        self.visitor, self.site = standing_at(place), site
        self.world.scene.visitors, link = [self.visitor], DirectLink(naoqi(self.world))
        pepper = RobotHead(link, Camera(link, 15, self.clock)).__enter__()
        camera = second and (
            second,
            lambda: self.world.scene.photograph(self.clock(), second.robot_from_camera, np.zeros(2)),
        )
        kit = session.Equipment(pepper, link, finder, self.clock, self.wait, camera)
        self.session = session.Session(Store(folder), site, plan, kit)
        self.app = collect_app(self.session, consent)

    def wait(self, seconds):
        said = self.world.spoken[-1] if self.world.spoken else ""
        if said.startswith("Please look at") and seconds == session.SETTLE:
            named = [thing.position for thing in self.site.objects if thing.name in said]
            self.look_at(named[0] if named else self.world.joints().robot_from_camera.translation)
        self.clock.t += seconds

    def look_at(self, point):
        self.visitor.look_at(self.clock(), np.array(point))

    def open(self, browser, code):
        page = browser.new_page(viewport={"width": 1430, "height": 810})  # a pixel is a millimetre of the screen
        page.goto(Server(self.app, "127.0.0.1", 0).url)
        page.get_by_label("Code", exact=True).fill(code)
        page.get_by_label("Height").fill("150")
        page.get_by_role("button", name="Begin").click()
        expect(page.get_by_role("alert")).to_contain_text("without consent")
        page.get_by_label("I agree").check()
        page.get_by_role("button", name="Begin").click()
        expect(page.get_by_role("status")).to_contain_text("Stand on")
        return page
