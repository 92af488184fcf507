"""`pepper-app fleet tunnels`: local ports for Prometheus, which cannot use SSH itself."""

import subprocess
from argparse import Namespace

from pepper_app.cli.options import stop_on_signals
from pepper_app.errors import UserError
from pepper_tools.deploy.host import need_programs
from pepper_tools.fleet.fleet_file import Fleet, Shop
from pepper_tools.fleet.link import SSH

RETRY_AFTER = 10


def local_ports(options: Namespace) -> dict[Shop, int]:
    """They are numbered over the whole fleet, so a shop has the same one whichever are chosen."""
    chosen = Fleet.read(options.fleet, options.only).shops
    numbered = enumerate(Fleet.read(options.fleet).shops, options.port)
    return {shop: port for port, shop in numbered if shop.user and shop in chosen}


def keep_open(options: Namespace) -> None:
    if not (ports := local_ports(options)):
        raise UserError("No robot is reached through SSH, so Prometheus needs no tunnel.")
    need_programs(ssh="openssh-client")
    stop, tunnels = stop_on_signals(), dict[Shop, subprocess.Popen]()
    try:
        while not stop.is_set():
            for shop, port in ports.items():
                if shop not in tunnels or tunnels[shop].poll() is not None:
                    forward = ("-N", "-oExitOnForwardFailure=yes", "-L", f"127.0.0.1:{port}:127.0.0.1:{shop.port}")
                    tunnels[shop] = subprocess.Popen([*SSH, *forward, shop.login], stdin=subprocess.DEVNULL)
            stop.wait(RETRY_AFTER)
    finally:
        for tunnel in tunnels.values():
            tunnel.terminate()
            tunnel.wait()
