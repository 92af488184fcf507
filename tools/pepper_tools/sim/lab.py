"""A simulated lab for the client's scripts: the application on a simulated robot, a participant, and the HTTP API."""

import secrets
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import datetime

import numpy as np

from pepper_app.runtime.assembly import Setup
from pepper_app.site.model import Site
from pepper_app.site.parser import load_site
from pepper_app.vision.finder import FaceFinder
from pepper_app.web.pages import shop_app
from pepper_app.web.server import LOOPBACK, Server
from pepper_tools.sim.cast import ADULT_EYES, Cast
from pepper_tools.sim.participant import Participant
from pepper_tools.sim.rig import Rig, Step
from pepper_tools.sim.shopper import Shopper

FPS, OFTEN = 10, 0.025
FASTEST = 5  # times real time, which leaves a script time to answer


class Lab(Rig):
    """A rig with one participant. Between its frames, duties are done as often as `run` does them."""

    def __init__(self, site: Site, finder: FaceFinder, seed: int, fps: int = FPS) -> None:
        rng = np.random.default_rng(seed)
        super().__init__(Setup(replace(site, hours=None), finder, fps), rng, started=datetime.now())
        cast = Cast(self.world, site, rng)
        actor = cast.enter(np.array(site.visitor), rng.uniform(*ADULT_EYES))
        (cast.rng,) = rng.spawn(1)  # so that their choices do not depend on how many frames a script takes
        self.participant = Participant(cast, Shopper(actor, self.shop, cast.rng))

    def step(self) -> Step:
        while self.clock.t + OFTEN < (self._frames + 1) / self.fps - 1e-6:
            self.clock.t += OFTEN
            self.participant.update()
            self.do_duties()
        self.participant.update()
        return super().step()

    @contextmanager
    def running(self) -> Iterator[str]:
        """Steps on a thread of its own, and gives the staff page's link."""
        secret, stop = secrets.token_urlsafe(18), threading.Event()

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
