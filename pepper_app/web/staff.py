"""The API behind the staff page. docs/api.md describes it."""

from typing import Any

import numpy as np
from flask import Blueprint, Response, request
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from pepper_app.errors import UserError
from pepper_app.geometry import Array
from pepper_app.kinematics import within_limits
from pepper_app.robot.link import RobotError
from pepper_app.shop.shop import Shop
from pepper_app.site.editor import CENTRE_ABOVE_BASE
from pepper_app.site.locate import tapped_point
from pepper_app.web.editing import DONE, editing_api
from pepper_app.web.json_request import JsonRequest
from pepper_app.web.live_view import live_view
from pepper_app.web.metrics import ShopMetrics
from pepper_app.web.overview import marks, overview
from pepper_app.web.papers import papers_api
from pepper_app.web.planning import planning_api
from pepper_app.web.remote import numbered, remote_api


def staff_api(shop: Shop, tablet_key: str) -> Blueprint:
    api, panel = Blueprint("staff", __name__), shop.panel
    api.register_error_handler(RobotError, lambda error: ({"error": f"{error}. Try again in a moment."}, 503))

    @api.get("/health")
    def health() -> dict[str, Any]:
        controls = panel.controls
        pauses = sorted(controls.pauses) + (["resting"] if controls.resting else [])
        problems, revision = shop.watchdog.problems, shop.editor.revision
        status = {"problems": problems, "pauses": pauses, "counts": shop.counts, "revision": revision}
        return status | {"remote_control": shop.remote.is_in_use}

    api.register_blueprint(live_view(shop, lambda: health() | {"marks": marks(shop.latest.snapshot, shop.site)}))
    api.register_blueprint(editing_api(shop))
    api.register_blueprint(papers_api(shop))
    api.register_blueprint(planning_api(shop))
    api.register_blueprint(remote_api(shop))

    @api.get("/overview")
    def site_overview() -> dict[str, Any]:
        return overview(shop.site) | {"tablet_key": tablet_key}

    @api.get("/metrics")
    def metrics() -> Response:
        return Response(generate_latest(ShopMetrics(shop)), content_type=CONTENT_TYPE_LATEST)

    @api.get("/events")
    def events() -> list[dict[str, Any]]:
        return numbered(shop.events, request.args.get("after", 0, type=int))

    @api.put("/paused")
    def pause() -> tuple[str, int]:
        panel.pause("staff", JsonRequest().flag("paused"))
        return DONE

    @api.post("/behaviour")
    def start() -> dict[str, bool]:
        body = JsonRequest()
        started = shop.dispatcher.tap(body.optional_text("name"), body.optional_text("product"), by_a_visitor=False)
        return {"started": started.result(10)}

    @api.put("/head")
    def aim() -> tuple[str, int]:
        if "neck" in shop.watchdog.problems or panel.controls.resting:
            raise UserError("Pepper is resting, or its neck is hot. Wake it, or wait until it has cooled.")
        body = JsonRequest()
        shop.display_set_up.aim(within_limits(body.number("yaw", -4, 4), body.number("pitch", -4, 4)))
        return DONE

    @api.delete("/head")
    def let_go() -> tuple[str, int]:
        shop.display_set_up.aim(None)
        return DONE

    @api.post("/locate")
    def locate() -> dict[str, float]:
        """The place in the room under a tap in the picture. For a `known` product, the height is its own."""
        body, site, head, snapshot = JsonRequest(), shop.site, panel.controls.held_head, shop.latest.snapshot
        if snapshot is None or head is None or not snapshot.frame.steady:
            raise UserError("Pepper's head is not holding still. Turn it to the display, wait a moment and tap again.")
        shop.display_set_up.aim(head)  # staff are still at work, so the hold starts again
        known = site.find(body.optional_text("known") or "")
        height = known.position[2] - CENTRE_ABOVE_BASE if known else body.number("height", 0, 2.5)
        pixel = np.array([body.number("x", 0, 640), body.number("y", 0, 480)])
        point = tapped_point(site, snapshot.frame.joints, pixel, height, body.optional_text("in_line_with"))
        return dict(zip("xyz", point.tolist(), strict=True))

    def point(body: JsonRequest) -> Array:
        return np.array([body.number(axis, -5, 5) for axis in "xyz"])

    @api.post("/objects")
    def place() -> tuple[str, int]:
        if "moved" in shop.watchdog.problems and shop.site.objects:
            raise UserError("Pepper has been moved. Realign it first.")
        shop.editor.place(JsonRequest().text("name"), point(JsonRequest()))
        return DONE

    @api.delete("/objects")
    def remove() -> tuple[str, int]:
        shop.editor.remove(JsonRequest().text("name"))
        return DONE

    @api.put("/visitor")
    def visitor() -> tuple[str, int]:
        shop.editor.set_visitor([JsonRequest().number("x", 0.4, 5), JsonRequest().number("y", -5, 5)])
        return DONE

    @api.post("/realign")
    def realign() -> tuple[str, int]:
        shop.editor.realign({product.text("name"): point(product) for product in JsonRequest().pair("products")})
        return put_back()

    @api.post("/put-back")
    def put_back() -> tuple[str, int]:
        shop.position.accept()
        return DONE

    return api
