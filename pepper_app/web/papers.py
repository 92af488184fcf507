"""The routes for the report, the notices, the journal and its retention period."""

import sqlite3
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, abort, current_app

from pepper_app.records.journal_file import read_journal
from pepper_app.records.papers import notices
from pepper_app.records.report import Report
from pepper_app.records.retention import MOST_DAYS, Unconfirmed
from pepper_app.translation import for_staff
from pepper_app.web.json_request import JsonRequest
from pepper_app.web.shop import Shop


def papers_api(shop: Shop) -> Blueprint:
    api = Blueprint("papers", __name__)

    def journal() -> Path:
        return shop.journal.path or abort(404, "This application keeps no journal.")

    @api.get("/report/<name>")
    def report(name: str) -> Response:
        figures, store = Report(), shop.site.store
        figures.add(
            journal(),
            name=(store.name or for_staff("This store")) + current_app.config.get("AFTER_THE_STORES_NAME", ""),
        )
        if name == "report.html":
            return Response(figures.page(store))
        return Response(figures.tables().get(name) or abort(404), mimetype="text/csv")

    @api.get("/notices/<name>")
    def notice(name: str) -> Response:
        return Response(
            notices(shop.site, shop.journal.retention(shop.site.retention_days).days).get(name) or abort(404)
        )

    @api.get("/journal")
    def whole_journal() -> Response:
        """A copy that is whole, even while visits are being added."""
        with read_journal(journal()) as contents, closing(sqlite3.connect(":memory:")) as copy:
            contents.database.backup(copy)
            return Response(copy.serialize(), mimetype="application/vnd.sqlite3")

    @api.get("/retention")
    def retention() -> dict[str, Any]:
        kept = shop.journal.retention(shop.site.retention_days)
        proposed = kept.proposed if kept.proposed == shop.site.retention_days else None
        return {"days": kept.days, "proposed": proposed, "overdue": kept.overdue}

    @api.post("/retention/preview")
    def preview_retention() -> dict[str, Any]:
        return asdict(shop.journal.propose(_days(JsonRequest())))

    @api.put("/retention")
    def keep_for() -> tuple[str, int]:
        body = JsonRequest()
        try:
            shop.journal.keep_for(_days(body), round(body.number("records", 0, 1e9)) if body.has("records") else None)
        except Unconfirmed as error:
            abort(409, f"{error} Confirm that number.")
        return "", 204

    return api


def _days(body: JsonRequest) -> int:
    return round(body.number("days", 1, MOST_DAYS))
