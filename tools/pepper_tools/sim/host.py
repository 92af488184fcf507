"""Hosts the simulator's services on real `qi` sockets."""

import logging
from argparse import Namespace
from typing import Any

import numpy as np

from pepper_app.cli.options import stop_on_signals
from pepper_app.errors import UserError
from pepper_app.robot.connect import full_url
from pepper_app.robot.qi_link import import_qi
from pepper_app.site.parser import load_site
from pepper_tools.sim.director import Director
from pepper_tools.sim.service import Service
from pepper_tools.sim.services import naoqi
from pepper_tools.sim.world import WallClock, World

log = logging.getLogger(__name__)


def serve(services: dict[str, Service], url: str) -> Any:
    """Returns the `qi` session, which the caller closes."""
    session = import_qi().Session()
    try:
        session.listenStandalone(url)
    except RuntimeError as error:
        raise UserError(
            f"Cannot listen at {url} ({error}). Give --listen a free tcp:// port on this machine."
        ) from error
    for name, service in services.items():
        session.registerService(name, service)
    return session


def host(options: Namespace) -> None:
    site, rng = load_site(options.site), np.random.default_rng(options.seed)
    world = World(site, rng, WallClock())
    world.flap_is_open = not options.close_flap
    Director(world, site, rng)
    session, stop = serve(naoqi(world, options.naoqi), full_url(options.listen)), stop_on_signals()
    world.photograph()  # the renderer compiles on first use, which a client's timeout would not wait for
    log.info("A simulated Pepper listens at %s", session.endpoints()[0])
    while not stop.wait(0.2):
        world.advance()
    session.close()
