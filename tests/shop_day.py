"""A whole shop on the simulated robot, from pixels, stepped through time."""

import time
from datetime import datetime, timedelta

import numpy as np
from staging import Stage

from pepper_app.robot.link import RobotError
from pepper_app.shop.shop import Shop
from pepper_app.site import EXAMPLES, load_site
from pepper_tools.sim.rig import Rig

FPS = 5
TABLE = (EXAMPLES / "table.yaml").read_text()


class Day:
    def __init__(self, folder, finder, more=""):
        self.folder, self.events, self.started = folder, [], datetime(2027, 3, 1, 10)
        (folder / "site.yaml").write_text(TABLE + more)
        self.site = load_site(folder / "site.yaml")
        self.rig = Rig(self.site, finder, np.random.default_rng(1), FPS, self.events.append).__enter__()
        self.world, self.call, self.application = self.rig.world, self.rig.link.call, self.rig.application
        self.shop = Shop(
            self.application, self.rig.link, folder / "site.yaml", folder, self.events.append, self.rig.clock, self.now
        )
        self.application.publish = self.shop.publish
        self.visitor, self.steps = Stage(self.site.visitor).people[0], []

    def now(self):
        return self.started + timedelta(seconds=self.rig.clock.t)

    def run(self, seconds, until=lambda: False):
        for _ in range(round(seconds * FPS)):
            try:
                self.steps.append(self.rig.step())
                self.shop.watch(self.steps[-1])
            except RobotError:
                pass
            self.shop.behave()
            if round(self.rig.clock.t * FPS) % FPS == 0:
                self.shop.keep()
            time.sleep(0.001)  # speech runs on a real thread
            if until():
                return True
        return False

    def look(self, name):
        self.world.scene.visitors = [self.visitor]
        target = self.site.find(name)
        self.visitor.look_at(
            self.rig.clock.t,
            np.array(target.position) if target else self.world.room_from_robot(self.world.joints().eyes),
        )
        return self

    def leave(self):
        self.world.scene.visitors = []
        return self

    def happened(self, since=0, **fields):
        return [event for event in self.events[since:] if fields.items() <= event.items()]

    def follows_gaze_within(self, seconds):
        since, deadline = len(self.events), self.rig.clock.t + seconds
        self.look("robot").run(seconds, lambda: self.steps[-1].decision.state == "mutual_gaze" and self.steps[-1].faces)
        self.run(0.6)
        return self.look("bottle").run(
            deadline - self.rig.clock.t, lambda: self.happened(since, state="target_reached")
        )
