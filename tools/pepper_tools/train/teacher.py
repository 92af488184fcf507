"""Labels photographed faces: a network and MediaPipe's iris landmarks each read the sharp picture.

The student later sees the same faces small, dim and masked, so it learns what its teacher could not read there.
"""

from dataclasses import dataclass

import numpy as np

from pepper_app.geometry import Array, yaw_pitch
from pepper_app.vision import outputs
from pepper_app.vision.gaze import GazeReader
from pepper_app.vision.irises import IrisLandmarks, iris_terms
from pepper_app.vision.picture import Picture
from pepper_tools.parallel import on_threads
from pepper_tools.photographs.faces import CAMERA, VIEW, head_angles
from pepper_tools.render.mesh import log_uniform
from pepper_tools.shards import Shards
from pepper_tools.train.examples import CLOSED, photographed
from pepper_tools.train.irises import robust_ridge

IRIS_RENDERS, IRIS_SHARE = 4000, 0.33
IRISES_FADE = np.radians([32, 49])  # the head's yaw, over which the far eye's landmarks become guesses
PEAK_WIDTH, FEWEST_IN_A_PEAK = np.radians(4), 100
# A face that is read this near to the lens is taken to look into it. A portrait may be misread by more.
AT_THE_LENS, PORTRAIT_AT_THE_LENS = np.radians([5.5, 13])
BANDS = np.radians([8, 16, 26, 38, 50])  # from the lens; a face's doubt is ranked among those in its band
KEPT = 0.75
MOST_SHIFT = np.array([7, 7, 0.15, 0.15])


@dataclass(frozen=True)
class Labels:
    """A row for each face. They are model-labelled."""

    gaze: Array
    head: Array
    shift: Array  # from the face's frame to its eyes, as the network gives it
    log_size: Array
    chance: Array  # of being drawn for training


def label(faces: Shards, reader: GazeReader, renders: Shards, rng: np.random.Generator) -> Labels:
    readings = on_threads(
        lambda index: reader.settle(faces[index]["image"], CAMERA, VIEW, 0.4), range(len(faces)), "labelling"
    )
    answers = np.array([reading.answer for reading in readings])
    shift = np.array([VIEW.shift_to(reading.centred) for reading in readings])
    by_network, head = answers[:, outputs.GAZE], answers[:, outputs.HEAD]
    terms = np.array([iris_terms(eyes, angles) for eyes, angles in zip(faces.column("eyes"), head, strict=True)])
    by_irises = (terms * _iris_weights(reader, renders, rng)).sum(2)
    gaze = by_network + (by_irises - by_network) * np.interp(abs(head[:, :1]), IRISES_FADE, [IRIS_SHARE, 0])
    gaze -= _peak(gaze)

    off_the_lens, portrait = np.linalg.norm(gaze, axis=1), faces.column("portrait")
    at_the_lens = off_the_lens < np.where(portrait, PORTRAIT_AT_THE_LENS, AT_THE_LENS)
    gaze[at_the_lens] = 0
    sigma, quarrel = np.exp(answers[:, outputs.LOG_SIGMA]).mean(1), np.linalg.norm(by_irises - by_network, axis=1)
    doubt = _ranks(np.hypot(sigma, quarrel / 2), np.digitize(off_the_lens, BANDS))
    readable = (answers[:, outputs.FACE] > 0) & (answers[:, outputs.EYES_CLOSED] < 0) & (abs(shift) < MOST_SHIFT).all(1)
    chance = readable * (portrait | (doubt < KEPT)) * (1.15 - doubt) * (faces.column("sharpness") / 0.15).clip(0.3, 1.3)
    # Near misses may be eye contact that was misread, and looks down are what the product needs most.
    chance *= np.select([at_the_lens, off_the_lens < 2 * AT_THE_LENS, gaze[:, 1] < -0.3], [1.4, 0.3, 1.5], 1)
    chance *= 1 + portrait
    head = (2 * head + [head_angles(mesh) for mesh in faces.column("mesh")]) / 3
    return Labels(gaze, head, shift, answers[:, outputs.LOG_SIZE], chance)


def _iris_weights(reader: GazeReader, renders: Shards, rng: np.random.Generator) -> Array:
    """A linear fit on good pictures of renders, with most of its pull towards the mean undone."""
    landmarks, terms, gazes = IrisLandmarks(), [], []
    for index in range(min(IRIS_RENDERS, len(renders))):
        render = renders[index]
        if render["closed"] < CLOSED and abs(yaw_pitch(render["facing"])[0]) < IRISES_FADE.mean():
            image, camera, view = photographed(render, log_uniform(rng, 60, 90), rng)
            terms.append(landmarks.terms(Picture(image, camera), reader.read(image, camera, view)))
            gazes.append(yaw_pitch(render["gaze"]))
    weights = []
    for axis_terms, truth in zip(np.swapaxes(terms, 0, 1), np.transpose(gazes), strict=True):
        fit = robust_ridge(axis_terms, truth)
        slope, offset = np.polyfit(truth, axis_terms @ fit, 1)
        fit[-1] -= offset / 2  # the last term is the constant, once for each eye
        weights.append(fit / max(slope, 0.5) ** 0.7)
    return np.array(weights)


def _peak(gazes: Array) -> Array:
    """People look into the lens far more often than just past it, so the peak near zero is the teacher's own offset."""
    peak = np.zeros(2)
    for _ in range(20):
        weights = np.exp(-np.square((gazes - peak) / PEAK_WIDTH).sum(1) / 2)
        if weights.sum() < FEWEST_IN_A_PEAK:
            return np.zeros(2)
        peak = weights @ gazes / weights.sum()
    return peak


def _ranks(values: Array, groups: Array) -> Array:
    """From 0 for the lowest in its group towards 1 for the highest."""
    ranks = np.empty(len(values))
    for group in np.unique(groups):
        members = groups == group
        ranks[members] = values[members].argsort().argsort() / members.sum()
    return ranks
