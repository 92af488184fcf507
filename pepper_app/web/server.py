"""The web server and the security headers that every page shares, the demo's included."""

import logging
import threading
from typing import Any

from flask import Flask, Response
from waitress.server import create_server
from werkzeug.exceptions import HTTPException

from pepper_app.errors import UserError

LOOPBACK = "127.0.0.1"
LARGEST_REQUEST = 10_000_000
POLICY = "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"


def new_app() -> Flask:
    app = Flask(__name__, template_folder=".")

    @app.after_request
    def keep_private(response: Response) -> Response:
        response.headers["Cache-Control"] = "no-store"
        response.headers["Content-Security-Policy"] = POLICY
        response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    app.register_error_handler(UserError, lambda error: ({"error": str(error)}, 400))
    app.register_error_handler(OSError, lambda error: ({"error": f"{error}. Check the robot's free space."}, 507))
    app.register_error_handler(HTTPException, lambda error: ({"error": error.description}, error.code))
    return app


def local_app() -> Flask:
    """An app for a page with no secret. Another site cannot reach it by pointing its own name at this machine."""
    app = new_app()
    app.config["TRUSTED_HOSTS"] = [LOOPBACK, "localhost"]
    return app


class Server:
    def __init__(self, app: Flask, host: str, port: int) -> None:
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        try:
            self._server: Any = create_server(
                app, host=host, port=port, max_request_body_size=LARGEST_REQUEST, ipv6=False
            )
        except (OSError, ValueError) as error:
            raise UserError(f"Cannot serve pages at {host}:{port} ({error}). Choose another port.") from error
        self.port: int = getattr(self._server, "effective_port", port)
        self.url = f"http://{host}:{self.port}/"
        threading.Thread(target=self._server.run, name="pages", daemon=True).start()

    def close(self) -> None:
        self._server.task_dispatcher.shutdown()
