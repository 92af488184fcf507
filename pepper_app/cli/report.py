"""`pepper-app report`: visitor figures from one store or many."""

import os
from argparse import Namespace
from pathlib import Path

from pepper_app.cli.options import print_json
from pepper_app.records.report import Report
from pepper_app.site.setting import Setting
from pepper_app.text import tidy
from pepper_app.translation import staff_reading

JOURNAL = "journal.sqlite"


def report(options: Namespace) -> None:
    figures = Report()
    for path, name in dict(map(_journal_and_name, options.journals)).items():
        figures.add(path, options.since, options.until, name)
    if options.json:
        print_json(figures.as_json())
        return
    with staff_reading(options.language):
        write_report(figures, options.out)


def write_report(figures: Report, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for name, text in ({"report.html": figures.page()} | figures.tables()).items():
        (out / f"visitors-{name}").write_text(text, "utf-8", newline="")
    print(f"Wrote {out / 'visitors-report.html'}, and four CSV files beside it")


def journal_in(file_or_folder: Path) -> Path:
    path = file_or_folder.expanduser().resolve()
    return path / JOURNAL if path.is_dir() else path


def _journal_and_name(argument: Path) -> tuple[Path, str]:
    """The argument is a journal or its folder, and may start with the store's name and "="."""
    name, _, given = ("", "", str(argument)) if argument.expanduser().exists() else str(argument).rpartition("=")
    path = journal_in(Path(given))
    name = name or (_store_in(path.parent) if path.name == JOURNAL else path.stem)
    return path, tidy(os.fsencode(name).decode(errors="replace"))


def _store_in(folder: Path) -> str:
    """A robot's data folder has the site beside the journal."""
    keys = Setting.read(folder / "site.yaml").entries() if (folder / "site.yaml").is_file() else {}
    return keys["name"].text() if "name" in keys else folder.name
