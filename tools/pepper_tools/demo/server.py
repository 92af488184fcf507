"""Serves the live page, on loopback only."""

import logging
import threading
from typing import Any

import cv2
from flask import Flask, Response, abort
from waitress.server import create_server

from pepper_app.annotate import annotated
from pepper_app.application import Step
from pepper_app.attention.belief import hypotheses
from pepper_app.errors import UserError
from pepper_app.geometry import point_at_height
from pepper_app.site import Site
from pepper_app.vision.finder import Picture
from pepper_tools.sim.director import Director

HOST = "127.0.0.1"


class LivePage:
    def __init__(self, site: Site, director: Director | None, port: int) -> None:
        self._site, self._director = site, director
        self._latest: tuple[Step, int] | None = None
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        try:
            server: Any = create_server(self._routes(), host=HOST, port=port, max_request_body_size=1000)
        except OSError as error:
            raise UserError(f"Port {port} cannot be used ({error.strerror}). Choose another with --port.") from error
        self._server, self.url = server, f"http://{HOST}:{server.effective_port}/"
        threading.Thread(target=self._server.run, name="page", daemon=True).start()

    def show(self, step: Step, eye_colour: int) -> None:
        if step.frame.yuv is not None:
            self._latest = step, eye_colour

    def close(self) -> None:
        self._server.task_dispatcher.shutdown()

    def _routes(self) -> Flask:
        app = Flask(__name__, static_folder="page", static_url_path="")
        # Another site cannot read the camera by pointing its own name at this machine.
        app.config["TRUSTED_HOSTS"] = [HOST, "localhost"]

        @app.get("/")
        def page() -> Response:
            return app.send_static_file("index.html")

        @app.get("/site")
        def site() -> dict[str, object]:
            return self._site.as_json() | {
                "hypotheses": hypotheses(self._site),
                "simulated": self._director is not None,
            }

        @app.get("/live")
        def live() -> dict[str, object]:
            return self._describe(*self._latest or abort(503))

        @app.get("/view.jpg")
        def view() -> Response:
            step, _ = self._latest or abort(503)
            image = annotated(Picture(step.frame.bgr(), self._site.camera), step.faces)
            return Response(
                cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes(), mimetype="image/jpeg"
            )

        # Browsers do not let another site's page send a PUT.
        @app.put("/look/<int:index>")
        def look(index: int) -> tuple[str, int]:
            if self._director is None or index >= len(self._site.objects):
                abort(404)
            self._director.request(index)
            return "", 204

        @app.after_request
        def keep_private(response: Response) -> Response:
            response.headers["Cache-Control"] = "no-store"
            response.headers["Content-Security-Policy"] = (
                "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"
            )
            response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
            return response

        return app

    def _describe(self, step: Step, eye_colour: int) -> dict[str, object]:
        decision, height = step.decision, self._site.table_height
        people = []
        for gaze in step.observation.people:
            point = None if height is None else point_at_height(gaze.eyes, gaze.ray, height)
            people.append(
                {
                    "eyes": gaze.eyes.tolist(),
                    "ray": gaze.ray.tolist(),
                    "point": None if point is None else point.tolist(),
                }
            )
        return {
            "t": step.frame.t,
            "state": decision.state,
            "target": decision.target.name if decision.target else None,
            "belief": None if decision.belief is None else decision.belief.tolist(),
            "people": people,
            "head": step.frame.joints.head,
            "eye_colour": f"#{eye_colour:06x}",
            "vision_ms": step.vision_seconds * 1000,
            "decision_ms": step.decision_seconds * 1000,
            "asked": self._director.looking_at if self._director else None,
        }
