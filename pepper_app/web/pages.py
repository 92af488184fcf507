"""Serves the staff page, the tablet's page and their routes, and decides who may use which."""

import hmac
import logging
import os
import secrets
import sys
from ipaddress import IPv4Interface, ip_address
from pathlib import Path

from flask import Flask, Response, abort, request

from pepper_app.errors import UserError
from pepper_app.robot.relay_link import on_the_robot
from pepper_app.web.language import staff_page_for
from pepper_app.web.server import Server, new_app
from pepper_app.web.shop import Shop
from pepper_app.web.staff import staff_api
from pepper_app.web.tablet import tablet_api

log = logging.getLogger(__name__)

TABLET_LINK = IPv4Interface("198.18.0.1/24")  # the head's address on its USB link to the tablet
SHORTEST_SECRET = 16


def read_secret(data: Path) -> str:
    """A full disk can leave the file empty, so an empty one counts as none."""
    path = data / "secret"
    if not (path.exists() and path.stat().st_size):
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
            file.write(secrets.token_urlsafe(18))
    secret = path.read_text().strip()
    if len(secret) < SHORTEST_SECRET:
        raise UserError(f"{path} has fewer than {SHORTEST_SECRET} characters. Delete it, and a new one is made.")
    return secret


def tablet_key(secret: str) -> str:
    """A key that opens the tablet's page and nothing else, for a tablet that is not on its own USB link."""
    return hmac.new(secret.encode(), b"tablet", "sha256").hexdigest()[:24]


def shop_app(shop: Shop, secret: str, tablet_link: IPv4Interface | None) -> Flask:
    app, staff, tablet = new_app(), staff_api(shop, tablet_key(secret)), tablet_api(shop)

    def matches(given: str, expected: str) -> bool:
        return hmac.compare_digest(given.encode(), expected.encode())

    # A header, never a cookie: a browser adds it to no request that another site's page makes.
    @staff.before_request
    def staff_only() -> None:
        if not matches(request.headers.get("Authorization", ""), f"Bearer {secret}"):
            abort(401, "That is not this robot's secret.")

    @tablet.before_request
    def tablet_only() -> None:
        over_its_link = (
            tablet_link is not None
            and ip_address(request.remote_addr or "0.0.0.0") in tablet_link.network
            and request.host.partition(":")[0] == str(tablet_link.ip)
        )
        if not (over_its_link or matches(request.args.get("key", ""), tablet_key(secret))):
            abort(401, "Only the robot's tablet may use this page.")

    @app.get("/")
    def staff_page() -> str:
        return staff_page_for(shop.site.language)

    @app.get("/tablet/")
    def tablet_page() -> Response:
        return app.send_static_file("tablet.html")

    app.register_blueprint(staff, url_prefix="/api")
    app.register_blueprint(tablet, url_prefix="/tablet")
    return app


def serve_shop(shop: Shop, data: Path, host: str, port: int) -> Server:
    """Serves the pages, and has the tablet show its own if it can reach them."""
    secret = read_secret(data)
    server = Server(shop_app(shop, secret, TABLET_LINK if on_the_robot() else None), host, port)
    over_its_link = f"http://{TABLET_LINK.ip}:{server.port}/tablet/"
    tablet_url = over_its_link if on_the_robot() else f"{server.url}tablet/?key={tablet_key(secret)}"
    if on_the_robot() or not host.startswith(("127.", "0.", "localhost")):
        shop.tablet.keep_showing(tablet_url)
    # The secret goes to a person's terminal, and never into a log.
    to_a_person = sys.stderr.isatty() and not on_the_robot()
    log.info("The staff page is at %s%s", server.url, f"#{secret}" if to_a_person else f" (its secret is in {data})")
    log.info("The tablet's page is at %s", tablet_url)
    return server
