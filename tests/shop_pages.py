"""A French grocer's, running on a simulated robot, with its pages open in a real browser."""

import threading

import cv2
import numpy as np
from playwright.sync_api import expect

from pepper_app.web.pages import shop_app, tablet_key
from pepper_app.web.server import LOOPBACK, Server
from pepper_tools.sim.day import Day

SECRET = "a-secret-of-some-length"
NAMES = [f"Tisane des montagnes aux plantes sauvages, mélange n° {number}" for number in range(1, 21)]
STORY = "Cueillie à la main sur les pentes, puis séchée à l'ombre. " * 12 + "Peut contenir du sésame."
SITE = "language: French\nvisitor: [1.3, 0]\ncatalogue: tisanes.csv\n"
expect.set_options(timeout=30_000)


def write_shop(folder, count):
    rows = ["nom;prix;description;photo;Allergènes;x;y;z"]
    for index, name in enumerate(NAMES[:count]):
        cv2.imwrite(str(folder / f"thé {index}.png"), np.full((900 if index == 0 else 90, 60, 3), 12 * index, np.uint8))
        place = f"0,6;{0.3 * ((index + 1) % 5) - 0.6:.1f};{0.8 + 0.2 * (index // 5):.1f}"
        rows.append(f"{name};{index + 3},50 €;{STORY};thé {index}.png;Sésame;{place}")
    (folder / "tisanes.csv").write_text("\n".join(rows), "cp1252")
    (folder / "site.yaml").write_text(SITE)


class OpenShop:
    """The robot steps on a thread of its own, while `frames` is true. Opening a page makes it so."""

    def __init__(self, folder, finder, browser, count):
        write_shop(folder, count)
        self.day = Day(folder, finder, np.random.default_rng(1), 5)
        self.folder, self.world, self.shop, self.browser = folder, self.day.world, self.day.shop, browser
        self.frames, self.errors, self._stop = False, [], threading.Event()
        self.use_secret(SECRET)
        self._server = Server(lambda *request: self.app(*request), LOOPBACK, 0)
        self._robot = threading.Thread(target=self._run)
        self._robot.start()

    def _run(self):
        while not self._stop.wait(0.1):
            if self.frames:
                self.day.try_step()

    def close(self):
        self._stop.set()
        self._robot.join()
        self._server.close()
        self.day.close()

    def use_secret(self, secret):
        self.app = shop_app(self.shop, secret, None)

    def _open(self, path, size=(1280, 800), language="en", **options):
        self.frames = True
        page = self.browser.new_page(viewport={"width": size[0], "height": size[1]}, **options)
        page.on("pageerror", lambda error: self.errors.append(error))
        if language:  # or else the staff page is in the site's
            page.context.add_cookies([{"name": "staff_language", "value": language, "url": self._server.url}])
        page.goto(self._server.url + path)
        return page

    def staff(self, tab="Today", **options):
        page = self._open(f"#{SECRET}", **options)
        expect(page.locator("#placed li")).to_have_count(len(self.shop.site.objects))
        press(page, tab)
        return page

    def tablet(self):
        return self._open(f"tablet/?key={tablet_key(SECRET)}")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def cut_off(page):
    """The page can no longer reach the robot, until `page.unroute_all()`."""
    page.route("**/*", lambda route: route.abort())
