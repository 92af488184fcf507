"""The API behind the staff page. docs/api.md describes it."""

from typing import Any

import numpy as np
from flask import Blueprint, Response, abort, request

from pepper_app.errors import UserError
from pepper_app.geometry import Array
from pepper_app.kinematics import within_limits
from pepper_app.robot.link import RobotError
from pepper_app.shop.report import Report
from pepper_app.shop.shop import Shop
from pepper_app.shop.watchdog import FAULTS
from pepper_app.site.editor import CENTRE_ABOVE_BASE, tapped_point
from pepper_app.web.json_request import JsonRequest
from pepper_app.web.live_view import live_view

DONE = "", 204


def staff_api(shop: Shop) -> Blueprint:
    api, application = Blueprint("staff", __name__), shop.application
    api.register_error_handler(RobotError, lambda error: ({"error": f"{error}. Try again in a moment."}, 503))

    @api.get("/health")
    def health() -> dict[str, Any]:
        pauses = sorted(application.pauses.copy()) + ([] if application.robot_may_act else ["resting"])
        return {
            "problems": shop.watchdog.problems,
            "pauses": pauses,
            "counts": {"frames": shop.frames, **shop.visits.counts},
        }

    api.register_blueprint(live_view(lambda: application.site, lambda: shop.latest, health))

    @api.get("/metrics")
    def metrics() -> Response:
        lines = [
            f"# TYPE pepper_{name}_total counter\npepper_{name}_total {n}" for name, n in health()["counts"].items()
        ]
        lines += ["# TYPE pepper_paused gauge", f"pepper_paused {application.paused:d}", "# TYPE pepper_fault gauge"]
        lines += [f'pepper_fault{{fault="{name}"}} {name in shop.watchdog.problems:d}' for name in FAULTS]
        return Response("\n".join(lines) + "\n", content_type="text/plain; version=0.0.4")

    @api.get("/events")
    def events() -> list[dict[str, Any]]:
        after = request.args.get("after", 0, type=int)
        return [event for event in shop.events.copy() if event["id"] > after]

    @api.put("/paused")
    def pause() -> tuple[str, int]:
        application.pause("staff", JsonRequest().flag("paused"))
        return DONE

    @api.post("/behaviour")
    def start() -> dict[str, bool]:
        body = JsonRequest()
        return {
            "started": shop.tap(body.optional_text("name"), body.optional_text("product"), by_a_visitor=False).result(
                10
            )
        }

    @api.put("/head")
    def aim() -> tuple[str, int]:
        if "neck" in shop.watchdog.problems or not application.robot_may_act:
            raise UserError("Pepper is resting, or its neck is hot. Wake it, or wait until it has cooled.")
        body = JsonRequest()
        shop.aim(within_limits(body.number("yaw", -4, 4), body.number("pitch", -4, 4)))
        return DONE

    @api.delete("/head")
    def let_go() -> tuple[str, int]:
        shop.aim(None)
        return DONE

    @api.post("/locate")
    def locate() -> dict[str, float]:
        """Where a tap in the picture is. A placed product brings its own height."""
        body, site, step = JsonRequest(), application.site, shop.latest
        if step is None or application.held_head is None or not step.frame.steady:
            raise UserError("Pepper's head is not holding still. Turn it to the display, wait a moment and tap again.")
        shop.aim(application.held_head)
        known = site.find(body.optional_text("known") or "")
        height = known.position[2] - CENTRE_ABOVE_BASE if known else body.number("height", 0, 2.5)
        pixel = np.array([body.number("x", 0, 640), body.number("y", 0, 480)])
        point = tapped_point(site, step.frame.joints, pixel, height, body.optional_text("in_line_with"))
        return dict(zip("xyz", point.tolist(), strict=True))

    def point(body: JsonRequest) -> Array:
        return np.array([body.number(axis, -5, 5) for axis in "xyz"])

    @api.post("/objects")
    def place() -> tuple[str, int]:
        if "moved" in shop.watchdog.problems and application.site.objects:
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
        shop.watchdog.accept_position()
        return DONE

    @api.put("/catalogue")
    def catalogue() -> tuple[str, int]:
        shop.editor.replace_catalogue(request.get_data())
        return DONE

    @api.get("/report/<name>")
    def report(name: str) -> Response:
        figures = Report()
        figures.add(shop.journal.path)
        if name == "report.html":
            return Response(figures.page())
        return Response(figures.tables().get(name) or abort(404), mimetype="text/csv")

    return api
