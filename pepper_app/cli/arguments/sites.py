"""The commands that check and plan a display."""

from typing import Any

from pepper_app.cli.options import add_command


def declare(commands: Any) -> None:
    check = add_command(commands, "check", "pepper_app.cli.check:check", "Validate a site and print it", models=False)
    check.add_argument("site", metavar="SITE", help="a site file, or table, study or store")
