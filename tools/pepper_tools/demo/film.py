"""Makes the README's animation again: `python -m pepper_tools.demo.film docs/demo.webp`.

It needs the `dev` extra and Chromium. The page is photographed frame by frame, so any machine makes the same film.
"""

import io
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright
from tqdm import trange

from pepper_app.vision.finder import FaceFinder
from pepper_app.web.server import LOOPBACK, Server
from pepper_tools.demo.main import for_a_day
from pepper_tools.demo.server import demo_app
from pepper_tools.demo.show import FPS, Show

PAGE, PICTURE = (1280, 620), (960, 465)
START, SECONDS = 3.0, 12.0
EVERY = 2  # of the robot's frames, to keep the file small
PAINTED = "() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))"


def film(out: Path, seconds: float = SECONDS) -> None:
    with (
        for_a_day("table", FaceFinder()) as setup,
        closing(Show(setup)) as show,
        closing(Server(demo_app(show), LOOPBACK, 0)) as server,
        sync_playwright() as playwright,
    ):
        while show.rig.clock.t < START:
            show.step()
        show.note_moment()
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_viewport_size({"width": PAGE[0], "height": PAGE[1]})
        with page.expect_response("**/api/visitors/*"):
            page.goto(server.url)
        first, *others = _frames(show, page, round(seconds * FPS))
    first.save(out, save_all=True, append_images=others, duration=1000 * EVERY // FPS, quality=80, minimize_size=True)


def _frames(show: Show, page: Page, count: int) -> Iterator[Image.Image]:
    assert show.director
    look, names = show.director.request, [thing.name for thing in show.shop.site.objects]
    cues: list[tuple[float, Callable[[], object]]] = [
        (5.6, lambda: look(names.index("apple"))),
        (10.3, lambda: look(names.index("bottle"))),
        (12.8, lambda: show.shop.tap("show-me", "bottle")),
    ]
    for _ in trange(0, count, EVERY, unit="frame"):
        if cues and show.rig.clock.t >= cues[0][0]:
            cues.pop(0)[1]()
        for _ in range(EVERY):
            show.step()
        show.note_moment()
        page.wait_for_function("(clock) => document.body.dataset.clock >= clock", arg=show.moment["clock"])
        page.evaluate(PAINTED)
        yield Image.open(io.BytesIO(page.screenshot())).resize(PICTURE, Image.Resampling.LANCZOS)


if __name__ == "__main__":
    film(Path(sys.argv[1]))
