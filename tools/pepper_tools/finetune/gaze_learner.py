"""Our own network as a learner. A photograph is framed as a render is, so that one set of examples serves both."""

import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch

from pepper_app.geometry import EYE_SPAN, Array, length, yaw_pitch
from pepper_app.vision import outputs
from pepper_app.vision.crop import grey
from pepper_app.vision.irises import IrisLandmarks
from pepper_app.vision.manifest import SIGMAS, GazeModel, IrisFit
from pepper_app.vision.picture import Picture
from pepper_app.vision.reading import Reading
from pepper_tools.dataset import Sample
from pepper_tools.finetune.research import fill, read_weights
from pepper_tools.render import framing
from pepper_tools.sim.visitor import HEADS
from pepper_tools.train import renders
from pepper_tools.train.examples import example
from pepper_tools.train.export import GAZE, WEIGHTS
from pepper_tools.train.fit import cost, optimisers
from pepper_tools.train.irises import fit_irises
from pepper_tools.train.mixture import Mixture
from pepper_tools.train.network import GazeNetwork

LEAST_SPAN_PX = 45  # a photograph has been through one camera already
FEWEST_FOR_A_FIT = 100
PACE = 0.06  # against training from nothing; any faster, and the network learns the dataset's few people by heart
# On the iris fit's errors in yaw and pitch. On new people, landmarks judge the lids better than the irises' place.
FIT_DOUBT = np.array([1.5, 0.65])


@dataclass(frozen=True)
class Photograph:
    render: np.void
    eye_contact: bool
    iris_terms: Array | None  # None without a labelled gaze


class GazeLearner:
    STEM, BATCH, STEPS, RENDERS = GAZE, 96, 300, 3000

    def __init__(self, start: GazeModel, weights: Path | None = None) -> None:
        self._start, self._landmarks = start, IrisLandmarks()
        weights = weights or start.path.with_name(GAZE + WEIGHTS)
        self.network = GazeNetwork().to(memory_format=torch.channels_last)
        fill(self.network, read_weights(weights), weights)

    def render(self, work: Path, count: int) -> None:
        self._shards = renders.render_shards(HEADS, work / f"renders-{count}", count, seed=0)

    @cached_property
    def _rendered(self) -> Mixture:
        return Mixture(self._shards)

    def rendered_example(self, rng: np.random.Generator) -> tuple[Array, Array]:
        crop, answer = example(self._rendered.draw(rng), rng)
        return crop[None], answer

    def photograph(self, sample: Sample, picture: Picture, reading: Reading) -> Photograph:
        """What the labels do not say is taken from the starting model, so that it stays as it was."""
        view, render = reading.centred, np.zeros(1, renders.RENDER)[0]
        gaze = reading.gaze if sample.gaze is None else sample.gaze
        size = math.exp(reading.answer[outputs.LOG_SIZE])
        if sample.face is not None:
            size = float(np.clip(length(sample.face) / length(view.eyes), 0.8 * size, 1.2 * size))
        pixels = view.photograph(picture.image, picture.camera, framing.SPAN_PX, framing.EYES_PX, framing.SIZE)
        render["image"], render["distance"], render["span"] = grey(pixels), size * length(view.eyes), size * EYE_SPAN
        render["gaze"], render["facing"] = view.view_from_camera @ gaze, view.view_from_camera @ reading.facing
        terms = None if sample.gaze is None else self._landmarks.terms(picture, reading)
        return Photograph(render, sample.eye_contact, terms)

    def real_example(self, photograph: Photograph, rng: np.random.Generator) -> tuple[Array, Array]:
        crop, answer = example(photograph.render, rng, LEAST_SPAN_PX)
        if answer[outputs.FACE]:
            answer[outputs.EYE_CONTACT] = photograph.eye_contact
        return crop[None], answer

    def cost(self, network: torch.nn.Module, crops: torch.Tensor, truth: torch.Tensor, power: int) -> torch.Tensor:
        return cost(network, crops, truth, power)

    def own_optimisers(self) -> list[torch.optim.Optimizer]:
        return optimisers(self.network, PACE)

    def irises(self, photographs: list[Photograph]) -> list[IrisFit]:
        """A fit to these people's landmarks, for the looks that they cover. Beyond them the start's fit stays."""
        labelled = [photograph for photograph in photographs if photograph.iris_terms is not None]
        if len(labelled) < FEWEST_FOR_A_FIT:
            return []
        terms, gazes = (
            np.array([one.iris_terms for one in labelled]),
            np.array([one.render["gaze"] for one in labelled]),
        )
        return [
            fit_irises(
                terms,
                yaw_pitch(gazes),
                FIT_DOUBT * np.exp([self._start.calibration.bias.get(name, 0) for name in SIGMAS]),
            )
        ]
