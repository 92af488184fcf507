"""The fleet's configuration and alerts, on a real Prometheus."""

import json
import shutil
import socket
import subprocess
from contextlib import suppress
from urllib.request import ProxyHandler, build_opener

import pytest
import yaml
from conftest import eventually, free_port

from pepper_app.cli.main import main
from pepper_tools.fleet.fleet_file import write_privately
from pepper_tools.fleet.prometheus import RULES

pytestmark = pytest.mark.skipif(not shutil.which("promtool"), reason="Debian's prometheus is not installed")


def configure(folder, robots, secrets):
    shops = [{"name": name, "robot": robot} for name, robot in robots.items()]
    (folder / "fleet.yaml").write_text(yaml.safe_dump({"shops": shops}))
    write_privately(folder / "fleet.secrets", yaml.safe_dump(secrets))
    assert main(["fleet", "prometheus", "--fleet", str(folder / "fleet.yaml"), "--out", str(folder)]) == 0
    return folder / "pepper-prometheus.yml"


def is_listening(address):
    with suppress(ConnectionRefusedError), socket.create_connection(address.split(":")):
        return True


def test_a_tunnel_leads_from_the_port_that_prometheus_asks_and_ends_with_its_command(tmp_path, start):
    robots = {"Lille": "nao@lille", "Lyon": "nao@lyon"}
    jobs = yaml.safe_load(configure(tmp_path, robots, dict.fromkeys(robots, "secret")).read_text())["scrape_configs"]
    (tmp_path / "ssh").write_text(f'#!/bin/sh\necho "$@"\nexec {shutil.which("sleep")} 60')
    (tmp_path / "ssh").chmod(0o755)
    tunnels = start("fleet", "tunnels", "--only", "Lyon", PATH=str(tmp_path))
    (target,) = jobs[1]["static_configs"][0]["targets"]
    assert tunnels.stdout.readline().endswith(f"-L {target}:127.0.0.1:8080 nao@lyon\n")
    tunnels.terminate()
    tunnels.communicate(timeout=30)  # which ends only when no tunnel holds the pipe


def test_the_configuration_is_valid_and_private(tmp_path):
    robots = {"銀座": "http://127.0.0.1:8081", "Lyon": "nao@lyon"}
    configuration = configure(tmp_path, robots, dict.fromkeys(robots, "-secret"))
    subprocess.run(["promtool", "check", "config", configuration], check=True)
    assert configuration.stat().st_mode & 0o777 == 0o600


def test_each_alert_fires_for_the_shop_in_trouble_and_no_other(tmp_path):
    days = {  # a value every 5 minutes, for a little over three days
        'up{job="pepper", shop="off"}': "1x890 0x10",
        'up{job="pepper", shop="restarted"}': "1x898 0x1",
        'pepper_fault{shop="hot", fault="neck"}': "0x890 1x10",
        'pepper_paused{shop="paused"}': "0x800 1x100",
        'pepper_resting{shop="paused"}': "0x900",
        'pepper_paused{shop="closed"}': "1x900",
        'pepper_resting{shop="closed"}': "1x900",
        'pepper_visits_total{shop="blind"}': "7x900",
        'pepper_visits_total{shop="busy"}': "0+1x900",
        'pepper_visits_total{shop="new"}': "_x800 0x100",
    }
    firing = {"off": "Unreachable", "hot": "Fault", "paused": "LeftPaused", "blind": "SeesNobody"}
    check = {
        "expr": 'count by (alertname, shop) (ALERTS{alertstate="firing"})',
        "eval_time": "75h",
        "exp_samples": [
            {"labels": f'{{alertname="Pepper{name}", shop="{shop}"}}', "value": 1} for shop, name in firing.items()
        ],
    }
    series = [{"series": name, "values": values} for name, values in days.items()]
    story = {"interval": "5m", "input_series": series, "promql_expr_test": [check]}
    (tmp_path / "test.yml").write_text(
        yaml.safe_dump({"rule_files": [str(RULES)], "evaluation_interval": "5m", "tests": [story]})
    )
    subprocess.run(["promtool", "test", "rules", tmp_path / "test.yml"], check=True)


@pytest.mark.slow
def test_prometheus_and_the_status_page_watch_a_running_application(tmp_path, start, cli):
    naoqi, pages, off, port = (f"127.0.0.1:{free_port()}" for _ in range(4))
    start("sim", "--listen", f"tcp://{naoqi}")
    (tmp_path / "site.yaml").write_text("objects: []")
    eventually(lambda: is_listening(naoqi))
    start("run", "--robot", f"tcp://{naoqi}", "--site", "site.yaml", "--data", "data", "--listen", pages)
    secret = eventually(lambda: (tmp_path / "data/secret").exists() and (tmp_path / "data/secret").read_text())
    robots = {"Lyon": f"http://{pages}", "Lille": f"http://{off}"}
    configuration = configure(tmp_path, robots, dict.fromkeys(robots, secret))
    # Sooner, and with no Alertmanager to call.
    quick = yaml.safe_load(configuration.read_text()) | {"alerting": {}}
    configuration.write_text(yaml.safe_dump(quick | {"global": dict.fromkeys(quick["global"], "1s")}))

    def shops_in(query):
        with (
            suppress(OSError),
            build_opener(ProxyHandler({})).open(f"http://{port}/api/v1/query?query={query}") as answer,
        ):
            return {one["metric"]["shop"] for one in json.load(answer)["data"]["result"]}

    command = [f"--config.file={configuration}", f"--storage.tsdb.path={tmp_path}/db", f"--web.listen-address={port}"]
    with subprocess.Popen(["prometheus", *command]) as prometheus:
        try:
            eventually(lambda: shops_in('ALERTS{alertname="PepperUnreachable"}') == {"Lille"})
            (tmp_path / "site.yaml").write_text("objcts: []")
            eventually(lambda: shops_in('ALERTS{alertname="PepperFault",fault="site"}') == {"Lyon"})
            for metric in ("pepper_visits_total", "pepper_paused", "pepper_resting"):
                assert shops_in(metric) == {"Lyon"}, metric
        finally:
            prometheus.terminate()
    lyon, lille = json.loads(cli("fleet", "status", "--json", status=1).stdout)["shops"]
    assert (lyon["state"], lille["state"]) == ("fault", "unreachable")
