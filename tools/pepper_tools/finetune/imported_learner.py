"""An imported research model as a learner."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch

from pepper_app.geometry import Array, yaw_pitch
from pepper_app.vision.finder import FaceFinder
from pepper_app.vision.imported import ImportedCrop, tensor
from pepper_app.vision.irises import MIRROR
from pepper_app.vision.manifest import IrisFit
from pepper_app.vision.picture import Picture
from pepper_app.vision.reading import Reading
from pepper_tools.dataset import Sample
from pepper_tools.finetune.research import ResNet
from pepper_tools.parallel import on_threads
from pepper_tools.render.mesh import log_uniform
from pepper_tools.sim.sitter import sitter
from pepper_tools.train.export import IMPORTED


@dataclass(frozen=True)
class Crop:
    jpeg: Array  # a whole study's crops then fit in memory
    angles: Array

    @classmethod
    def of(cls, pixels: Array, axes: Array, gaze: Array) -> "Crop":
        return cls(cv2.imencode(".jpg", pixels)[1], yaw_pitch(axes @ gaze).astype(np.float32))


class ImportedLearner:
    STEM, BATCH, STEPS, RENDERS = IMPORTED, 16, 300, 300

    def __init__(self, network: ResNet) -> None:
        self.network, self._crop = network, ImportedCrop(network.KIND)

    def render(self, work: Path, count: int) -> None:
        finder = FaceFinder()

        def crops(seed: int) -> list[Crop]:
            picture, gaze = sitter(np.random.default_rng(seed))
            return [Crop.of(*self._crop(picture, face), gaze) for face in finder.readings(picture)[:1]]

        self._rendered = [crop for found in on_threads(crops, range(count), "rendering") for crop in found]

    def rendered_example(self, rng: np.random.Generator) -> tuple[Array, Array]:
        return self.real_example(self._rendered[rng.integers(len(self._rendered))], rng)

    def photograph(self, sample: Sample, picture: Picture, reading: Reading) -> Crop | None:
        """These models have no output for eye contact, but a look at the camera is a gaze like any other."""
        gaze = -reading.view.eyes if sample.gaze is None and sample.eye_contact else sample.gaze
        return None if gaze is None else Crop.of(*self._crop(picture, reading), gaze)

    def real_example(self, crop: Crop, rng: np.random.Generator) -> tuple[Array, Array]:
        pixels = cv2.convertScaleAbs(
            np.asarray(cv2.imdecode(crop.jpeg, cv2.IMREAD_COLOR)), alpha=log_uniform(rng, 0.8, 1.25)
        )
        return (tensor(pixels[:, ::-1]), crop.angles * MIRROR) if rng.random() < 0.5 else (tensor(pixels), crop.angles)

    def cost(self, network: torch.nn.Module, crops: torch.Tensor, truth: torch.Tensor, power: int) -> torch.Tensor:
        return ((network(crops) - truth).square().sum(1) + 1e-4).pow(power / 2).mean()

    def own_optimisers(self) -> list[torch.optim.Optimizer]:
        """The last stage and the heads: a CPU can afford no more."""
        self.network.requires_grad_(False)
        trained = torch.nn.ModuleList([self.network.layer4, *self.network.heads]).requires_grad_(True)
        return [torch.optim.AdamW(trained.parameters(), 1e-4)]

    def irises(self, photographs: list[Crop]) -> list[IrisFit]:
        return []
