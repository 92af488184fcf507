"""A lab's commands: they record a dataset, draw regions on a video, and score the looks at those."""

from pathlib import Path
from typing import Any

from pepper_app.cli.options import add_command, add_seed, number


def declare(commands: Any) -> None:
    for add in (_add_collect, _add_regions, _add_evaluation):
        add(commands)


def _add_collect(commands: Any) -> None:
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


def _add_regions(commands: Any) -> None:
    summary, handler = "Draw named regions on a video, for `analyze --regions`", "pepper_tools.looks.page:draw_regions"
    regions = add_command(commands, "regions", handler, summary, json=False, models=False)
    regions.add_argument("source", type=Path, metavar="VIDEO", help="or a picture")
    regions.add_argument("file", type=Path, metavar="FILE", help="the regions' file, to make or to edit")
    regions.add_argument("--port", type=number(int, 0, 65535), default=0, help="the page's port (any free one)")


def _add_evaluation(commands: Any) -> None:
    summary = "Score `analyze --regions` on rendered pairs, or on a dataset's targets"
    looks = add_command(commands, "evaluate-looks", "pepper_tools.looks.evaluate:evaluate_looks", summary)
    looks.add_argument("dataset", nargs="?", type=Path, metavar="DATASET", help="default: rendered pairs at a table")
    looks.add_argument("--half", choices=["first", "second"], help="only every other person, by sorted name")
    looks.add_argument("--pairs", type=number(int, 1, 1000), default=6, metavar="N", help="for each seating (6)")
    looks.add_argument("--seconds", type=number(int, 2, 600), default=20, metavar="N", help="of each pair (20)")
    add_seed(looks)
