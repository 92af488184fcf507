"""Serves the demo's page, and under /staff the application's own pages, on loopback only."""

import secrets
from pathlib import Path
from typing import Any

from flask import Blueprint, Flask, Response, abort, render_template, request
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from pepper_app.interaction.hearing import meanings
from pepper_app.records.report import Report
from pepper_app.vision.look_end import by_their_rays
from pepper_app.web.json_request import JsonRequest
from pepper_app.web.live_view import live_view
from pepper_app.web.pages import shop_app, tablet_key
from pepper_app.web.server import local_app
from pepper_app.web.shop import Shop
from pepper_tools.demo.heatmaps import Heatmaps
from pepper_tools.demo.shapes import display_shapes, person_shapes
from pepper_tools.demo.show import Show
from pepper_tools.sim.director import ARRIVALS, Director

STATIC = Path(__file__).with_name("static")
SIMULATED = " (simulated)"
BANNER = """<p role="note" style="margin: 0 0 12px; padding: 9px 16px; background: #ffe9b8; color: #17222b">
<b>Simulation.</b> The robot is simulated and the week of visits is made up. No figure here is from a real shop.</p>"""


def demo_app(show: Show, heatmaps: Heatmaps | None = None) -> Flask:
    app, shop, secret = local_app(), show.shop, secrets.token_urlsafe(18)
    view = live_view(shop, lambda: show.moment | {"edition": show.edition}, heatmaps or by_their_rays)
    app.register_blueprint(view, url_prefix="/api")
    app.register_blueprint(_stage_api(show), url_prefix="/api")
    app.register_blueprint(Blueprint("demo", __name__, STATIC, "/demo", STATIC))

    @app.get("/")
    def page() -> str:
        return render_template(
            "demo.html",
            edition=show.edition,
            store=shop.site.store,
            arrivals=ARRIVALS,
            phrases=list(meanings(shop.site)),
            heatmaps=heatmaps,
            staff=f"staff/#{secret}",
            tablet=f"staff/tablet/?key={tablet_key(secret)}",
        )

    @app.get("/report")
    def report() -> str:
        figures, store = Report(), shop.site.store
        figures.add(shop.journal.path or abort(404), name=f"{store.name or 'This store'}{SIMULATED}")
        return _labelled(figures.page(store))

    staff = _staff_app(shop, secret)
    staff.config["TRUSTED_HOSTS"] = app.config["TRUSTED_HOSTS"]
    app.wsgi_app = DispatcherMiddleware(app.wsgi_app, {"/staff": staff})  # type: ignore[method-assign]
    return app


def _stage_api(show: Show) -> Blueprint:
    """Browsers do not let another site's page send a PUT or a DELETE."""
    api = Blueprint("stage", __name__)

    def director() -> Director:
        return show.director or abort(409, "A real person is in front of Pepper, so there is nobody to direct.")

    @api.get("/display")
    def display() -> dict[str, Any]:
        return display_shapes(show.shop.site)

    @api.get("/visitors/<int:number>")
    def visitor(number: int) -> dict[str, Any]:
        one = show.visitor(number) or abort(404, "That visitor has left.")
        return person_shapes(one, show.world.scene.body_of(one))

    @api.put("/look/<int:index>")
    def look(index: int) -> tuple[str, int]:
        director().request(index if index < len(show.shop.site.objects) else abort(404))
        return "", 204

    @api.put("/gesture/<any(nod, shake):kind>")
    def gesture(kind: str) -> tuple[str, int]:
        director().answer(lambda actor: actor.gesture(kind))
        return "", 204

    @api.put("/words")
    def words() -> tuple[str, int]:
        text = JsonRequest().text("text")
        director().answer(lambda actor: actor.say(text, show.shop.view.site.language))
        return "", 204

    @api.put("/arrival/<kind>")
    def arrival(kind: str) -> tuple[str, int]:
        director().send_in(kind if kind in ARRIVALS else abort(404))
        return "", 204

    @api.put("/webcam")
    def webcam_picture() -> tuple[str, int]:
        show.webcam.receive(request.get_data())
        return "", 204

    @api.delete("/webcam")
    def webcam_off() -> tuple[str, int]:
        show.webcam.stop()
        return "", 204

    return api


def _staff_app(shop: Shop, secret: str) -> Flask:
    """The pages that a robot serves, with every figure labelled as simulated."""
    app = shop_app(shop, secret, tablet_link=None)
    app.config["AFTER_THE_STORES_NAME"] = SIMULATED

    @app.after_request
    def label(response: Response) -> Response:
        if request.path in ("/", "/api/report/report.html"):
            response.set_data(_labelled(response.get_data(as_text=True)))
        return response

    return app


def _labelled(page: str) -> str:
    return page.replace("<header", f"{BANNER}<header", 1)
