"""The routes that the tablet's page calls: what to show, and what was tapped."""

from pathlib import Path
from typing import Any

from flask import Blueprint, Response, abort, request

from pepper_app.commands import Screen
from pepper_app.errors import UserError
from pepper_app.interaction.inputs import LanguageChosen
from pepper_app.languages import LANGUAGES
from pepper_app.site.model import Site
from pepper_app.site.pictures import for_a_page, version_of
from pepper_app.web.json_request import JsonRequest
from pepper_app.web.shop import Shop

BLINDING = {"naoqi", "camera", "slow"}  # with one of these faults, Pepper would not answer a look


def tablet_api(shop: Shop) -> Blueprint:
    api = Blueprint("tablet", __name__)

    @api.get("/screen")
    def screen() -> dict[str, Any]:
        """The staff page's `preview` may ask for any product's card, and is no sign that the real tablet works."""
        if "preview" not in request.args:
            shop.tablet.check_in()
        view = shop.view
        site, now = view.site, Screen(request.args["product"]) if "product" in request.args else view.screen
        shown = _card(site, now.product) if now.product and now.product in site.products else None
        others = [product_tile(site, name) for name in now.others if shown and name in site.products]
        tiles = [
            {"name": behaviour.name, "label": behaviour.trigger.cue}
            for behaviour in site.behaviours
            if behaviour.trigger.kind == "tap" and behaviour.needs_product == bool(shown)
        ]
        spoken = [name for name in shop.site.languages if name in shop.speaking.voices]
        return {
            "language": site.page_language,
            "languages": [
                {"key": name, "name": LANGUAGES[name].own_name}
                for name in spoken
                if name != site.language and not view.is_scripted
            ],
            "texts": site.tablet,
            "store": store_looks(site),
            "watching": not (view.pauses or view.problems.keys() & BLINDING) and shop.latest.count > 0,
            "listens": site.listen,
            "hears": view.is_listening,
            "product": shown,
            "others": others,
            "asking": now.asking and bool(others),
            "topic": now.topic,
            "message": now.message,
            "scripted": view.is_scripted,
            "tiles": tiles if view.plays_behaviours and not view.is_scripted and "naoqi" not in view.problems else [],
            "products": [] if view.is_scripted else [product_tile(site, name) for name in site.products],
        }

    @api.get("/image")
    def image() -> Response:
        product = shop.site.products.get(request.args.get("product", ""))
        return _picture(product.image if product else None)

    @api.get("/logo")
    def logo() -> Response:
        return _picture(shop.site.store.logo)

    @api.post("/tap")
    def tap() -> dict[str, bool]:
        body = JsonRequest()
        topic = int(body.number("topic", 0, 1e12)) if body.has("topic") else None
        return {"started": shop.tap(body.optional_text("tile"), body.optional_text("product"), topic)}

    @api.post("/language")
    def choose_language() -> dict[str, str]:
        if (language := JsonRequest().text("language")) not in shop.site.languages:
            raise UserError(f"This site has no {language}. Choose from {', '.join(shop.site.languages)}.")
        shop.tell(LanguageChosen(language))
        return {"language": language}

    return api


def store_looks(site: Site) -> dict[str, Any]:
    return {"name": site.store.name, "logo": version_of(site.store.logo), **site.store.palette}


def product_tile(site: Site, name: str) -> dict[str, Any]:
    product = site.products[name]
    prices = {"price": product.price, "old_price": product.old_price}
    return {"key": name, "name": product.name, **prices, "image": version_of(product.image)}


def _card(site: Site, name: str) -> dict[str, Any]:
    product = site.products[name]
    details = [[site.card_headings[column], text] for column in site.card if (text := product.cells.get(column))]
    return product_tile(site, name) | {"description": product.description, "details": details}


def _picture(path: Path | None) -> Response:
    content, media_type = for_a_page(path if path and path.is_file() else abort(404))
    return Response(content, mimetype=media_type)
