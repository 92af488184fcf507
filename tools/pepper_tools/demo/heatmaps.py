"""The scene's answers for the demo's page. They take longer than a frame, so the last ones show meanwhile."""

from concurrent.futures import Future, ThreadPoolExecutor

from pepper_app.analysis.scene.reader import SceneReader
from pepper_app.vision.face import Face
from pepper_app.vision.head import heads_of
from pepper_app.vision.look_end import LookEnd, Looks, by_their_rays
from pepper_app.vision.picture import Picture


class Heatmaps:
    def __init__(self, reader: SceneReader) -> None:
        self._reader, self._background = reader, ThreadPoolExecutor(1, "scene")
        self._running: Future[dict[int, LookEnd]] = self._background.submit(dict)
        self._latest: dict[int, LookEnd] = {}  # by track

    def __call__(self, faces: list[Face], picture: Picture) -> Looks:
        if self._running.done():
            self._latest, self._running = self._running.result(), self._background.submit(self._read, faces, picture)
        return [
            (head, now if now.looking == "robot" else self._latest.get(face.track, now))
            for face, (head, now) in zip(faces, by_their_rays(faces, picture), strict=True)
        ]

    def _read(self, faces: list[Face], picture: Picture) -> dict[int, LookEnd]:
        answers = zip(faces, self._reader(picture, heads_of(faces, [])), strict=True)
        return {face.track: where for face, where in answers if where.looking != "robot"}
