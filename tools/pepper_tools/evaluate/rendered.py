"""Scores each kind of visitor, on rendered people whose heads no training set has."""

from collections import defaultdict
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from pepper_app.geometry import Array, Intrinsics
from pepper_app.vision.finder import FaceFinder
from pepper_app.vision.picture import Picture
from pepper_tools.evaluate.measures import REGION_90, gaze_error
from pepper_tools.parallel import on_every_core
from pepper_tools.render.framing import SPAN_PX
from pepper_tools.render.person import Person, Traits
from pepper_tools.sim.visitor import HEADS_SEED, simulator_heads
from pepper_tools.train.examples import CLOSED, photographed
from pepper_tools.train.renders import FLAGS, RENDER, photograph

BATCHES, PEOPLE, LOOKS = 20, 25, 6
DISTANCES = ("0.5 to 1 m", "1 to 2 m", "2 to 3 m")
TONES = ("light skin", "medium skin", "dark skin")


def score_rendered(models: Path | None) -> dict[str, dict[str, float]]:
    groups = defaultdict(list)
    for batch in on_every_core(partial(_score_batch, models), range(BATCHES), "rendering"):
        for names, error, sigma in batch:
            for name in names:
                groups[name].append((error, sigma))
    return {name: _measures(*np.transpose(scores, (1, 0, 2))) for name, scores in sorted(groups.items())}


def _measures(errors: Array, sigmas: Array) -> dict[str, float]:
    return {
        "frames": len(errors),
        "mean_error_degrees": float(np.degrees(np.arccos(np.cos(errors).prod(1))).mean()),
        "sigma_degrees": float(np.degrees(sigmas).mean()),
        "in_90_region": float((np.linalg.norm(errors / sigmas, axis=1) < REGION_90).mean()),
    }


def _score_batch(models: Path | None, number: int) -> list[tuple[list[str], Array, Array]]:
    finder, rng = FaceFinder(models), np.random.default_rng([HEADS_SEED, number])
    bank, lids = simulator_heads()
    scores = []
    for _ in range(PEOPLE):
        person = Person(bank, lids, Traits.random(bank, rng), rng)
        for render in np.array([photograph(person, rng) for _ in range(LOOKS)], RENDER):
            span_px = Intrinsics.pepper().fx * render["span"] / render["distance"]
            image, camera, view = photographed(render, min(span_px, SPAN_PX), rng)
            face = finder.face(
                0, Picture(cv2.cvtColor(image, cv2.COLOR_GRAY2BGR), camera), finder.reader.settle(image, camera, view)
            )
            scores.append((_groups(person, render), gaze_error(face.gaze, render["gaze"]), face.gaze_sigma))
    return scores


def _groups(person: Person, render: np.void) -> list[str]:
    if render["closed"] > CLOSED:
        return ["eyes closed"]
    traits, opening = person.traits, person.eyes.upper_rest - person.eyes.lower_rest
    rarer = {
        "children": traits.child,
        "old people": traits.age > 0.85,
        "narrow eyes": opening < 0.6,
        "wide eyes": opening > 0.75,
        "thick glasses": person.glasses and abs(person.glasses.magnification - 1) > 0.08,
        **{flag.replace("_", " "): render[flag] for flag in FLAGS},
    }
    always = ["all", DISTANCES[min(int(render["distance"]), 2)], TONES[min(int(traits.darkness * 3), 2)]]
    return always + [name for name, applies in rarer.items() if applies]
