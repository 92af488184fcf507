"""A simulated lab for the client's scripts: the application on a simulated robot, a participant, and the HTTP API."""

import secrets
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from copy import copy
from dataclasses import replace
from datetime import datetime

import numpy as np

from pepper_app.geometry import Array, Transform, level_axes
from pepper_app.runtime.assembly import Setup
from pepper_app.site.model import Site
from pepper_app.site.parser import load_site
from pepper_app.vision.finder import FaceFinder
from pepper_app.web.pages import shop_app
from pepper_app.web.server import LOOPBACK, Server
from pepper_tools.sim.cast import ADULT_EYES, Cast
from pepper_tools.sim.participant import Answer, Participant, ScriptedParticipant
from pepper_tools.sim.rig import Rig, Step
from pepper_tools.sim.shopper import Shopper
from pepper_tools.sim.world import LATENCY

FPS, OFTEN = 10, 0.025
FASTEST = 5  # times real time, which leaves a script time to answer
PATIENCE = 5.0  # for a script to take a picture
AIMED_OFF = np.array([0, 0.15, -0.1])
TRIPOD = (0.0, -0.35, 1.15)  # beside Pepper, and about as high as its head


class Lab(Rig):
    """A rig with one participant. Between its frames, duties are done as often as `run` does them."""

    def __init__(
        self, site: Site, finder: FaceFinder, seed: int, fps: int = FPS, answers: Iterable[Answer | None] | None = None
    ) -> None:
        rng = np.random.default_rng(seed)
        super().__init__(Setup(replace(site, hours=None), finder, fps), rng, started=datetime.now())
        cast = Cast(self.world, site, rng)
        actor = cast.enter(np.array(site.visitor), rng.uniform(*ADULT_EYES))
        (cast.rng,) = rng.spawn(1)  # so that their choices do not depend on how many frames a script takes
        shopper = Shopper(actor, self.shop, cast.rng)
        self.participant = (
            Participant(cast, shopper) if answers is None else ScriptedParticipant(cast, shopper, answers)
        )
        self._stop, self._shutter, self._is_filmed = threading.Event(), threading.Condition(), False
        self._picture_is_due = False

    def step(self) -> Step:
        while self.clock.t + OFTEN < (self._frames + 1) / self.fps - 1e-6:
            self.clock.t += OFTEN
            self.participant.update()
            self.do_duties()
        self.participant.update()
        step = super().step()
        with self._shutter:  # a real camera keeps up with real time, so time waits for the simulated one
            self._picture_is_due = self._is_filmed
            self._shutter.notify_all()
            self._shutter.wait_for(lambda: not self._picture_is_due, PATIENCE)
        return step

    def second_camera(self, place: tuple[float, ...] = TRIPOD) -> Iterator[tuple[Array, float]]:
        """A fixed camera's pictures and their times, one for each of Pepper's. It is level, and only roughly aimed."""
        scene = copy(self.world.scene)  # which remembers the empty room from one place
        towards = self.participant.actor.body.eyes + AIMED_OFF - place
        pose, self._is_filmed = Transform(level_axes(-towards).T, np.array(place)), True
        try:
            while not self._stop.is_set():
                with self._shutter:
                    if not self._shutter.wait_for(lambda: self._picture_is_due, 0.1):
                        continue
                yield scene.photograph(self.clock.t - LATENCY, pose, np.zeros(2)), self.clock.t
                self._let_time_pass()
        finally:
            self._is_filmed = False
            self._let_time_pass()

    def _let_time_pass(self) -> None:
        with self._shutter:
            self._picture_is_due = False
            self._shutter.notify_all()

    @contextmanager
    def running(self) -> Iterator[str]:
        """Steps on a thread of its own, and gives the staff page's link."""
        secret, stop = secrets.token_urlsafe(18), self._stop

        def run(server: Server) -> None:
            with closing(server):  # so that a script never waits for a robot that has crashed
                while not stop.wait(1 / (self.fps * FASTEST)):
                    self.step()

        with ThreadPoolExecutor(1, "lab") as thread:
            stepping = thread.submit(run, server := Server(shop_app(self.shop, secret, None), LOOPBACK, 0))
            try:
                yield f"{server.url}#{secret}"
            finally:
                stop.set()
                stepping.result()


@contextmanager
def simulated_lab(site: str = "table", seed: int = 0) -> Iterator[str]:
    """Gives the link for `connect`. `site` is a file or an example's name, and `seed` chooses the participant."""
    with Lab(load_site(site), FaceFinder(), seed) as lab, lab.running() as link:
        yield link


@contextmanager
def scripted_lab(
    answers: Iterable[Answer | None], site: str = "study", seed: int = 0
) -> Iterator[tuple[str, Iterator[tuple[Array, float]]]]:
    """The participant gives those answers to Pepper's glances. It gives the link, and a source for `second_camera`."""
    with Lab(load_site(site), FaceFinder(), seed, answers=answers) as lab, lab.running() as link:
        yield link, lab.second_camera()
