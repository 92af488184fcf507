"""The web server and the security headers that every page shares, the demo's included."""

import logging
import threading
from collections import Counter
from typing import Any

from flask import Flask, Response
from waitress import wasyncore
from waitress.server import TcpWSGIServer
from werkzeug.exceptions import HTTPException

from pepper_app.errors import UserError, explain_storage, is_full_disk
from pepper_app.messages import retold
from pepper_app.robot.link import RobotError, explain_robot
from pepper_app.web.language import answer_in_the_language_asked_for
from pepper_app.web.large_requests import LARGEST_BATCH, LimitedChannel

LOOPBACK = "127.0.0.1"
THREADS = 8  # each open session of remote control keeps one waiting for events
MOST_CONNECTIONS = 90  # waitress stops listening at 100
POLICY = "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; frame-ancestors 'self'"


def new_app() -> Flask:
    app = Flask(__name__, template_folder=".")
    answer_in_the_language_asked_for(app)

    @app.after_request
    def keep_private(response: Response) -> Response:
        response.headers["Cache-Control"] = "no-store"
        response.headers["Content-Security-Policy"] = POLICY
        response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    app.register_error_handler(UserError, lambda error: ({"error": retold(str(error))}, 400))
    app.register_error_handler(RobotError, lambda error: ({"error": retold(explain_robot(error))}, 503))
    app.register_error_handler(TimeoutError, lambda error: ({"error": retold(explain_robot("a call timed out"))}, 503))
    app.register_error_handler(
        OSError, lambda error: ({"error": retold(explain_storage(error))}, 507 if is_full_disk(error) else 500)
    )
    app.register_error_handler(HTTPException, lambda error: ({"error": retold(error.description)}, error.code))
    return app


def local_app() -> Flask:
    """An app for a page with no secret. Another site cannot reach it by pointing its own name at this machine."""
    app = new_app()
    app.config["TRUSTED_HOSTS"] = [LOOPBACK, "localhost"]
    return app


class _MakesRoom(TcpWSGIServer):
    """When nearly full, it drops the longest idle connection of the client that has the most."""

    channel_class = LimitedChannel

    def handle_accept(self) -> None:
        super().handle_accept()
        channels: list[Any] = list(self.active_channels.values())  # type: ignore[attr-defined]
        idle = [channel for channel in channels if not channel.requests]
        if len(channels) > MOST_CONNECTIONS and idle:
            held = Counter(channel.addr[0] for channel in idle)
            min(idle, key=lambda channel: (-held[channel.addr[0]], channel.last_activity)).handle_close()


class Server:
    def __init__(self, app: Flask, host: str, port: int) -> None:
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._sockets: dict[int, Any] = {}
        try:
            self._server: Any = _MakesRoom(
                app,
                self._sockets,
                host=host,
                port=port,
                threads=THREADS,
                max_request_body_size=10 * LARGEST_BATCH,
                ipv6=False,
            )
        except (OSError, ValueError) as error:
            raise UserError(f"Cannot serve pages at {host}:{port} ({error}). Choose another port.") from error
        self.port = int(self._server.getsockname()[1])
        self.url = f"http://{host}:{self.port}/"
        self._thread = threading.Thread(target=self._server.run, name="pages", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._server.task_dispatcher.shutdown()
        self._server.trigger.pull_trigger(lambda: wasyncore.close_all(self._sockets))
        self._thread.join()
