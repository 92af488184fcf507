"""The Python API behind `pepper-app analyze`. docs/analyze.md describes it."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import lru_cache, partial
from itertools import groupby, starmap
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from pepper_app.analysis.calibration import read_calibration
from pepper_app.analysis.media import OnError, fail, gather, is_video, open_video, read_picture
from pepper_app.analysis.people import People
from pepper_app.analysis.regions import Regions, read_regions
from pepper_app.analysis.result import Result
from pepper_app.analysis.scene.boxes import Boxes
from pepper_app.analysis.scene.reader import SceneReader
from pepper_app.analysis.shots import ShotTracker
from pepper_app.attention.single_frame import FaceAtSite
from pepper_app.cores import CORES
from pepper_app.errors import UserError
from pepper_app.geometry import Array, Intrinsics
from pepper_app.kinematics import Joints
from pepper_app.site.model import Site
from pepper_app.site.setting import Setting
from pepper_app.vision.face import Face
from pepper_app.vision.finder import FaceFinder
from pepper_app.vision.head import heads_of
from pepper_app.vision.picture import Picture


class Analyzer:
    """Finds faces, and where each one looks, in pictures and videos.

    Without `intrinsics` or a `calibration` file, the lens is taken to be Pepper's, scaled to the picture. With `site`,
    the camera is Pepper's at the angles in `joints`, and each look is matched to the site's objects. With `scene`, the
    end of a look is judged from the whole picture as well as from the gaze ray. With `regions`, each look is matched to
    those, and to the other people.
    """

    def __init__(
        self,
        models: str | Path | None = None,
        intrinsics: Intrinsics | None = None,
        site: Site | None = None,
        joints: Joints | None = None,
        scene: bool = False,
        calibration: str | Path | None = None,
        regions: str | Path | Regions | None = None,
    ) -> None:
        folder = Path(models) if models else None
        self._finder, self._scene = FaceFinder(folder), SceneReader(folder) if scene else None
        self._site, self._joints = site, joints or Joints()
        if isinstance(regions, str | Path):
            regions = read_regions(Setting.read(Path(regions)))
        self._regions = lru_cache(16)(regions.sized) if regions else None
        if calibration and intrinsics:
            raise UserError("A calibration holds the intrinsics too. Give only one of the two.")
        self._camera: Callable[[int, int], Intrinsics] = lru_cache(16)(
            read_calibration(Path(calibration)).sized
            if calibration
            else lambda width, height: intrinsics or Intrinsics.pepper(width, height)
        )

    def picture(self, image: Array, source: str = "", heads: Sequence[ArrayLike] = ()) -> Result:
        """Analyses one 8-bit BGR picture. `heads` are the boxes of people who may be facing away."""
        picture = self._seen(image)
        faces, regions = self._finder.find(picture), self._regions_in(picture, 0)
        people = People().update(faces, 0, regions.people if regions else ())
        return self._with_scene(self._result(source, 0, picture, None, faces, people, regions), heads)

    def video(
        self, images: Iterable[Array], fps: float, source: str = "", heads: Boxes | None = None
    ) -> Iterator[Result]:
        """Analyses evenly spaced pictures, and tracks faces from each to the next."""
        return self._video(((image, frame / fps) for frame, image in enumerate(images)), source, heads)

    def tracker(self, source: str = "") -> "Tracker":
        """Starts to follow the faces before one live camera."""
        return Tracker(self, source)

    def files(
        self, paths: Iterable[str | Path], on_error: OnError = fail, heads: Boxes | None = None
    ) -> Iterator[Result]:
        """Analyses pictures, videos and folders in order. A bad file raises UserError, or goes to `on_error`."""

        def read(path: Path) -> Result:
            return self.picture(read_picture(path), str(path), heads.get((path.resolve(), 0), ()) if heads else ())

        for videos, files in groupby(gather(paths, on_error), is_video):
            if not videos:
                yield from _in_order((partial(read, path) for path in files), on_error)
            for path in files if videos else ():
                try:
                    video = open_video(path)
                    yield from self._video(video.frames(), str(path), heads)
                    video.report_damage()
                except UserError as error:
                    on_error(error)

    def _video(self, frames: Iterable[tuple[Array, float]], source: str, heads: Boxes | None) -> Iterator[Result]:
        tracked = starmap(self.tracker(source)._follow, frames)
        if not (self._scene or heads):
            return tracked
        path, boxes = Path(source).resolve(), heads or {}
        return _in_order((partial(self._with_scene, one, boxes.get((path, one.frame), ())) for one in tracked), fail)

    def _result(
        self,
        source: str,
        frame: int,
        picture: Picture,
        t: float | None,
        faces: list[Face],
        people: dict[str, Face],
        regions: Regions | None,
    ) -> Result:
        at_site = {}
        if self._site:
            at_site = {face.track: FaceAtSite.of(face, self._site, self._joints) for face in faces}
            faces = [placed.face for placed in at_site.values()]
        return Result(source, frame, picture, faces, t, self._site, at_site, people, regions)

    def _regions_in(self, picture: Picture, t: float) -> Regions | None:
        return self._regions(*picture.size).at(t) if self._regions else None

    def _with_scene(self, result: Result, boxes: Sequence[ArrayLike]) -> Result:
        if self._scene is None:
            if len(boxes):
                raise UserError("A head with no face has no gaze ray. Give --scene too, or scene=True.")
            return result
        heads = heads_of(result.faces, [np.asarray(box, float) for box in boxes])
        return replace(result, scene=list(zip(heads, self._scene(result.picture, heads), strict=True)))

    def _seen(self, image: Array) -> Picture:
        if image.dtype != "uint8" or image.shape[2:] != (3,) or not image.size:
            raise UserError(f"The picture is {image.dtype} of shape {image.shape}. Give uint8 BGR: height, width, 3.")
        return Picture(image, self._camera(image.shape[1], image.shape[0]))


class Tracker:
    """Takes one camera's frames as they come, and follows each face from one to the next."""

    def __init__(self, analyzer: Analyzer, source: str) -> None:
        self._analyzer, self._source, self._faces = analyzer, source, ShotTracker(analyzer._finder)
        self._frame, self._t = -1, -math.inf

    def update(self, image: Array, t: float, heads: Sequence[ArrayLike] = ()) -> Result:
        """Analyses the next 8-bit BGR frame, which was taken at `t` seconds on any clock."""
        return self._analyzer._with_scene(self._follow(image, t), heads)

    def _follow(self, image: Array, t: float) -> Result:
        if not math.isfinite(t) or t < self._t:
            mend = "Give seconds that do not go back, or make a new tracker."
            raise UserError(f"A frame's time is {t}, and the one before it was {self._t}. {mend}")
        picture = self._analyzer._seen(image)
        self._frame, self._t = self._frame + 1, float(t)
        regions = self._analyzer._regions_in(picture, t)
        faces, people = self._faces.update(picture, t, regions.people if regions else ())
        return self._analyzer._result(self._source, self._frame, picture, self._t, faces, people, regions)


def _in_order(jobs: Iterable[Callable[[], Result]], on_error: OnError) -> Iterator[Result]:
    """Runs the jobs on every core and yields their results in order. Few run ahead, so memory stays flat."""
    pending: deque[Future[Result]] = deque()

    def finish(leaving: int) -> Iterator[Result]:
        while len(pending) > leaving:
            try:
                yield pending.popleft().result()
            except UserError as error:
                on_error(error)

    with ThreadPoolExecutor(CORES) as pool:
        for job in jobs:
            pending.append(pool.submit(job))
            yield from finish(leaving=CORES + 1)
        yield from finish(leaving=0)
