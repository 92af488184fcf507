"""Pages to print or send: the sign, the privacy facts and the report. Each needs no other file, and runs no script."""

import base64
from pathlib import Path
from typing import Any

import jinja2

from pepper_app.site.layout import in_words
from pepper_app.site.model import Site
from pepper_app.site.pictures import for_a_page
from pepper_app.site.store import Store
from pepper_app.templates import templates_in
from pepper_app.translation import translate

TEMPLATES = templates_in(Path(__file__).with_name("paper"))
TEMPLATES.filters |= {"in_words": in_words}


def fill_in(template: str | jinja2.Template, store: Store, **fields: Any) -> str:
    logo = None
    if store.logo:
        content, media_type = for_a_page(store.logo)
        logo = f"data:{media_type};base64,{base64.b64encode(content).decode()}"
    return TEMPLATES.get_template(template).render(fields, branding=store, logo=logo)


def notices(site: Site, days: int | None) -> dict[str, str]:
    """The sign for the display, in the site's language, and the facts for a data protection officer; by file name.

    `days` is the period for which the journal keeps records, if it has one.
    """

    def for_visitors(english: str, **fields: object) -> str:
        return translate(english, site.page_language).format(**fields)

    facts = {"days": days, "listens": site.listen}
    return {
        "sign.html": fill_in("sign.html", site.store, _=for_visitors, language=site.page_language, **facts),
        "privacy.html": fill_in("privacy.html", site.store, **facts),
    }
