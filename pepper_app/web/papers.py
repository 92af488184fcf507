"""The routes for what staff print or download: the report, the notices and the journal."""

import sqlite3
from contextlib import closing
from pathlib import Path

from flask import Blueprint, Response, abort, current_app

from pepper_app.records.journal_file import read_journal
from pepper_app.records.papers import notices
from pepper_app.records.report import Report
from pepper_app.shop.shop import Shop


def papers_api(shop: Shop) -> Blueprint:
    api = Blueprint("papers", __name__)

    def journal() -> Path:
        return shop.journal.path or abort(404, "This application keeps no journal.")

    @api.get("/report/<name>")
    def report(name: str) -> Response:
        figures, store = Report(), shop.site.store
        figures.add(journal(), name=(store.name or "This store") + current_app.config.get("AFTER_THE_STORES_NAME", ""))
        if name == "report.html":
            return Response(figures.page(store))
        return Response(figures.tables().get(name) or abort(404), mimetype="text/csv")

    @api.get("/notices/<name>")
    def notice(name: str) -> Response:
        return Response(notices(shop.site).get(name) or abort(404))

    @api.get("/journal")
    def whole_journal() -> Response:
        """A copy that is whole, even while visits are being added."""
        with read_journal(journal()) as contents, closing(sqlite3.connect(":memory:")) as copy:
            contents.database.backup(copy)
            return Response(copy.serialize(), mimetype="application/vnd.sqlite3")

    return api
