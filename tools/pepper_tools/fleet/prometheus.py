"""`pepper-app fleet prometheus`: the configuration and the alerts with which Prometheus watches the fleet."""

import shutil
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from pepper_app.errors import UserError
from pepper_tools.fleet.fleet_file import Fleet, Shop, write_privately
from pepper_tools.fleet.link import NO_SECRET, private_address
from pepper_tools.fleet.tunnels import local_ports

RULES = Path(__file__).with_name("pepper-rules.yml")


def configure(options: Namespace) -> None:
    shops, out = Fleet.read(options.fleet, options.only).shops, options.out
    ports = local_ports(options)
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
        print("Keep `pepper-app fleet tunnels` running, for the robots that are reached through SSH")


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
