"""`pepper-app report`: visitor figures from one journal or many."""

from argparse import Namespace

from pepper_app.cli.options import print_json
from pepper_app.shop.report import Report


def report(options: Namespace) -> None:
    figures = Report()
    for path in dict.fromkeys(path.expanduser().resolve() for path in options.journals):
        figures.add(path / "journal.sqlite" if path.is_dir() else path, options.since, options.until)
    if options.json:
        print_json(figures.as_json())
        return
    options.out.mkdir(parents=True, exist_ok=True)
    for name, text in ({"report.html": figures.page()} | figures.tables()).items():
        (options.out / f"visitors-{name}").write_text(text, "utf-8", newline="")
    print(f"Wrote {options.out / 'visitors-report.html'}, and two CSV files beside it")
