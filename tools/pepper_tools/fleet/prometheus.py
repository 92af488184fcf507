"""`pepper-app fleet prometheus`: the configuration and the alerts with which Prometheus watches the fleet."""

import shlex
import shutil
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from pepper_app.errors import UserError
from pepper_tools.fleet.fleet_file import Fleet, Shop, write_privately
from pepper_tools.fleet.link import NO_SECRET, SSH, private_address

RULES = Path(__file__).with_name("pepper-rules.yml")
TUNNELS = """#!/bin/sh
# Keeps a tunnel open to each robot that Prometheus reaches through SSH, until it is stopped.
trap 'trap - EXIT INT TERM; kill $tunnels' EXIT INT TERM
tunnel() (
    trap 'kill $!; exit' TERM
    while true; do
        "$@" & wait $!
        sleep 10 & wait $!
    done
)
{tunnels}wait
"""


def configure(options: Namespace) -> None:
    shops, out = Fleet.read(options.fleet, options.only).shops, options.out
    ports = {shop: port for port, shop in enumerate((shop for shop in shops if shop.user), options.port)}
    configuration = {
        "global": {"scrape_interval": "30s", "scrape_timeout": "20s", "evaluation_interval": "30s"},
        "rule_files": [RULES.name],
        "alerting": {"alertmanagers": [{"static_configs": [{"targets": ["127.0.0.1:9093"]}]}]},
        "scrape_configs": [_job(shop, ports.get(shop)) for shop in shops],
    }
    out.mkdir(parents=True, exist_ok=True)
    write_privately(out / "pepper-prometheus.yml", yaml.safe_dump(configuration, allow_unicode=True, sort_keys=False))
    shutil.copyfile(RULES, out / RULES.name)
    print(f"Wrote {out / 'pepper-prometheus.yml'}, which holds the secrets, and {RULES.name} beside it")
    if ports:
        forward = (*SSH, "-N", "-oExitOnForwardFailure=yes", "-L")
        commands = ([*forward, f"127.0.0.1:{port}:127.0.0.1:{shop.port}", shop.login] for shop, port in ports.items())
        lines = "".join(f'tunnel {shlex.join(command)} & tunnels="$tunnels $!"\n' for command in commands)
        (out / "pepper-tunnels.sh").write_text(TUNNELS.format(tunnels=lines), "utf-8")
        print(f"Keep `sh {out / 'pepper-tunnels.sh'}` running, for the robots that are reached through SSH")


def _job(shop: Shop, tunnel: int | None) -> dict[str, Any]:
    """Each robot has a secret of its own, and so needs a job of its own."""
    if not shop.secret:
        raise UserError(f"{shop.name}: {NO_SECRET}")
    if not tunnel:
        with suppress(OSError):  # the name of a robot that is off may not resolve
            private_address(shop)
    target = f"127.0.0.1:{tunnel}" if tunnel else f"{shop.host}:{shop.port}"
    return {
        "job_name": f"pepper {shop.name}",
        "metrics_path": "/api/metrics",
        "follow_redirects": False,
        "authorization": {"credentials": shop.secret},
        "static_configs": [{"targets": [target], "labels": {"job": "pepper", "shop": shop.name, "group": shop.group}}],
    }
