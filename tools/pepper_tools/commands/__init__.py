"""Adds the workstation's subcommands to `pepper-app`."""

from typing import Any

from pepper_tools.commands import collecting, fleet, models, simulation


def add_commands(commands: Any) -> None:
    for arguments in (simulation, fleet, collecting, models):
        arguments.declare(commands)
