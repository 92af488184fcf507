"""The routes with which staff change the shop's own data: the catalogue, pictures, settings and their history."""

import json
from collections.abc import Mapping
from typing import Any

from flask import Blueprint, Response, abort, request

from pepper_app.catalogue.columns import UNUSED
from pepper_app.catalogue.encoding import code_page_named
from pepper_app.catalogue.headings import MEANINGS
from pepper_app.errors import UserError
from pepper_app.messages import retold
from pepper_app.site.editor import SETTINGS
from pepper_app.site.pictures import file_name
from pepper_app.site.summary import catalogue_summary, column_proposal, display_changes, product_changes
from pepper_app.site.uploads import Reading
from pepper_app.text import tidy
from pepper_app.web.json_request import JsonRequest, json_body
from pepper_app.web.shop import Shop

DONE = "", 204
MOST_FILES = 1000


def editing_api(shop: Shop) -> Blueprint:
    api, editor = Blueprint("editing", __name__), shop.editor

    @api.get("/catalogue")
    def catalogue_in_use() -> Response:
        if "catalogue" not in shop.site.files:
            abort(404, "This site has no product list.")
        return Response(shop.site.catalogue.path.read_bytes(), mimetype="application/octet-stream")

    @api.put("/catalogue")
    def replace_catalogue() -> tuple[str, int]:
        editor.replace_catalogue(*_sent_list())
        return DONE

    @api.post("/catalogue/columns")
    def propose_columns() -> dict[str, Any]:
        return column_proposal(editor.inspect_catalogue(*_sent_list()))

    @api.post("/catalogue/preview")
    def preview_catalogue() -> dict[str, Any]:
        before, after = shop.site, editor.replace_catalogue(*_sent_list(), preview=True)
        changes = display_changes(before, after) | {"products": list(product_changes(before, after))}
        return catalogue_summary(after) | changes | {"doubts": list(map(retold, after.doubts))}

    @api.post("/batch")
    def load_files() -> dict[str, Any]:
        request.max_form_parts = MOST_FILES + 10
        files = [(tidy(file_name(one.filename or "")), one.stream) for one in request.files.getlist("files")]
        if not 0 < len(files) <= MOST_FILES:
            raise UserError(f"Send 1 to {MOST_FILES} files, as multipart/form-data parts that are named `files`.")
        preview = request.args.get("preview", "0").lower() not in ("0", "false")
        loaded = editor.load_files(files, _reading(request.values), preview)
        catalogue = loaded.after.catalogue
        listed = {"file": catalogue.path.name, "checksum": catalogue.checksum, "count": len(catalogue.listings)}
        return {
            "changed": loaded.changed,
            "products": list(product_changes(loaded.before, loaded.after)),
            "catalogue": listed if loaded.has_list else None,
            "behaviours": loaded.behaviours,
            "pictures": loaded.pictures,
            "unmatched": loaded.unmatched,
            "warnings": loaded.after.doubts,
        }

    @api.put("/picture")
    def set_picture() -> dict[str, list[str]]:
        name, product = request.args.get("name", "picture"), request.args.get("product")
        return {"products": editor.set_picture(name, request.get_data(), product)}

    @api.route("/logo", methods=["PUT", "DELETE"])
    def set_logo() -> tuple[str, int]:
        editor.set_logo(request.args.get("name", "logo"), request.get_data() if request.method == "PUT" else None)
        return DONE

    @api.patch("/settings")
    def change_settings() -> tuple[str, int]:
        settings = json_body()
        if not (isinstance(settings, dict) and settings and settings.keys() <= SETTINGS.keys()):
            raise UserError(f"Send a JSON object with any of {', '.join(SETTINGS)}.")
        if not all(map(_is_flat, settings.values())):
            raise UserError("Give each setting as a text, a number or null, or a list or object of texts.")
        editor.change_settings(settings)
        return DONE

    @api.get("/history")
    def history() -> list[dict[str, Any]]:
        versions = (
            vars(one) | {"at": one.time_in(shop.site.timezone), "what": retold(one.what), "undoes": retold(one.undoes)}
            for one in editor.versions[::-1]
        )
        return [{key: value for key, value in one.items() if key != "text"} for one in versions]

    @api.post("/restore")
    def restore() -> tuple[str, int]:
        editor.file.restore(int(JsonRequest().number("version", 1, 1e8)))
        return DONE

    return api


def _sent_list() -> tuple[str, bytes, Reading]:
    return request.args.get("name", "catalogue.csv"), request.get_data(), _reading(request.args)


def _reading(fields: Mapping[str, str]) -> Reading:
    encoding = code_page_named(fields["encoding"]) if fields.get("encoding") else None
    if fields.get("encoding") and not encoding:
        raise UserError("Give an encoding such as cp1252 or cp932.")
    if "columns" not in fields:
        return Reading(None, encoding)
    try:
        columns = {tidy(heading): meaning for heading, meaning in json.loads(fields["columns"]).items()}
    except (ValueError, AttributeError, RecursionError) as error:
        raise UserError("Give the columns as a JSON object, with a meaning for each heading.") from error
    for heading, meaning in columns.items():
        if meaning not in (UNUSED, *MEANINGS):
            raise UserError(f"The column '{heading}' has no known meaning. Give one such as name, price or unused.")
    return Reading(columns, encoding)


def _is_flat(value: Any) -> bool:
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return len(parts) <= 100 and all(isinstance(part, str) for part in parts)
