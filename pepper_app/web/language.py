"""Chooses the language of the staff page, and of the answers to its requests."""

from typing import Any

from flask import Flask, g, render_template, request

from pepper_app.languages import LANGUAGES, Language
from pepper_app.templates import localised
from pepper_app.translation import PAGES, catalogue, staff_language, staff_locale, staff_reading

HEADER = "Pepper-Language"  # not Accept-Language, which a browser would add to programs' requests too


def _offered() -> dict[str, Language]:
    return {language.code: language for language in LANGUAGES.values() if language.has_staff_pages}


def answer_in_the_language_asked_for(app: Flask) -> None:
    localised(app.jinja_env)

    @app.before_request
    def choose() -> None:
        if (code := request.headers.get(HEADER)) and code in _offered():
            g.language = staff_language.set(code)

    @app.teardown_request
    def forget(_: Any) -> None:
        if "language" in g:
            staff_language.reset(g.pop("language"))


def staff_page_for(site_language: str) -> str:
    """In the language that was chosen in this browser, or else in the site's."""
    offered = _offered()
    wishes = (request.cookies.get("staff_language", ""), LANGUAGES[site_language].code, "en")
    with staff_reading(code := next(wish for wish in wishes if wish in offered)):
        others = LANGUAGES.values() if code != "en" else ()
        names = {language.name: language.locale.get_display_name(staff_locale()) for language in others}
        return render_template("staff.html", languages=offered, texts=names | catalogue(code, PAGES))
