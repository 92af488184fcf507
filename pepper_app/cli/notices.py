"""`pepper-app notices`: writes the sign for a display, and the facts for a data protection officer."""

import logging
from argparse import Namespace
from datetime import datetime
from pathlib import Path

from pepper_app.cli.options import DATA
from pepper_app.cli.report import JOURNAL, journal_in
from pepper_app.records.papers import notices
from pepper_app.records.retention import USUAL_DAYS, retention_of
from pepper_app.site.parser import load_site
from pepper_app.translation import staff_reading

log = logging.getLogger(__name__)


def write_notices(options: Namespace) -> None:
    site = load_site(options.site)
    with staff_reading(options.language):
        pages = notices(site, _days_in_force(options, site.retention_days))
    options.out.mkdir(parents=True, exist_ok=True)
    for name, page in pages.items():
        (options.out / f"pepper-{name}").write_text(page, "utf-8")
        print(f"Wrote {options.out / f'pepper-{name}'}")


def _days_in_force(options: Namespace, asked: int | None) -> int | None:
    usual = (Path(options.site).with_name(JOURNAL), DATA.expanduser() / JOURNAL)
    if journal := journal_in(options.journal) if options.journal else next(filter(Path.is_file, usual), None):
        log.info("The retention period is that of %s", journal)
        return retention_of(journal, datetime.now(), asked).days
    days = asked or USUAL_DAYS
    log.info("No journal is here, so the pages say %d days. Set the same under Reports on the staff page.", days)
    return days
