"""The commands for many shops at once."""

from pathlib import Path
from typing import Any

from pepper_app.cli.options import Parser, add_command, day, number


def declare(commands: Any) -> None:
    summary = "Look after the robots of many shops"
    fleet = commands.add_parser("fleet", help=summary, description=summary)
    actions = fleet.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def add(name: str, handler: str, summary: str, asks: bool = True, out: str | None = None) -> Parser:
        action = add_command(actions, name, f"pepper_tools.fleet.{handler}", summary, json=asks, models=False)
        action.add_argument("--fleet", type=Path, default=Path("fleet.yaml"), metavar="FILE", help="(%(default)s)")
        action.add_argument("--only", action="append", metavar="NAME", help="a shop or a group; may be repeated")
        if asks:
            patience = "how long to wait for a robot (%(default)s)"
            action.add_argument("--patience", type=number(float, 0.1, 3600), default=30, metavar="S", help=patience)
        if out:
            action.add_argument("--out", type=Path, default=Path(), metavar="DIR", help=f"for {out} (here)")
        return action

    add("login", "login:login", "Fetch each robot's secret over SSH", asks=False)
    add("robots", "login:print_robots", "Print the robots' names, for deploy.sh", asks=False)
    add("status", "status:status", "Show each robot's health, release, list and last display test", out="the page")

    push = add("push", "push:push", "Send a product list, behaviours or pictures to every shop")
    push.add_argument("files", nargs="*", type=Path, metavar="FILE", help="or a folder; with none, only what waits")
    push.add_argument("--yes", action="store_true", help="apply the changes without asking")
    push.add_argument("--anew", action="store_true", help="forget the files that wait from earlier runs")
    push.add_argument(
        "--column", action="append", metavar="HEADING=MEANING", help="as in 'PV TTC=price'; may be repeated"
    )
    push.add_argument("--encoding", help="the list's, as in cp932")

    report = add("report", "journals:report", "Gather the journals into one report", out="the report and the journals")
    report.add_argument("--since", type=day, default="0001-01-01", metavar="YYYY-MM-DD")
    report.add_argument("--until", type=day, default="9999-12-31", metavar="YYYY-MM-DD")

    summary = "Write Prometheus's configuration and alerts"
    prometheus = add("prometheus", "prometheus:configure", summary, asks=False, out="the files")
    tunnels = add("tunnels", "tunnels:keep_open", "Keep SSH tunnels open for Prometheus", asks=False)
    for action in (prometheus, tunnels):
        port = "the first local port for SSH tunnels (%(default)s)"
        action.add_argument("--port", type=number(int, 1024, 60000), default=19001, help=port)
