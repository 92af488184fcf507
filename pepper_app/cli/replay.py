"""`pepper-app replay`."""

from argparse import Namespace

from pepper_app.cli.options import print_event, print_json
from pepper_app.runtime import recording


def replay(options: Namespace) -> None:
    for event in recording.replay(options.recording):
        print_json(event) if options.json else print_event(event)
