"""A day in the shop: the whole application on the simulated robot, with people whom a test directs.

Their gaze rays are canned, because pixels would prove nothing more here and take thirty times as long.
"""

import math
from dataclasses import replace

import numpy as np
from stories import in_view, person, swayed

from pepper_app.geometry import direction, level_axes, unit
from pepper_app.interaction.events import Said
from pepper_app.interaction.memory import VisitEnded
from pepper_app.runtime.entries import stored_visit
from pepper_app.site.parser import EXAMPLES
from pepper_app.vision.face import Face
from pepper_tools.sim import day
from pepper_tools.sim.voice import Utterance

FPS = 5
TABLE = (EXAMPLES / "table.yaml").read_text()
NOISE = np.random.default_rng(0).integers(60, 160, (7, 60, 80, 3), np.uint8)


def without_rendering(world):
    """The camera sends small pictures of noise."""
    world.scene.photograph = lambda t, *_: NOISE[round(t * 30) % len(NOISE)]


class Day(day.Day):
    def __init__(self, folder, finder, more="", deployed=False, site=TABLE, fps=FPS):
        (folder / "site.yaml").write_text(site + more)
        self.events, self.steps, self.visits, self.spoken = [], [], [], []
        self.people, self.posters, self._walk, self.in_view = (), (), (0, (0, 0, 0)), []
        super().__init__(folder, finder, np.random.default_rng(1), fps, self._note, deployed)
        self.started, self.world.missed_answers = self.started.replace(hour=10), 0
        without_rendering(self.world)

    def start(self, setup, events):
        events.subscribe(VisitEnded, lambda ended: self.visits.append(stored_visit(ended, lambda t: t)))
        super().start(setup, events)
        self.application._tracker = self

    def _note(self, event):
        self.events.append(event.as_json())
        if isinstance(event, Said):
            self.spoken.append(event.text + "..." * (not event.finished))

    def update(self, picture, t, *_):
        """In place of the face tracker."""
        joints, (since, speed) = self.world.joints(), self._walk
        robot_from_room, camera_from_robot = self.world.room_from_robot.inverse(), joints.robot_from_camera.inverse()
        here = [
            *swayed([one(t) if callable(one) else one for one in self.people], t, np.multiply(speed, t - since)),
            *self.posters,
        ]
        seen = in_view([replace(gaze, eyes=robot_from_room(gaze.eyes)) for gaze in here], joints)
        turn = camera_from_robot.rotation @ robot_from_room.rotation
        self.in_view = [
            Face(
                one.track, np.array([0, 0, 9, 9]), camera_from_robot(one.eyes), turn @ one.ray, one.sigma,
                turn @ (one.ray if one.facing is None else one.facing), 0, one.eye_contact, one.eyes_closed,
            )
            for one in seen
        ]  # fmt: skip
        return self.in_view

    def run(self, seconds, until=lambda: False):
        for _ in range(round(seconds * self.fps)):
            if step := self.try_step():
                self.steps.append(step)
            if until():
                return True
        return False

    def play(self, seconds, *people, walking=(0, 0, 0)):
        self.people, self._walk = people, (self.clock.t, walking)
        self.run(seconds)
        return self

    def look(self, name):
        return self.play(0, person(name))

    def leave(self):
        return self.play(0)

    def quiet(self):
        """Runs until Pepper has fallen silent."""
        voice = self.world.voice
        assert self.run(30, lambda: not voice.said or self.clock.t > voice.said[-1].ends + 0.4)
        return self

    def say(self, text, at_once=False):
        t = (self if at_once else self.quiet()).clock.t
        self.world.sounds.append(Utterance(text, self.shop.view.site.language, t + 0.1, t + 0.5))
        self.run(1.2)
        return self

    def gesture(self, kind, cycles=2):
        began, gaze = self.quiet().clock.t, person("robot")

        def swinging(t):
            angle = 0.15 * math.sin(math.tau * min((t - began) / 0.6, cycles))
            return replace(
                gaze, facing=unit(direction(*(angle, 0)[:: 1 if kind == "shake" else -1]) @ level_axes(gaze.ray))
            )

        return self.play(1.6, swinging).look("robot")

    def tap(self, product, tile=None, topic=...):
        """On the screen as it is now, unless `topic` names an earlier one."""
        self.shop.tap(tile, product, self.screen.topic if topic is ... else topic)
        return self

    @property
    def screen(self):
        return self.shop.view.screen

    @property
    def problems(self):
        return self.shop.view.problems

    @property
    def choices(self):
        return [f"{one['certainty']} {one['object']}" for one in self.happened(event="choice")]

    @property
    def glances(self):
        return [one["object"] for one in self.happened(state="target_reached")]

    @property
    def played(self):
        return [f"{one['behaviour']} {one['status']}" for one in self.happened(event="behaviour")]

    def happened(self, since=0, **fields):
        return [event for event in self.events[since:] if fields.items() <= event.items()]

    def follows_gaze_within(self, seconds, name="bottle"):
        since, deadline = len(self.events), self.clock.t + seconds
        self.look("robot").run(
            seconds, lambda: self.steps and self.steps[-1].decision.state == "mutual_gaze" and self.steps[-1].faces
        )
        self.run(0.6)
        return self.look(name).run(deadline - self.clock.t, lambda: self.happened(since, state="target_reached"))
