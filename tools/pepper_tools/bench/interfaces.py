"""Times each command, API call and page request, on a small input and on a large one."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import cv2
import numpy as np
import yaml

from pepper_app.analysis import Analyzer
from pepper_app.geometry import Array
from pepper_app.vision.finder import FaceFinder
from pepper_app.web.pages import shop_app, tablet_key
from pepper_tools.bench.clips import FPS, Clip, command_cost, cpu_ms
from pepper_tools.sim.day import Day
from pepper_tools.sim.director import Director

Rows = Iterator[tuple[str, dict[str, float]]]

SECRET = "the benchmark's own"


def interface_figures(clip: Clip, photos: int) -> dict[str, dict[str, float]]:
    """The time and memory of each interface. `clip` must show one person."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        return dict([*_files(clip, photos, folder), *_faces(clip.images[-1]), *_shop(6, folder), *_shop(200, folder)])


def _files(clip: Clip, photos: int, folder: Path) -> Rows:
    yield "--help", command_cost("--help")
    for name, size in (("one photo", (640, 480)), ("12 megapixels", (4000, 3000))):
        cv2.imwrite(str(path := folder / f"{name}.jpg"), cv2.resize(clip.images[-1], size))
        yield f"analyze, {name}", command_cost("analyze", path)
    for count in (photos // 10, photos):
        (album := folder / str(count)).mkdir()
        for number in range(count):
            os.link(folder / "one photo.jpg", album / f"{number}.jpg")
        yield f"analyze, {count} photos", command_cost("analyze", album)
    for seconds in (10, 100):
        video = cv2.VideoWriter(str(path := folder / "video.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), FPS, (1920, 1080))
        for image in islice(cycle(clip.images), seconds * FPS):
            video.write(cv2.resize(image[60:420], (1920, 1080)))
        video.release()
        yield f"analyze, {seconds} s of 1080p", command_cost("analyze", path)


def _faces(image: Array) -> Rows:
    plain, scene = Analyzer(), Analyzer(scene=True)
    x, y = plain.picture(image).faces[0].centre
    tile = cv2.getRectSubPix(image, (128, 160), (x, y))
    for name, analyzer, counts in (("picture", plain, (1, 10)), ("picture with the scene", scene, (1, 5))):
        for count in counts:
            crowd, tiles = np.full_like(image, 128), [tile] * count + [np.full_like(tile, 128)] * (10 - count)
            crowd[80:400] = np.vstack([np.hstack(tiles[:5]), np.hstack(tiles[5:])])
            found = len(analyzer.picture(crowd).faces)
            yield f"API, {name}, {found} of {count} faces", {"cpu_ms": cpu_ms(partial(analyzer.picture, crowd))}


def _shop(count: int, folder: Path) -> Rows:
    rng = np.random.default_rng(0)
    places = rng.uniform([0.55, -0.6, 0.8], [0.9, 0.6, 0.8], (count, 3)).round(2).tolist()
    objects = [{"name": f"thing {number}", "position": place} for number, place in enumerate(places)]
    (folder / "site.yaml").write_text(yaml.safe_dump({"objects": objects}))
    yield f"check, {count} objects", command_cost("check", folder / "site.yaml")
    with closing(Day(folder, FaceFinder(), rng, 10)) as day:
        Director(day.world, day.site, rng)
        deciding = [day.shop.latest.decision_seconds for _ in range(60) if (step := day.try_step()) and step.faces]
        yield f"deciding, {count} objects", {"cpu_ms": 1000 * float(np.median(deciding))}
        client = shop_app(day.shop, SECRET, None).test_client()

        def request(method: str, route: str, body: object = None) -> None:
            headers = {"Authorization": f"Bearer {SECRET}"}
            assert client.open(route, method=method, json=body, headers=headers).status_code < 300, route

        for route in ("/api/live", "/api/view.jpg", "/api/site", f"/tablet/screen?key={tablet_key(SECRET)}"):
            yield f"GET {route.partition('?')[0]}, {count} objects", {"cpu_ms": cpu_ms(partial(request, "GET", route))}
        place = partial(request, "POST", "/api/objects", {"name": "new", "x": 0.7, "y": 0, "z": 0.75})
        yield f"POST /api/objects, {count} objects", {"cpu_ms": cpu_ms(place)}
