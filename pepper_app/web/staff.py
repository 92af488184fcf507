"""The API behind the staff page. docs/api.md describes it."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from flask import Blueprint, Response, request
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from pepper_app.errors import UserError
from pepper_app.geometry import Array
from pepper_app.health.hardware import NO_PICTURE_FOR
from pepper_app.interaction.inputs import HeadHeld, Ordered
from pepper_app.interaction.known_looks import TestDisplay
from pepper_app.interaction.orders import Stop
from pepper_app.kinematics import within_limits
from pepper_app.messages import retold
from pepper_app.robot.link import RobotError
from pepper_app.site.editor import CENTRE_ABOVE_BASE
from pepper_app.site.locate import tapped_point
from pepper_app.web.editing import DONE, editing_api
from pepper_app.web.json_request import LONGEST_TEXT, JsonRequest
from pepper_app.web.live_view import live_view
from pepper_app.web.metrics import ShopMetrics
from pepper_app.web.overview import marks, overview
from pepper_app.web.papers import papers_api
from pepper_app.web.planning import planning_api
from pepper_app.web.remote import numbered, remote_api
from pepper_app.web.shop import Shop

# A deployed copy is in releases/NAME/packages/pepper_app/web.
_FOLDERS = Path(__file__).resolve().parts
RELEASE = _FOLDERS[-5] if _FOLDERS[-6:-5] == ("releases",) else "not deployed"


def staff_api(shop: Shop, tablet_key: str) -> Blueprint:
    api = Blueprint("staff", __name__)
    api.register_error_handler(RobotError, lambda error: ({"error": retold(f"{error}. Try again in a moment.")}, 503))

    @api.get("/health")
    def health() -> dict[str, Any]:
        view, sight = shop.view, shop.latest.sight
        return {
            "problems": {name: retold(problem) for name, problem in view.problems.items()},
            "pauses": view.pauses,
            "counts": shop.counts,
            "revision": shop.editor.revision,
            "remote_control": bool(view.sessions),
            "release": RELEASE,
            "display_test": shop.display_test.result,
            "turned_degrees": round(math.degrees(sight.frame.joints.base_yaw)) if sight else 0,
        }

    api.register_blueprint(live_view(shop, lambda: health() | {"marks": marks(shop.latest.sight, shop.site)}))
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

    @api.get("/retold")
    def retell() -> dict[str, str]:
        """Events stay in English, so the Lab tab asks for each cause that it shows."""
        return {"message": retold(request.args.get("message", "")[:LONGEST_TEXT])}

    @api.put("/paused")
    def pause() -> tuple[str, int]:
        shop.pause(JsonRequest().flag("paused"))
        return DONE

    @api.post("/behaviour")
    def start() -> dict[str, bool]:
        body = JsonRequest()
        return {"started": shop.tap(body.optional_text("name"), body.optional_text("product"), by_a_visitor=False)}

    def refuse_unless_it_can_wake() -> None:
        """Outside its opening hours Pepper rests by itself, and wakes for staff."""
        view = shop.view
        if view.problems.keys() & {"neck", "battery"}:
            raise UserError("Pepper's neck is hot, or its battery is low. Wait until it has cooled, or plug it in.")
        if "resting" in view.pauses and not shop.site.hours:
            raise UserError("Pepper is resting. Wake it with a double press of its chest button.")

    @api.put("/head")
    def aim() -> tuple[str, int]:
        refuse_unless_it_can_wake()
        body = JsonRequest()
        shop.tell(HeadHeld(within_limits(body.number("yaw", -4, 4), body.number("pitch", -4, 4))))
        return DONE

    @api.delete("/head")
    def let_go() -> tuple[str, int]:
        shop.tell(HeadHeld(None))
        return DONE

    @api.get("/display-test")
    def display_test() -> dict[str, Any]:
        if (last := shop.display_test.result) and last.get("shifted"):
            last = last | {"shifted": retold(last["shifted"])}
        return {"running": shop.view.display_test, "last": last}

    @api.post("/display-test")
    def test_the_display() -> tuple[str, int]:
        refuse_unless_it_can_wake()
        if not shop.site.objects or set(shop.view.pauses) - {"resting"}:
            raise UserError("Pepper is paused, or nothing is on display. Resume it, and place the products first.")
        shop.tell(Ordered(None, next(shop.sessions.order_numbers), TestDisplay()))
        return DONE

    @api.delete("/display-test")
    def stop_the_test() -> tuple[str, int]:
        if shop.view.display_test:
            shop.tell(Ordered(None, next(shop.sessions.order_numbers), Stop("voice")))
        return DONE

    @api.post("/locate")
    def locate() -> dict[str, float]:
        """The place in the room under a tap in the picture. For a `known` product, the height is its own."""
        body, site, head, sight = JsonRequest(), shop.site, shop.view.held_head, shop.latest.sight
        if sight is None or shop.clock() - sight.frame.t > NO_PICTURE_FOR or "naoqi" in shop.view.problems:
            raise UserError("This picture is old, as Pepper sends no new ones. Wait until it does, and tap again.")
        if head is None or not sight.frame.steady:
            raise UserError("Pepper's head is not holding still. Turn it to the display, wait a moment and tap again.")
        shop.tell(HeadHeld(head))  # staff are still at work, so the hold starts again
        known = site.find(body.optional_text("known") or "")
        height = known.position[2] - CENTRE_ABOVE_BASE if known else body.number("height", 0, 2.5)
        pixel = np.array([body.number("x", 0, 640), body.number("y", 0, 480)])
        point = tapped_point(site, sight.frame.joints, pixel, height, body.optional_text("in_line_with"))
        return dict(zip("xyz", point.tolist(), strict=True))

    def point(body: JsonRequest) -> Array:
        return np.array([body.number(axis, -5, 5) for axis in "xyz"])

    @api.post("/objects")
    def place() -> tuple[str, int]:
        if "moved" in shop.view.problems and shop.site.objects:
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
        shop.position.accept(as_it_faces=False)
        return DONE

    @api.post("/put-back")
    def put_back() -> tuple[str, int]:
        shop.position.accept()
        return DONE

    return api
