"""`pepper-app notices`: writes the sign for a display, and the facts for a data protection officer."""

from argparse import Namespace

from pepper_app.records.papers import notices
from pepper_app.site.parser import load_site


def write_notices(options: Namespace) -> None:
    pages = notices(load_site(options.site))
    options.out.mkdir(parents=True, exist_ok=True)
    for name, page in pages.items():
        (options.out / f"pepper-{name}").write_text(page, "utf-8")
        print(f"Wrote {options.out / f'pepper-{name}'}")
