"""Gaze in pictures and videos, with no robot."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from pepper_app.attention.belief import SURE, evidence, hypotheses
from pepper_app.attention.observation import in_robot_frame
from pepper_app.body import Joints
from pepper_app.cores import CORES
from pepper_app.errors import UserError
from pepper_app.geometry import Array, Intrinsics, point_at_height
from pepper_app.media import OnError, Video, fail, gather, is_video, read_picture
from pepper_app.site import Site
from pepper_app.vision.face import Face
from pepper_app.vision.finder import FaceFinder, Picture
from pepper_app.vision.tracker import FaceTracker
from pepper_app.vision.whereabouts import whereabouts


@dataclass(frozen=True)
class Result:
    source: str
    frame: int
    picture: Picture
    faces: list[Face]  # the largest first
    fps: float | None  # None for a picture
    site: Site | None
    joints: Joints

    def as_json(self) -> dict[str, Any]:
        return {"source": self.source, "frame": self.frame, "faces": [self._describe(face) for face in self.faces]}

    def __str__(self) -> str:
        def words(face: dict[str, Any]) -> str:
            x, y, _ = face["gaze"]
            ways = (("left", -x), ("right", x), ("up", -y), ("down", y))
            way = " and ".join(name for name, amount in ways if amount > 0.15)
            aside = f"looks {way} in the picture" if way else "looks past the camera"
            looks = "makes eye contact" if face["looking"] == "robot" else aside
            return f"{math.hypot(*face['eyes_m']):.1f} m away, {looks}" + (
                f" ({face['target']})" if face.get("target") else ""
            )

        where = f"{self.source}, frame {self.frame}" if self.fps else self.source
        return f"{where}: {'; '.join(map(words, self.as_json()['faces'])) or 'no face'}"

    def _describe(self, face: Face) -> dict[str, Any]:
        where = whereabouts(face, self.picture)
        described = {
            "box": [round(value) for value in face.box.tolist()],
            "eyes_m": _rounded(face.eyes_m, 4),
            "gaze": _rounded(face.gaze, 6),
            "eye_contact": round(face.eye_contact, 5),
            "looking": where.looking,
            "in_frame": round(where.in_frame, 4),
            "point": _rounded(where.point, 1),
            "track": face.track,
            "gaze_sigma": _rounded(face.gaze_sigma, 4),
            "facing": _rounded(face.facing, 4),
            "roll": round(face.roll, 4),
            "eyes_closed": face.eyes_closed,
        }
        if self.site is None:
            return described
        gaze, height = in_robot_frame(face, self.joints.robot_from_camera), self.site.table_height
        chances = evidence(gaze, self.site.positions, self.joints)
        return described | {
            "target": hypotheses(self.site)[chances.argmax()] if chances.max() >= SURE else None,
            "target_probability": round(float(chances.max()), 4),
            "table_point_m": None if height is None else _rounded(point_at_height(gaze.eyes, gaze.ray, height), 3),
        }


def _rounded(vector: Array | None, digits: int) -> list[float] | None:
    return None if vector is None else [round(value, digits) for value in vector.tolist()]


class Analyzer:
    """`site` and `joints` place the camera among objects. Without `intrinsics` it is Pepper's, scaled to fit."""

    def __init__(
        self,
        models: str | Path | None = None,
        intrinsics: Intrinsics | None = None,
        site: Site | None = None,
        joints: Joints | None = None,
    ) -> None:
        self._finder = FaceFinder(Path(models) if models else None)
        self._intrinsics, self._site, self._joints = intrinsics, site, joints or Joints()

    def picture(self, image: Array, source: str = "") -> Result:
        """One picture, as OpenCV holds it: 8-bit BGR."""
        picture = self._seen(image)
        return Result(source, 0, picture, self._finder.find(picture), None, self._site, self._joints)

    def video(self, images: Iterable[Array], fps: float, source: str = "") -> Iterator[Result]:
        """Consecutive pictures, through which faces are tracked."""
        tracker = FaceTracker(self._finder)
        for frame, image in enumerate(images):
            picture = self._seen(image)
            yield Result(source, frame, picture, tracker.update(picture, frame / fps), fps, self._site, self._joints)

    def files(self, paths: Iterable[str | Path], on_error: OnError = fail) -> Iterator[Result]:
        """Pictures, videos and folders, in order. A bad file raises UserError, unless `on_error` takes it."""
        for videos, files in groupby(gather(paths, on_error), is_video):
            yield from (self._videos if videos else self._pictures)(files, on_error)

    def _videos(self, paths: Iterable[Path], on_error: OnError) -> Iterator[Result]:
        for path in paths:
            try:
                video = Video(path)
                yield from self.video(video, video.fps, str(path))
            except UserError as error:
                on_error(error)

    def _pictures(self, paths: Iterable[Path], on_error: OnError) -> Iterator[Result]:
        pending: deque[Future[Result]] = deque()

        def finish(leaving: int) -> Iterator[Result]:
            while len(pending) > leaving:
                try:
                    yield pending.popleft().result()
                except UserError as error:
                    on_error(error)

        with ThreadPoolExecutor(CORES) as pool:
            for path in paths:
                pending.append(pool.submit(lambda path: self.picture(read_picture(path), str(path)), path))
                yield from finish(leaving=CORES)
            yield from finish(leaving=0)

    def _seen(self, image: Array) -> Picture:
        if image.dtype != "uint8" or image.shape[2:] != (3,) or not image.size:
            raise UserError(f"The picture is {image.dtype} of shape {image.shape}. Give uint8 BGR: height, width, 3.")
        return Picture(image, self._intrinsics or Intrinsics.pepper(image.shape[1], image.shape[0]))
