"""Pages to print or send: the sign, the privacy facts and the report. Each needs no other file, and runs no script."""

import base64
from pathlib import Path
from typing import Any

import jinja2

from pepper_app.languages import LANGUAGES
from pepper_app.site.layout import in_words
from pepper_app.site.model import Site
from pepper_app.site.pictures import for_a_page
from pepper_app.site.store import Store

_TEMPLATES = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).with_name("paper")), autoescape=True)
_TEMPLATES.filters |= {"thousands": "{:,}".format, "in_words": in_words}


def fill_in(template: str, store: Store, **fields: Any) -> str:
    logo = None
    if store.logo:
        content, media_type = for_a_page(store.logo)
        logo = f"data:{media_type};base64,{base64.b64encode(content).decode()}"
    return _TEMPLATES.get_template(template).render(fields, branding=store, logo=logo)


def notices(site: Site) -> dict[str, str]:
    """The sign for the display, in the site's language, and the facts for a data protection officer; by file name."""
    texts = LANGUAGES[site.language].texts("sign")
    texts["kept"] = texts["kept"].format(days=site.retention_days)
    return {
        "sign.html": fill_in("sign.html", site.store, texts=texts, language=site.page_language),
        "privacy.html": fill_in("privacy.html", site.store, days=site.retention_days),
    }
