"""The routes with which staff change the shop's own data: the catalogue, pictures, settings and their history."""

from dataclasses import asdict
from typing import Any

from flask import Blueprint, request

from pepper_app.errors import UserError
from pepper_app.shop.shop import Shop
from pepper_app.site.editor import SETTINGS
from pepper_app.site.summary import catalogue_summary, display_changes
from pepper_app.web.json_request import JsonRequest, json_body

DONE = "", 204


def editing_api(shop: Shop) -> Blueprint:
    api, editor = Blueprint("editing", __name__), shop.editor

    @api.put("/catalogue")
    def replace_catalogue() -> tuple[str, int]:
        editor.replace_catalogue(request.args.get("name", "catalogue.csv"), request.get_data())
        return DONE

    @api.post("/catalogue/preview")
    def preview_catalogue() -> dict[str, Any]:
        site = editor.replace_catalogue(request.args.get("name", "catalogue.csv"), request.get_data(), preview=True)
        return catalogue_summary(site) | display_changes(shop.site, site) | {"doubts": site.doubts}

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
        return [{key: value for key, value in asdict(one).items() if key != "text"} for one in editor.versions[::-1]]

    @api.post("/restore")
    def restore() -> tuple[str, int]:
        editor.file.restore(int(JsonRequest().number("version", 1, 1e8)))
        return DONE

    return api


def _is_flat(value: Any) -> bool:
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return len(parts) <= 100 and all(isinstance(part, str) for part in parts)
