"""`pepper-app regions`: a page on which named regions are drawn over a video's frames."""

import logging
import math
import re
from argparse import Namespace
from contextlib import closing
from pathlib import Path
from typing import Any

import cv2
import yaml
from flask import Flask, Response, request, send_from_directory

from pepper_app.analysis.media import is_video, open_video, read_picture
from pepper_app.analysis.regions import Regions, read_regions
from pepper_app.cli.options import stop_on_signals
from pepper_app.errors import UserError
from pepper_app.files import write_whole
from pepper_app.geometry import Array
from pepper_app.site.setting import Setting
from pepper_app.web.json_request import json_body
from pepper_app.web.server import LOOPBACK, Server, local_app

log = logging.getLogger(__name__)

STATIC = Path(__file__).with_name("static")


def draw_regions(options: Namespace) -> None:
    app, stop = regions_app(options.source, options.file), stop_on_signals()
    with closing(Server(app, LOOPBACK, options.port)) as server:
        log.info("Open %s to draw. Each change is saved in %s (Ctrl-C stops)", server.url, options.file)
        stop.wait()


def regions_app(source: Path, file: Path) -> Flask:
    app, video = local_app(), open_video(source) if is_video(source) else None

    def frame_at(t: float) -> Array:
        return video.at(t) if video else read_picture(source)

    def saved() -> Regions:
        return (read_regions(Setting.read(file)) if file.exists() else Regions()).sized(width, height)

    height, width = frame_at(0).shape[:2]
    saved()  # a file that holds something else is refused before it can be replaced
    file.parent.mkdir(parents=True, exist_ok=True)

    @app.get("/", defaults={"name": "regions.html"})
    @app.get("/<name>")
    def static_file(name: str) -> Response:
        return send_from_directory(STATIC, name)

    @app.get("/api/frame")
    def frame() -> Response:
        t = request.args.get("t", 0.0, float)
        return Response(
            cv2.imencode(".jpg", frame_at(t if math.isfinite(t) else 0))[1].tobytes(), mimetype="image/jpeg"
        )

    @app.get("/api/regions")
    def regions() -> dict[str, Any]:
        seconds = video.seconds or video.length / video.fps if video else 0
        return {"source": _shown(source), "file": _shown(file), "seconds": seconds, "drawn": saved().as_json()}

    @app.put("/api/regions")
    def save() -> dict[str, Any]:
        try:
            drawn = read_regions(Setting.parse(_as_yaml(json_body()), file)).sized(width, height)
        except UserError as error:
            raise UserError(re.sub(r".*?, line \d+: ", "", str(error), count=1)) from error
        write_whole(file, _as_yaml(drawn.as_json()))
        return regions()

    return app


def _as_yaml(value: object) -> bytes:
    return yaml.safe_dump(value, sort_keys=False, default_flow_style=None, allow_unicode=True).encode()


def _shown(path: Path) -> str:
    return str(path).encode(errors="replace").decode()
