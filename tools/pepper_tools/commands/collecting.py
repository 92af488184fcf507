"""The command that records a dataset."""

from pathlib import Path
from typing import Any

from pepper_app.cli.options import add_command, number


def declare(commands: Any) -> None:
    summary = "Record people who look where they are asked to"
    collect = add_command(commands, "collect", "pepper_tools.collect.main:collect", summary, json=False, models=False)
    collect.add_argument("dataset", type=Path, metavar="DATASET", help="the folder to make, or to carry on in")
    collect.add_argument("--robot", metavar="URL", help="as for `run`")
    collect.add_argument("--protocol", choices=["table", "screen"], default="table", help="default: %(default)s")
    collect.add_argument("--site", metavar="FILE", help="the objects and the mark of the table protocol")
    collect.add_argument("--lab", type=Path, metavar="FILE", help="screen, spots and second camera (the study's)")
    collect.add_argument("--rounds", type=number(int, 1, 50), metavar="N", help="looks at each target (3; screen: 1)")
    collect.add_argument("--consent", type=Path, metavar="FILE", help="your own text for participants to agree to")
    collect.add_argument("--port", type=number(int, 0, 65535), default=0, help="the page's port (any free one)")
    collect.add_argument("--erase", metavar="CODE", help="remove this participant from the dataset, and stop")
