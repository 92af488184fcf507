"""Draws faces, gaze rays and heatmaps on pictures, and writes the copies that `analyze --out` asks for."""

from itertools import count
from pathlib import Path

import cv2
import numpy as np

from pepper_app.errors import UserError
from pepper_app.geometry import Array, length
from pepper_app.result import Looks, Result
from pepper_app.vision.picture import Picture

CONTACT_BGR, AWAY_BGR = (120, 220, 60), (40, 180, 255)
POINT_BGR, HEAT_BGR = (255, 255, 255), (30, 60, 255)


def annotated(picture: Picture, looks: Looks) -> Array:
    heatmaps = [where.heatmap for _, where in looks if where.heatmap is not None and where.looking == "in_frame"]
    image = _glowing(picture.image, np.max(heatmaps, 0)) if heatmaps else picture.image.copy()
    for head, where in looks:
        face, colour = head.face, CONTACT_BGR if where.looking == "robot" else AWAY_BGR
        box = (face or head).box
        thickness = max(round(box[2] / 50), 2)
        cv2.rectangle(image, _pixels(box), colour, thickness // 2, cv2.LINE_AA)
        if where.looking == "in_frame" and where.point is not None:
            cv2.line(
                image, _pixels(box[:2] + box[2:] / 2), _pixels(where.point), POINT_BGR, thickness // 2, cv2.LINE_AA
            )
            cv2.circle(image, _pixels(where.point), 3 * thickness, POINT_BGR, thickness, cv2.LINE_AA)
        if face and not face.eyes_closed:
            tip = face.eyes_m + face.gaze * min(0.35, length(face.eyes_m) / 3)
            start, end = (_pixels(picture.camera.project(point)) for point in (face.eyes_m, tip))
            cv2.arrowedLine(image, start, end, colour, thickness, cv2.LINE_AA, tipLength=0.12)
    return image


def _glowing(image: Array, heatmap: Array) -> Array:
    share = cv2.resize(0.6 * heatmap, image.shape[1::-1])
    return cv2.blendLinear(image, np.full_like(image, HEAT_BGR), 1 - share, share)


def _pixels(values: Array) -> list[int]:
    return values.round().astype(int).tolist()


class AnnotatedCopies:
    """Never overwrites a file: a name that is taken gets a number."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._video: cv2.VideoWriter | None = None

    def add(self, result: Result) -> None:
        image = annotated(result.picture, result.looks)
        if result.fps is None:
            self._free_path(result, ".jpg").write_bytes(cv2.imencode(".jpg", image)[1].data)
            return
        if self._video is None or result.frame == 0:
            self.close()
            path = self._free_path(result, ".mp4")
            self._video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), result.fps, result.picture.size)
            if not self._video.isOpened():
                raise UserError(f"Cannot write {path}. Check the folder's permissions and the free space.")
        self._video.write(image)

    def close(self) -> None:
        if self._video:
            self._video.release()

    def _free_path(self, result: Result, suffix: str) -> Path:
        self._folder.mkdir(parents=True, exist_ok=True)
        stem = Path(result.source).stem
        paths = (self._folder / f"{stem}{f'-{n}' if n > 1 else ''}{suffix}" for n in count(1))
        return next(path for path in paths if not path.exists())
