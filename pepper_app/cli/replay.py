"""`pepper-app replay`: decides again on a recording that `run --record` made."""

from argparse import Namespace

from pepper_app.cli.printing import print_announcement
from pepper_app.runtime import recording


def replay(options: Namespace) -> None:
    for event in recording.replay(options.recording):
        print_announcement(event, options.json)
