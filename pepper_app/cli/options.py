"""Helpers for declaring subcommands. They import nothing heavy, so that --help answers at once."""

import argparse
import json
import math
import signal
import threading
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any, NoReturn

from pepper_app.errors import UserError

AUDIENCES = {
    "To try it": ("demo", "rehearse", "sim"),
    "For a shop": ("plan", "check", "notices", "report", "retention", "fleet"),
    "For a robot": ("run", "doctor", "first-day", "service"),
    "For a lab": ("analyze", "regions", "evaluate-looks", "collect", "replay"),
    "For the models": ("evaluate", "finetune", "export", "import-model", "train", "train-scene", "evaluate-scene"),
}  # the rest are for developers
DATA = Path("~/.local/share/pepper-app")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}. See `{self.prog} --help`.")


def add_command(
    commands: Any, name: str, handler: str, summary: str, *, json: bool = True, models: bool = True
) -> Parser:
    """Declares a subcommand. `handler` is "module:function", is imported only to run, and may return an exit status."""
    parser: Parser = commands.add_parser(name, help=summary, description=summary)
    parser.set_defaults(handler=handler)
    if json:
        parser.add_argument("--json", action="store_true", help="print JSON")
    if models:
        parser.add_argument(
            "--models", type=Path, metavar="DIR", default=argparse.SUPPRESS, help="use the models in DIR"
        )
    return parser


def add_seed(parser: Parser) -> None:
    parser.add_argument("--seed", type=number(int, 0, 999_999), default=0, help="default: %(default)s")


def number(kind: type, lowest: float, highest: float = math.inf) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        try:
            if lowest <= (value := kind(text)) <= highest:
                return value
        except ValueError:
            pass
        span = f"of {lowest:g} or more" if highest == math.inf else f"from {lowest:g} to {highest:g}"
        raise argparse.ArgumentTypeError(f"'{text}' is not a {'whole ' if kind is int else ''}number {span}")

    return parse


def numbers(count: int, lowest: float, highest: float) -> Callable[[str], list[float]]:
    def parse(text: str) -> list[float]:
        parts = text.split(",")
        if len(parts) != count:
            raise argparse.ArgumentTypeError(f"give {count} numbers, with commas between them and points for decimals")
        return [number(float, lowest, highest)(part) for part in parts]

    return parse


def day(text: str) -> str:
    return date.fromisoformat(text).isoformat()


def host_and_port(text: str) -> tuple[str, int]:
    host, _, port = text.rpartition(":")
    return host or "127.0.0.1", number(int, 0, 65535)(port)


def print_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False), flush=True)


def stop_on_signals() -> threading.Event:
    """Ctrl-C, SIGTERM and a closed terminal set the event, so that the robot is handed back in good order."""
    stop = threading.Event()
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: stop.set())
    return stop
