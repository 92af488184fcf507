"""The routes that the tablet's page calls: what to show, and what was tapped."""

from pathlib import Path
from typing import Any

from flask import Blueprint, Response, abort, request

from pepper_app.shop.player import Screen
from pepper_app.shop.shop import Shop
from pepper_app.site.behaviour import OnTap
from pepper_app.site.model import Site
from pepper_app.site.pictures import for_a_page, version_of
from pepper_app.web.json_request import JsonRequest

BLINDING = {"naoqi", "camera", "slow"}  # with one of these faults, Pepper would not answer a look


def tablet_api(shop: Shop) -> Blueprint:
    api = Blueprint("tablet", __name__)

    @api.get("/screen")
    def screen() -> dict[str, Any]:
        """The staff page's `preview` may ask for any product's card, and is no sign that the real tablet works."""
        if "preview" not in request.args:
            shop.tablet.check_in()
        controls, problems = shop.panel.controls, shop.watchdog.problems
        site, playing = controls.site, shop.actions.screen or shop.player.screen
        now = Screen(request.args["product"]) if "product" in request.args else playing
        shown = _card(site, now.product) if now.product and now.product in site.products else None
        other = (
            product_tile(site, now.runner_up) if shown and now.runner_up and now.runner_up in site.products else None
        )
        tiles = [
            {"name": behaviour.name, "label": behaviour.trigger.label}
            for behaviour in site.behaviours
            if isinstance(behaviour.trigger, OnTap) and behaviour.needs_product == bool(shown)
        ]
        return {
            "language": site.page_language,
            "texts": site.tablet,
            "store": store_looks(site),
            "watching": not (controls.paused or problems.keys() & BLINDING) and shop.latest.count > 0,
            "product": shown,
            "runner_up": other,
            "asking": now.asking and other is not None,
            "message": now.message,
            "tiles": [] if controls.paused or not controls.behaviours or "naoqi" in problems else tiles,
            "products": [product_tile(site, name) for name in site.products],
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
        return {"started": shop.dispatcher.tap(body.optional_text("tile"), body.optional_text("product")).result(10)}

    return api


def store_looks(site: Site) -> dict[str, Any]:
    return {"name": site.store.name, "logo": version_of(site.store.logo), **site.store.palette}


def product_tile(site: Site, name: str) -> dict[str, Any]:
    product = site.products[name]
    prices = {"price": product.price, "old_price": product.old_price}
    return {"key": name, "name": product.name, **prices, "image": version_of(product.image)}


def _card(site: Site, name: str) -> dict[str, Any]:
    product = site.products[name]
    details = [[site.catalogue.headings[column], text] for column in site.card if (text := product.cells.get(column))]
    return product_tile(site, name) | {"description": product.description, "details": details}


def _picture(path: Path | None) -> Response:
    content, media_type = for_a_page(path if path and path.is_file() else abort(404))
    return Response(content, mimetype=media_type)
