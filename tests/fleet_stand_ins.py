"""Light stand-ins for a fleet's robots. Their sites, journals and routes are real, and their health is not."""

import threading
from contextlib import ExitStack
from datetime import datetime

from flask import abort, request

from pepper_app.records.journal import Journal
from pepper_app.records.visit import Look, Visit
from pepper_app.site.editor import Editor
from pepper_app.site.parser import load_site
from pepper_app.site.site_file import SiteFile
from pepper_app.web.editing import editing_api
from pepper_app.web.overview import overview
from pepper_app.web.papers import papers_api
from pepper_app.web.server import LOOPBACK, Server, new_app
from pepper_tools.fleet.fleet_file import write_privately

PRICES = "name,price\nTea,€4\nMug,€9\n"


class StandInShop:
    """Each has its tea in a place of its own."""

    def __init__(self, folder, number):
        self.name, self.secret, self.port = f"Shop {number}", f"the-secret-of-shop-{number}", 0
        self.path, self.tea = folder / "site.yaml", (0.6, round(0.3 - number / 100, 2), 0.8)
        self.problems, self.requests, self.answering = {}, [], threading.Event()
        folder.mkdir()
        (folder / "prices.csv").write_text(PRICES)
        self.path.write_text(f"catalogue: prices.csv\nobjects:\n  - {{name: Tea, position: {list(self.tea)}}}\n")
        self.site, self.journal = load_site(self.path), Journal(folder / "journal.sqlite")
        self.editor = Editor(SiteFile(self.site, self.path, lambda site: setattr(self, "site", site)))
        self.answering.set()
        self._app, self._server = self._make_app(), None
        self.switch_on()

    def count_visits(self, count):
        for _ in range(count):
            self.journal.add_visit(Visit(now := datetime.now(), 9, True, [Look(now, "Tea", 1)], stopped=True))
        self.journal.flush()

    def switch_on(self):
        self._server = Server(self._app, LOOPBACK, self.port)
        self.port = self._server.port

    def switch_off(self):
        self.answering.set()
        if self._server:
            self._server.close()
        self._server = None

    def _make_app(self):
        app = new_app()

        @app.before_request
        def staff_only():
            self.requests.append(request.full_path)
            self.answering.wait()
            if request.headers.get("Authorization") != f"Bearer {self.secret}":
                abort(401)

        @app.get("/api/health")
        def health():
            test = {"at": "2027-03-01T09:00:00", "right": 0.9}
            return {"problems": self.problems, "pauses": [], "release": "3b44f790f00e", "display_test": test}

        app.add_url_rule("/api/overview", "overview", lambda: overview(self.site))
        for api in (editing_api, papers_api):
            app.register_blueprint(api(self), url_prefix="/api")
        return app


def open_fleet(stack: ExitStack, folder, count):
    """Starts the shops, and writes fleet.yaml and their secrets."""
    shops = [StandInShop(folder / f"robot-{number}", number) for number in range(1, count + 1)]
    for shop in shops:
        stack.callback(shop.switch_off)
    groups = ("South", "North")
    lines = [
        f"  - {{name: {shop.name}, robot: 'http://{LOOPBACK}:{shop.port}', group: {groups[index % 2]}}}\n"
        for index, shop in enumerate(shops)
    ]
    (folder / "fleet.yaml").write_text("shops:\n" + "".join(lines))
    write_privately(folder / "fleet.secrets", "".join(f"{shop.name}: {shop.secret}\n" for shop in shops))
    return shops
