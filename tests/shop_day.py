"""A day in the shop, with one visitor whom a test directs."""

import time

import numpy as np
from staging import Stage

from pepper_app.site.parser import EXAMPLES
from pepper_tools.sim import day

FPS = 5
TABLE = (EXAMPLES / "table.yaml").read_text()


class Day(day.Day):
    def __init__(self, folder, finder, more="", deployed=False):
        (folder / "site.yaml").write_text(TABLE + more)
        self.events, self.steps, rng = [], [], np.random.default_rng(1)
        super().__init__(folder, finder, rng, FPS, lambda event: self.events.append(event.as_json()), deployed)
        self.started = self.started.replace(hour=10)
        self.visitor = Stage(self.site.visitor).people[0]

    def run(self, seconds, until=lambda: False):
        for _ in range(round(seconds * FPS)):
            if step := self.try_step():
                self.steps.append(step)
            while self.shop.performer.is_speaking:  # on a real thread, though it takes no simulated time
                time.sleep(0.0002)
            if until():
                return True
        return False

    def look(self, name):
        self.world.scene.visitors = [self.visitor]
        target = self.site.find(name)
        self.visitor.look_at(
            self.clock.t,
            np.array(target.position) if target else self.world.room_from_robot(self.world.joints().eyes),
        )
        return self

    def leave(self):
        self.world.scene.visitors = []
        return self

    def happened(self, since=0, **fields):
        return [event for event in self.events[since:] if fields.items() <= event.items()]

    def follows_gaze_within(self, seconds, name="bottle"):
        since, deadline = len(self.events), self.clock.t + seconds
        self.look("robot").run(seconds, lambda: self.steps[-1].decision.state == "mutual_gaze" and self.steps[-1].faces)
        self.run(0.6)
        return self.look(name).run(deadline - self.clock.t, lambda: self.happened(since, state="target_reached"))
