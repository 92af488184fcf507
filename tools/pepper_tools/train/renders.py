"""The rendered part of the training set: clean portraits of random people, in shards that each follow from a seed."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from pepper_app.geometry import Array, Transform, direction, rotation, yaw_pitch
from pepper_tools.photographs.worn_skin import wearability, worn_skin
from pepper_tools.render.eyes import LidRegions
from pepper_tools.render.framing import SIZE, camera_for
from pepper_tools.render.gaze_range import strain, turned
from pepper_tools.render.heads import HeadBank
from pepper_tools.render.light import Lighting
from pepper_tools.render.mesh import log_uniform
from pepper_tools.render.person import Look, Person, Traits
from pepper_tools.render.portrait import Portrait
from pepper_tools.shards import Shards, shard_sizes, write_shards

WORN, SKINS_FOR_EVERYONE = 0.85, 300  # a handful of photographs must not become everybody's skin
LOOKS_PER_PERSON = 7
FLAGS = ("glasses", "mask", "fringe", "make_up", "hard_light", "backlit")
RENDER = np.dtype(
    [
        ("image", np.uint8, SIZE[::-1]),
        ("gaze", np.float32, 3),
        ("facing", np.float32, 3),
        *((name, np.float32) for name in ("distance", "span", "closed", "age", "darkness")),
        *((name, bool) for name in FLAGS),
    ]
)


def render_shards(heads: Path, folder: Path, count: int, seed: int, faces: Sequence[Path] = ()) -> list[Path]:
    """Most people wear the skin of one of `faces`, if any can be worn."""
    found = Shards(faces)
    chances = np.array([wearability(found[index]) for index in range(len(found))])
    jobs = [(heads, (seed, number), size, faces, chances) for number, size in enumerate(shard_sizes(count))]
    return write_shards(render_people, jobs, folder, "rendering")


def render_people(
    heads: Path, seed: tuple[int, ...], size: int, faces: Sequence[Path] = (), chances: Array | None = None
) -> Array:
    bank, found, rng = HeadBank.load(heads), Shards(faces), np.random.default_rng(seed)
    lids, shard = LidRegions.of(bank), np.empty(size, RENDER)
    for index in range(size):
        if index % LOOKS_PER_PERSON == 0:
            worn = None
            if chances is not None and rng.random() < min(WORN, chances.sum() / SKINS_FOR_EVERYONE):
                worn = worn_skin(found[rng.choice(len(found), p=chances / chances.sum())], rng)
            person = Person(bank, lids, Traits.random(bank, rng), rng, worn)
        shard[index] = photograph(person, rng)
    return shard


def photograph(person: Person, rng: np.random.Generator) -> tuple:
    gaze, camera_from_head = random_pose(rng)
    distance, span = log_uniform(rng, 0.5, 3), person.span_mm / 1000
    reach = distance if gaze[2] < -0.96 else log_uniform(rng, 0.4, 3)
    look = random_look(camera_from_head.T @ gaze * reach * 1000, person.traits.mask, gaze[2] < -0.96, rng)
    hard, backlit = (rng.random(2) < [0.2, 0.1]).tolist()
    camera_tilt = rotation("z", rng.normal(0, 0.15)) @ rotation("x", rng.normal(-0.15, 0.25))
    lighting = Lighting.random(rng, hard, backlit).turned(camera_tilt)
    pose = Transform(camera_from_head, np.array([0, 0, distance]))
    picture, _ = Portrait(person, pose, lighting, camera_for(distance, span), SIZE).draw(look, clutter(rng, backlit))

    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    exposure = log_uniform(rng, 0.07, 0.26) * (person.colour[1] / 0.3) ** 0.3 / (grey[80:113, 60:132].mean() + 1e-4)
    exposure = min(exposure, 1.3 / (np.median(grey[125:150, 70:122]) + 1e-4))  # a white mask keeps its folds
    image = cv2.convertScaleAbs(cv2.pow(np.maximum(grey * exposure, 1e-6), 1 / 2.2), alpha=255)
    traits = person.traits
    flags = (traits.glasses, traits.mask, traits.fringe, traits.make_up, hard, backlit)
    return image, gaze, -camera_from_head[:, 2], distance, span, look.closed, traits.age, traits.darkness, *flags


def random_pose(rng: np.random.Generator) -> tuple[Array, Array]:
    """A gaze anywhere that shows the eyes, often at or near the camera, and a head that may or may not go along."""
    while True:
        kind = rng.random()
        if kind < 0.2:
            gaze = rng.normal(0, 1 if kind < 0.09 else 10, 2)
        else:
            yaw = rng.uniform(-68, 68) if kind < 0.4 else rng.normal(0, 22)
            gaze = np.array([yaw, rng.triangular(-66, -32, 0) if rng.random() < 0.65 else rng.uniform(-50, 32)])
        if rng.random() < 0.65:  # they face the robot, and the head does a part of the turning
            head = gaze * rng.uniform([0.05, 0.1], [1.3, 1.05]) + rng.normal(0, 7, 2)
        else:
            head = gaze - rng.normal([0, -4], [16, 14])
        looking, camera_from_head = direction(*np.radians(gaze)), turned(*np.radians(head))
        if strain(*yaw_pitch(looking @ camera_from_head)) < 1 and abs(head[0]) < 65 and -55 < head[1] < 45:
            return looking, camera_from_head


def random_look(target_mm: Array, masked: bool, at_camera: bool, rng: np.random.Generator) -> Look:
    def sometimes(chance: float, most: float) -> float:
        return rng.uniform(0, most) * (rng.random() < chance)

    smile, looking_up = sometimes(0.45 if at_camera else 0.2, 1), yaw_pitch(target_mm)[1] > 0.2
    expression = {
        "smile": smile * (0.2 if masked else 1),
        "cheeks": smile * rng.random(),
        "open_mouth": sometimes(0 if masked else 0.3, 0.35),
        "frown": sometimes(0.2, 0.8),
        "raised_brows": sometimes(0.8 if looking_up else 0.25, 0.6),
    }
    closed = rng.uniform(0.8, 1) if rng.random() < 0.03 else rng.normal(0, 0.04) + sometimes(0.03, 0.4)
    return Look(
        target_mm, closed, smile * rng.uniform(0.3, 1.3) + sometimes(0.1, 0.6), rng.uniform(1.2, 3.2), expression
    )


def clutter(rng: np.random.Generator, bright: bool = False) -> Array:
    patches = np.exp(rng.normal(0, log_uniform(rng, 0.1, 1.3), (*rng.integers(2, 9, 2), 1))).repeat(3, 2)
    level = log_uniform(rng, 0.02, 0.9) * (6 if bright else 1)
    return cv2.resize((patches * level).astype(np.float32), SIZE, interpolation=int(rng.integers(2)))
