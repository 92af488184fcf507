"""Declares the subcommands of `pepper-app`, runs the chosen one, and turns a user's mistake into one line."""

import io
import logging
import os
import pkgutil
import sys
from argparse import SUPPRESS, RawTextHelpFormatter
from collections.abc import Sequence
from importlib.metadata import entry_points
from pathlib import Path

from pepper_app.cli.arguments import analysis, records, running, sites
from pepper_app.cli.options import AUDIENCES, Parser
from pepper_app.errors import UserError

# Read by native libraries as they load.
ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",  # our matrices are too small to share out
    "OPENCV_FOR_THREADS_NUM": "1",
    "OPENCV_LOG_LEVEL": "SILENT",
    "OPENCV_FFMPEG_LOGLEVEL": "-8",
    "OPENCV_IO_MAX_IMAGE_PIXELS": "210000000",
}


def build_parser() -> Parser:
    parser = Parser(
        prog="pepper-app", description="Joint attention for the Pepper robot.", formatter_class=RawTextHelpFormatter
    )
    parser.add_argument("--models", type=Path, metavar="DIR", help="use the models in DIR")
    commands = parser.add_subparsers(metavar="COMMAND", required=True, help=SUPPRESS, prog=parser.prog)
    for arguments in (running, records, analysis, sites):
        arguments.declare(commands)
    for plugin in entry_points(group="pepper_app.commands"):
        plugin.load()(commands)
    parser.usage = "%(prog)s [--models DIR] COMMAND [--help] ..."
    parser.epilog = _by_audience({name: command.description or "" for name, command in commands.choices.items()})
    return parser


def _by_audience(summaries: dict[str, str]) -> str:
    rest = tuple(name for name in summaries if not any(name in names for names in AUDIENCES.values()))
    groups = {
        audience: [f"  {name:<16}{summaries[name]}" for name in names if name in summaries]
        for audience, names in (AUDIENCES | {"For developers": rest}).items()
    }
    return "\n\n".join("\n".join([f"{audience}:", *lines]) for audience, lines in groups.items() if lines)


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
