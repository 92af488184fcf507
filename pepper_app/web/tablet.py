"""The routes that the tablet's page calls: what to show, and what was tapped."""

from typing import Any

from flask import Blueprint, Response, abort, request, send_file

from pepper_app.shop.shop import Shop
from pepper_app.site.behaviour import OnTap
from pepper_app.web.json_request import JsonRequest


def tablet_api(shop: Shop) -> Blueprint:
    api = Blueprint("tablet", __name__)

    @api.get("/screen")
    def screen() -> dict[str, Any]:
        shop.tablet.check_in()
        controls, now = shop.panel.controls, shop.player.screen
        site = controls.site

        def card(name: str) -> dict[str, Any]:
            product = site.products[name]
            return {"key": name, **vars(product), "image": product.image is not None}

        shown = card(now.product) if now.product and now.product in site.products else None
        tiles = [
            {"name": behaviour.name, "label": behaviour.trigger.label}
            for behaviour in site.behaviours
            if isinstance(behaviour.trigger, OnTap) and behaviour.needs_product == bool(shown)
        ]
        return {
            "texts": site.tablet,
            "product": shown,
            "message": now.message,
            "tiles": [] if controls.paused else tiles,
            "products": [] if shown else [card(name) for name in site.products],
        }

    @api.get("/image")
    def image() -> Response:
        product = shop.site.products.get(request.args.get("product", ""))
        return send_file(product.image.resolve()) if product and product.image else abort(404)

    @api.post("/tap")
    def tap() -> dict[str, bool]:
        body = JsonRequest()
        return {"started": shop.dispatcher.tap(body.optional_text("tile"), body.optional_text("product")).result(10)}

    return api
