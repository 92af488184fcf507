"""Declares the subcommands of `pepper-app`, runs the chosen one, and turns a user's mistake into one line."""

import io
import logging
import math
import os
import pkgutil
import sys
from collections.abc import Sequence
from importlib.metadata import entry_points
from pathlib import Path

from pepper_app.cli.options import Parser, add_command, day, host_and_port, number, numbers
from pepper_app.errors import UserError

DATA = Path("~/.local/share/pepper-app")
# Read by native libraries as they load.
ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",  # our matrices are too small to share out
    "OPENCV_FOR_THREADS_NUM": "1",
    "OPENCV_LOG_LEVEL": "SILENT",
    "OPENCV_FFMPEG_LOGLEVEL": "-8",
    "OPENCV_IO_MAX_IMAGE_PIXELS": "210000000",
}


def build_parser() -> Parser:
    parser = Parser(prog="pepper-app", description="Joint attention for the Pepper robot.")
    parser.add_argument("--models", type=Path, metavar="DIR", help="use the models in DIR")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    run = add_command(commands, "run", "pepper_app.cli.run:run", "Run the application on a robot or a simulator")
    run.add_argument("--robot", required=True, metavar="URL", help="tcp://HOST:9559, or tcps://HOST:9503 on NAOqi 2.9")
    run.add_argument("--site", required=True, metavar="FILE", help="a site file, or table, study or store")
    run.add_argument("--fps", type=number(int, 3, 30), default=15, help="frames a second to ask of the camera (15)")
    run.add_argument("--seconds", type=number(float, 0), default=math.inf, metavar="N", help="stop after N seconds")

    run.add_argument(
        "--data", type=Path, default=DATA, metavar="DIR", help="for the journal and the secret (%(default)s)"
    )
    pages = "where the staff and tablet pages are served (a free port on 127.0.0.1)"
    run.add_argument("--listen", type=host_and_port, default=("127.0.0.1", 0), metavar="HOST:PORT", help=pages)
    run.add_argument("--record", type=Path, metavar="FILE", help="record observations, with no pictures, for `replay`")

    replay = add_command(
        commands, "replay", "pepper_app.cli.replay:replay", "Decide again on a recording", models=False
    )
    replay.add_argument("recording", type=Path, metavar="FILE")

    report = add_command(commands, "report", "pepper_app.cli.report:report", "Visitor figures", models=False)
    report.add_argument(
        "journals", nargs="*", type=Path, default=[DATA], metavar="[STORE=]JOURNAL", help="default: that of `run`"
    )
    report.add_argument("--out", type=Path, default=Path(), metavar="DIR", help="for the page and the CSV files (here)")
    report.add_argument("--since", type=day, default="0001-01-01", metavar="YYYY-MM-DD")
    report.add_argument("--until", type=day, default="9999-12-31", metavar="YYYY-MM-DD")

    summary = "Write a sign for the display, and the privacy facts"
    notices = add_command(
        commands, "notices", "pepper_app.cli.notices:write_notices", summary, json=False, models=False
    )
    notices.add_argument("site", metavar="SITE", help="a site file, or table, study or store")
    notices.add_argument("--out", type=Path, default=Path(), metavar="DIR", help="for the two pages (here)")

    analyze = add_command(
        commands, "analyze", "pepper_app.cli.analyze:analyze", "Find gaze in pictures, folders and videos"
    )
    analyze.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    analyze.add_argument(
        "--intrinsics", type=numbers(4, 0, 1e6), metavar="FX,FY,CX,CY", help="default: Pepper's camera"
    )
    analyze.add_argument("--site", metavar="FILE", help="also say which of this site's objects each face looks at")
    head = "with --site: the head's angles in degrees, left and down positive (0,0)"
    analyze.add_argument("--head", type=numbers(2, -120, 120), default=[0, 0], metavar="YAW,PITCH", help=head)
    scene = "find where each look ends from the whole picture; it downloads DINOv2 once"
    analyze.add_argument("--scene", action="store_true", help=scene)
    analyze.add_argument("--heads", type=Path, metavar="CSV", help="as --scene, with boxes of heads that face away")
    analyze.add_argument("--out", type=Path, metavar="DIR", help="write annotated copies into DIR")
    analyze.add_argument("--csv", type=Path, metavar="FILE", help="write a row for each face in each frame")
    analyze.add_argument("--looks", type=Path, metavar="FILE", help="write a row for each look in a video, for ELAN")

    check = add_command(commands, "check", "pepper_app.cli.check:check", "Validate a site and print it", models=False)
    check.add_argument("site", metavar="SITE", help="a site file, or table, study or store")

    doctor = add_command(commands, "doctor", "pepper_app.cli.doctor:doctor", "Check this installation, and a robot")
    where = doctor.add_mutually_exclusive_group()
    where.add_argument("--robot", metavar="URL", help="on a robot, the default is that robot")
    where.add_argument("--self-test", action="store_true", help="check the installation alone")

    summary = "Check a robot, move its head and arms, and write the results to a file that you can send us"
    first_day = add_command(commands, "first-day", "pepper_app.cli.first_day:first_day", summary, json=False)
    first_day.add_argument("--robot", metavar="URL", help="on a robot, the default is that robot")
    first_day.add_argument("--out", type=Path, default="first-day.json", metavar="FILE", help="default: %(default)s")
    first_day.set_defaults(self_test=False)

    summary = "What the robot starts at boot: waits for NAOqi, runs, and keeps a log"
    service = add_command(commands, "service", "pepper_app.cli.service:serve", summary, json=False)
    service.add_argument("home", type=Path, metavar="DIR", help="holds data/ and logs/")
    service.add_argument("--robot", metavar="URL", help="default: the robot that it runs on")
    pages = "where the staff and tablet pages are served (port 8080, on every network)"
    service.add_argument("--listen", type=host_and_port, default=("0.0.0.0", 8080), metavar="HOST:PORT", help=pages)

    for plugin in entry_points(group="pepper_app.commands"):
        plugin.load()(commands)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    for name, value in ENVIRONMENT.items():
        os.environ.setdefault(name, value)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the terminal cannot show must not end a run
    logging.basicConfig(format="%(message)s")
    for package in ("pepper_app", "pepper_tools"):
        logging.getLogger(package).setLevel(logging.INFO)
    try:
        options = build_parser().parse_args(arguments)
        return pkgutil.resolve_name(options.handler)(options) or 0
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except UserError as error:
        print(f"pepper-app: {error}", file=sys.stderr)
    except OSError as error:
        print(f"pepper-app: {error}. Check the path, its permissions and the free space.", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 2
