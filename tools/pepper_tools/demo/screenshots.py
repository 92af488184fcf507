"""Makes the manual's screenshots again: `python -m pepper_tools.demo.screenshots docs/screenshots`.

It needs the `dev` extra and Chromium. The pages are the real ones, of the demo's simulated shop.
"""

import io
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from PIL import Image
from playwright.sync_api import Locator, Page, sync_playwright

from pepper_app.vision.finder import FaceFinder
from pepper_app.web.server import LOOPBACK, Server
from pepper_tools.demo.example_shop import GIFTS
from pepper_tools.demo.main import for_a_day
from pepper_tools.demo.server import demo_app
from pepper_tools.demo.show import Show

WIDEST, PATIENCE = 900, 120
SETTLES_MS = 1500  # for pictures to load


def save_screenshots(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with (
        for_a_day("planned", FaceFinder()) as setup,
        closing(Show(setup)) as show,
        closing(Server(demo_app(show), LOOPBACK, 0)) as server,
        sync_playwright() as playwright,
    ):
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(locale="en-GB")
        page.set_viewport_size({"width": 1280, "height": 700})
        for name, part in _walk_through(show, page, server.url):
            page.wait_for_timeout(SETTLES_MS)
            picture = Image.open(io.BytesIO(part.screenshot()))
            picture.thumbnail((WIDEST, WIDEST), Image.Resampling.LANCZOS)
            picture.save(folder / f"{name}.webp", quality=80, method=6)


def _walk_through(show: Show, page: Page, address: str) -> Iterator[tuple[str, Page | Locator]]:
    """Does what docs/store.md tells staff to, and yields each picture's name and what it is of."""

    def run_until(condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not condition():
            if time.monotonic() > deadline:
                raise TimeoutError("The simulated shop did not come to what the next picture is of.")
            show.step()

    assert show.director
    show.director.request(0)
    run_until(lambda: show.shop.view.screen.product and show.shop.view.decision.state == "mutual_gaze")
    show.note_moment()
    page.route("**/demo/main.js", lambda route: route.abort())  # the 3D room is slow, and only its link is needed
    page.goto(address)
    page.goto(address + str(page.get_by_role("link", name="Staff page").get_attribute("href")))
    run_until(page.get_by_text("All is well").is_visible)
    yield "today", page

    page.click("[data-open=products]")
    export = GIFTS.read_bytes().replace(b"name,price,description", b"Product name,Price,Description")
    page.set_input_files("#catalogue", {"name": "till.csv", "mimeType": "text/csv", "buffer": export})
    page.locator("#review-result").get_by_text("€12.00").first.wait_for()
    yield "list", page.locator("#review")

    page.keyboard.press("Escape")
    page.set_viewport_size({"width": 1280, "height": 900})
    page.click("[data-open=display]")
    page.click("#arrange")
    page.wait_for_selector("#use-arrangement:enabled")
    yield "arrange", page.locator("#arranging")

    page.goto(f"{address}report")
    yield "report", page


if __name__ == "__main__":
    save_screenshots(Path(sys.argv[1]))
