"""The routes behind the live view of the staff page and the demo: the site, the latest frame and its picture."""

from collections.abc import Callable
from typing import Any

import cv2
from flask import Blueprint, Response, abort

from pepper_app.attention.belief import hypotheses
from pepper_app.attention.single_frame import FaceAtSite
from pepper_app.geometry import point_at_height
from pepper_app.messages import retold
from pepper_app.site.plan import draw_plan
from pepper_app.vision.drawing import annotated
from pepper_app.vision.face import Face
from pepper_app.vision.look_end import Looks, by_their_rays
from pepper_app.vision.picture import Picture
from pepper_app.web.shop import Shop
from pepper_app.web.sight import Sight


def live_view(
    shop: Shop, more: Callable[[], dict[str, Any]], looks: Callable[[list[Face], Picture], Looks] = by_their_rays
) -> Blueprint:
    """Makes the routes. `more` adds fields to /live, and `looks` says where each face's look ends."""
    routes = Blueprint("view", __name__)

    def newest() -> Sight:
        return shop.latest.sight or abort(503, "The camera has sent no picture yet.")

    def seen(now: Sight) -> tuple[Picture, Looks]:
        picture = now.frame.picture(shop.site.camera)
        return picture, looks([FaceAtSite.of(face, shop.site, now.frame.joints).face for face in now.faces], picture)

    @routes.get("/site")
    def resolved_site() -> dict[str, Any]:
        site = shop.site
        return site.as_json() | {
            "hypotheses": hypotheses(site),
            "warnings": list(map(retold, site.warnings())),
            "products": [listing.name for listing in site.catalogue.listings.values()],
            "plan": draw_plan(site.objects, site.visitor, site.table_height),
        }

    @routes.get("/live")
    def live() -> dict[str, Any]:
        return describe(now := newest(), shop) | {"looking": [where.looking for _, where in seen(now)[1]]} | more()

    @routes.get("/view.jpg")
    def picture() -> Response:
        image = cv2.resize(annotated(*seen(newest())), (640, 480))
        return Response(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes(), mimetype="image/jpeg")

    return routes


def describe(sight: Sight, shop: Shop) -> dict[str, Any]:
    view, site, people = shop.view, shop.site, []
    decision = view.decision
    for gaze in sight.observation.people:
        point = None if site.table_height is None else point_at_height(gaze.eyes, gaze.ray, site.table_height)
        people.append(
            {"eyes": gaze.eyes.tolist(), "ray": gaze.ray.tolist(), "point": None if point is None else point.tolist()}
        )
    return {
        "t": sight.frame.t,
        "state": decision.state,
        "target": decision.target and decision.target.name,
        "belief": None if decision.belief is None else decision.belief.tolist(),
        "people": people,
        "head": sight.frame.joints.head,
        "eye_colour": f"#{view.eye_colour:06x}",
        "vision_ms": sight.seconds * 1000,
        "decision_ms": shop.latest.decision_seconds * 1000,
    }
