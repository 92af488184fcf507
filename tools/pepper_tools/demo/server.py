"""Serves the demo's page, on loopback only."""

from pathlib import Path

from flask import Response, abort, render_template, send_file

from pepper_app.shop.shop import Shop
from pepper_app.vision.look_end import by_their_rays
from pepper_app.web.live_view import live_view
from pepper_app.web.server import LOOPBACK, Server, local_app
from pepper_tools.demo.heatmaps import Heatmaps
from pepper_tools.sim.director import Director


class DemoPage(Server):
    def __init__(self, shop: Shop, director: Director | None, port: int, heatmaps: Heatmaps | None) -> None:
        app = local_app()
        view = live_view(shop, lambda: {"asked": director and director.looking_at}, heatmaps or by_their_rays)
        app.register_blueprint(view, url_prefix="/api")

        @app.get("/")
        def page() -> str:
            return render_template("page.html", title="joint attention", script="demo.js")

        @app.get("/demo.js")
        def script() -> Response:
            return send_file(Path(__file__).with_name("demo.js"))

        @app.get("/api/person")
        def person() -> dict[str, bool]:
            return {"simulated": director is not None}

        # Browsers do not let another site's page send a PUT.
        @app.put("/api/look/<int:index>")
        def look(index: int) -> tuple[str, int]:
            if director is None or index >= len(shop.site.objects):
                abort(404)
            director.request(index)
            return "", 204

        super().__init__(app, LOOPBACK, port)
