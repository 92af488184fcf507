"""`pepper-app retention`: shows or sets how long a journal keeps its records."""

from argparse import Namespace
from datetime import datetime

from pepper_app.cli.options import print_json
from pepper_app.cli.report import journal_in
from pepper_app.errors import UserError
from pepper_app.records.journal import Journal
from pepper_app.records.retention import Unconfirmed, retention_of


def retention(options: Namespace) -> None:
    path = journal_in(options.journal)
    kept = retention_of(path, datetime.now())  # which refuses any other file
    if options.days:
        journal = Journal(path)
        try:
            journal.keep_for(options.days, options.confirm)
        except Unconfirmed as error:
            raise UserError(f"{error} To go ahead, add --confirm {error.proposal.records}.") from error
        kept = journal.retention()
    if options.json:
        print_json({"days": kept.days, "proposed": kept.proposed, "overdue": kept.overdue})
        return
    print(f"Records are kept for {kept.days} days." if kept.days else "Every record is kept until you give --days.")
    if kept.proposed:
        print(f"A site has asked for {kept.proposed} days. To take that up, give --days {kept.proposed}.")
    if kept.overdue:
        print(f"Records that are older by the date alone: {kept.overdue}. To delete them, give --days {kept.days}.")
