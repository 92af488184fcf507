"""The photographed part of the training set: labelled faces, given new looks by turning their heads and eyes.

A turn changes a label by an exactly known angle. It also keeps the network from learning that a kind of photograph,
such as a studio portrait, means a kind of look.
"""

from pathlib import Path

import numpy as np

from pepper_app.geometry import EYE_SPAN, Array, Transform, direction, rotation, yaw_pitch
from pepper_app.vision import crop
from pepper_tools.photographs.faces import lid_heights
from pepper_tools.photographs.turning import with_mask, with_turned_eyes, with_turned_head
from pepper_tools.render.gaze_range import strain, turned
from pepper_tools.render.mesh import log_uniform
from pepper_tools.shards import Shards, shard_sizes, write_shards
from pepper_tools.train.renders import RENDER
from pepper_tools.train.teacher import Labels

MASKED = 0.33
# The least and the most, as yaw and pitch. Beyond them a warped photograph no longer looks like a face.
HEAD_TURN, EYE_TURN = np.radians([[-23, -32], [23, 14]]), np.radians([[-20, -30], [20, 12]])
MOST_YAW_FOR_EYES, LEAST_OPENING_MM = np.radians(29), 5


def turned_shards(faces: list[Path], labels: Labels, folder: Path, count: int, seed: tuple[int, ...]) -> list[Path]:
    jobs = [(faces, labels, (*seed, number), size) for number, size in enumerate(shard_sizes(count))]
    return write_shards(_turned_faces, jobs, folder, "turning faces")


def _turned_faces(paths: list[Path], labels: Labels, seed: tuple[int, ...], size: int) -> Array:
    faces, rng, shard = Shards(paths), np.random.default_rng(seed), np.zeros(size, RENDER)
    for record, index in zip(shard, rng.choice(len(faces), size, p=labels.chance / labels.chance.sum()), strict=True):
        face, head, gaze = faces[index], labels.head[index], labels.gaze[index]
        eyes_can_turn = abs(head[0]) < MOST_YAW_FOR_EYES and lid_heights(face["eyes"]).sum() > LEAST_OPENING_MM
        was, in_head = turned(*head), direction(*gaze) @ turned(*head)
        now, new_in_head = _new_look(head, yaw_pitch(in_head), not gaze.any(), eyes_can_turn, rng)

        right, down, log_zoom, roll = labels.shift[index]
        linear = now @ was.T @ rotation("z", -roll) * np.exp(-log_zoom)
        motion = Transform(linear, linear @ [-right, -down, 0] * (1000 * EYE_SPAN / crop.SPAN_PX))
        distance, size_of_face = log_uniform(rng, 0.8, 3), np.exp(labels.log_size[index])
        image = with_turned_eyes(face["image"], face["eyes"], was @ (new_in_head - in_head))
        image, depths = with_turned_head(image, face["mesh"], motion, distance)
        record["mask"] = rng.random() < MASKED
        record["image"] = (
            with_mask(image, depths, motion(face["mesh"]), now, distance, rng) if record["mask"] else image
        )
        record["gaze"], record["facing"] = now @ new_in_head, -now[:, 2]
        record["distance"], record["span"] = distance * size_of_face, EYE_SPAN * size_of_face
    return shard


def _new_look(
    head: Array, eyes: Array, at_the_lens: bool, eyes_can_turn: bool, rng: np.random.Generator
) -> tuple[Array, Array]:
    """The head's rotation, and the gaze within the head. Looks into the lens have the best labels, so turn most."""
    if at_the_lens and eyes_can_turn and rng.random() < 0.48:  # the eyes stay on the lens, or pass close by it
        now = turned(*head + np.radians(rng.normal(0, [7, 5])))
        return now, direction(*np.radians(rng.normal(0, 0.7 if rng.random() < 0.42 else [13, 6], 2))) @ now
    new_head, new_eyes = head, eyes
    if rng.random() < (0.75 if at_the_lens else 0.55):
        freedom = np.clip((0.9 - abs(head[0])) / 0.5, 0.2, 1)
        new_head = head + freedom * np.radians(rng.normal([0, -10], 12)).clip(*HEAD_TURN)
    if eyes_can_turn and rng.random() < (0.6 if at_the_lens else 0.35):
        turn = [rng.normal(0, 11), rng.uniform(-32, -6) if rng.random() < 0.7 else rng.normal(0, 4)]
        new_eyes = eyes + np.radians(turn).clip(*EYE_TURN)
    too_steep = new_head[1] + new_eyes[1] < np.radians(rng.uniform(-66, -48))
    if too_steep or strain(*new_eyes) > 1:
        new_head, new_eyes = head, eyes
    return turned(*new_head), direction(*new_eyes)
