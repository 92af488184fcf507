"""`pepper-app replay`: plays a recording that `run --record` made to today's core."""

from argparse import Namespace

from pepper_app.cli.printing import print_announcement
from pepper_app.errors import UserError
from pepper_app.interaction.events import Announcement
from pepper_app.records.journal import Journal
from pepper_app.runtime import recording


def replay(options: Namespace) -> None:
    if options.journal and options.journal.exists():
        raise UserError(f"{options.journal} exists already. Name a new file, so that no visit counts twice.")
    journal = Journal(options.journal)
    for event in recording.replay(options.recording, journal):
        if isinstance(event, Announcement):
            print_announcement(event, options.json)
    if problem := journal.flush():
        raise UserError(problem)
