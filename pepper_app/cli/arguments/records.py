"""The commands that report on visitors, and inform them."""

from pathlib import Path
from typing import Any

from pepper_app.cli.options import DATA, add_command, day, number


def declare(commands: Any) -> None:
    report = add_command(commands, "report", "pepper_app.cli.report:report", "Visitor figures", models=False)
    report.add_argument(
        "journals", nargs="*", type=Path, default=[DATA], metavar="[STORE=]JOURNAL", help="default: that of `run`"
    )
    report.add_argument("--out", type=Path, default=Path(), metavar="DIR", help="for the page and the CSV files (here)")
    report.add_argument("--since", type=day, default="0001-01-01", metavar="YYYY-MM-DD")
    report.add_argument("--until", type=day, default="9999-12-31", metavar="YYYY-MM-DD")
    report.add_argument("--language", default="en", metavar="CODE", help="of the page: en, fr or ja (en)")

    summary = "Write a sign for the display, and the privacy facts"
    notices = add_command(
        commands, "notices", "pepper_app.cli.notices:write_notices", summary, json=False, models=False
    )
    notices.add_argument("site", metavar="SITE", help="a site file, or table, study or store")
    notices.add_argument("--out", type=Path, default=Path(), metavar="DIR", help="for the two pages (here)")
    notices.add_argument("--language", default="en", metavar="CODE", help="of the privacy facts: en, fr or ja (en)")
    notices.add_argument(
        "--journal", type=Path, help="for its retention period (the one beside the site, or else that of `run`)"
    )

    summary = "Show or set how long a journal keeps its records"
    retention = add_command(commands, "retention", "pepper_app.cli.retention:retention", summary, models=False)
    retention.add_argument("journal", nargs="?", type=Path, default=DATA, help="or its folder (that of `run`)")
    retention.add_argument("--days", type=number(int, 1, 3650), help="the new period")
    retention.add_argument("--confirm", type=number(int, 0), metavar="RECORDS", help="the number that will be deleted")
