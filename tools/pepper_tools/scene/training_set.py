"""What the decoder learns from. The encoder is frozen, so each picture's features are worked out once, and kept."""

import math
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np

from pepper_app.analysis.scene.prompts import MAP_PX, prompt
from pepper_app.analysis.scene.reader import shared_encoder
from pepper_app.files import write_whole
from pepper_app.geometry import Array, axes_along, direction, unit
from pepper_app.vision.finder import FaceFinder
from pepper_app.vision.head import face_in
from pepper_app.vision.look_end import Cone
from pepper_tools.parallel import on_every_core
from pepper_tools.render.mesh import bump, log_uniform
from pepper_tools.scene.annotations import Annotated
from pepper_tools.scene.rooms import Onlooker, random_room
from pepper_tools.sim.scene import CAMERA, HEIGHT, WIDTH

SHARD = 50
TARGET_SIGMA_PX = 3
FACELESS = 0.2  # the share of looks with no cone, as for someone who faces away

_finder = cache(FaceFinder)


@dataclass(frozen=True)
class Look:
    box: Array  # as fractions of the picture, and so is the target
    target: Array | None  # None: out of the frame
    cone: Cone | None


@dataclass(frozen=True)
class TrainingLook:
    features: Path
    index: int
    look: Look | Onlooker

    def example(self, rng: np.random.Generator, with_cone: bool) -> tuple[Array, Array, Array, np.float32]:
        """Features, prompt, heatmap, and whether the target is in the frame."""
        with_cone = with_cone and rng.random() > FACELESS
        look = self.look if isinstance(self.look, Look) else _imagined(self.look, rng, with_cone)
        box = look.box + rng.normal(0, 0.08, 4) * np.tile(look.box[2:], 2)
        heatmap = np.zeros((MAP_PX, MAP_PX), np.float32)
        if look.target is not None:
            columns, rows = bump(np.arange(MAP_PX) + 0.5 - look.target[:, None] * MAP_PX, TARGET_SIGMA_PX * 2**0.5)
            heatmap[:] = np.outer(rows, columns)
        features = np.load(self.features, mmap_mode="r")[self.index]
        return np.array(features), prompt(box, look.cone if with_cone else None), heatmap, np.float32(heatmap.any())


def _imagined(onlooker: Onlooker, rng: np.random.Generator, with_cone: bool) -> Look:
    """With a cone, the onlooker may look at anything, so one room teaches many looks.

    The cone errs as ours does on real people, and the decoder cannot lean on a rendered head's exact pose.
    """
    target = rng.choice(onlooker.targets) if with_cone else onlooker.targets[0]
    sigma = math.radians(log_uniform(rng, 4, 10)) * np.array([0.8, 1])
    gaze = direction(*rng.normal(0, sigma)) @ axes_along(-unit(target - onlooker.eyes), np.array([1.0, 0, 1e-6]))
    cone = Cone(onlooker.eyes * math.exp(rng.normal(0, 0.07)), gaze, sigma, CAMERA, (WIDTH, HEIGHT))
    place = CAMERA.project(target) / (WIDTH, HEIGHT)
    return Look(onlooker.box, place if target[2] > 0 and (abs(place - 0.5) < 0.5).all() else None, cone)


def rendered_looks(rooms: int, seed: int, side_px: int, work: Path) -> list[TrainingLook]:
    return _cached([partial(_rendered, (seed, room)) for room in range(rooms)], side_px, work)


def photographed_looks(pictures: list[Annotated], side_px: int, work: Path) -> list[TrainingLook]:
    return _cached([partial(_photographed, picture) for picture in pictures], side_px, work)


Source = Callable[[], tuple[Array, list[Look] | list[Onlooker]]]


def _rendered(seed: tuple[int, int]) -> tuple[Array, list[Onlooker]]:
    return random_room(np.random.default_rng(seed))


def _photographed(annotated: Annotated) -> tuple[Array, list[Look]]:
    picture, targets = annotated.load()
    faces, looks = _finder().find(picture), []
    for head, some in zip(annotated.heads, targets, strict=True):
        face = face_in(head.box, faces)
        looks.append(
            Look(
                head.box / np.tile(picture.size, 2),
                some[0] if len(some) else None,
                Cone.of(face, picture) if face else None,
            )
        )
    return picture.image, looks


def _cached(sources: list[Source], side_px: int, work: Path) -> list[TrainingLook]:
    shared_encoder(side_px)  # fetched here, before several processes want it
    work.mkdir(parents=True, exist_ok=True)
    jobs = [(sources[at : at + SHARD], side_px, work / f"{at:06}.npy") for at in range(0, len(sources), SHARD)]
    on_every_core(_encode, [job for job in jobs if not job[2].with_suffix(".looks").exists()], "encoding")
    return [
        TrainingLook(path, index, look)
        for _, _, path in jobs
        for index, looks in enumerate(pickle.loads(path.with_suffix(".looks").read_bytes()))
        for look in looks
    ]


def _encode(job: tuple[list[Source], int, Path]) -> None:
    sources, side_px, path = job
    rng, features, looks = np.random.default_rng(int(path.stem)), [], []
    for image, some in (source() for source in sources):
        features.append(shared_encoder(side_px)(_jittered(image, rng)).astype(np.float16))
        looks.append(some)
    np.save(path, features)
    write_whole(path.with_suffix(".looks"), pickle.dumps(looks))


def _jittered(image: Array, rng: np.random.Generator) -> Array:
    """The paper's colour jitter and random greyscale, drawn once for each picture."""
    saturation = 0 if rng.random() < 0.2 else rng.uniform(0.7, 1.3)
    mixing = (saturation * np.eye(3) + (1 - saturation) / 3) * rng.uniform(0.7, 1.3) * rng.uniform(0.93, 1.07, (3, 1))
    return cv2.transform(image, np.c_[mixing, np.full(3, rng.uniform(-20, 20))])
