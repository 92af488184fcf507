"""The paper's schedule."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from pepper_app.geometry import Array
from pepper_tools.scene.decoder import SceneDecoder, loss
from pepper_tools.scene.training_set import TrainingLook
from pepper_tools.train.loop import TrainingPlan, optimise

BATCH, EPOCHS, WARM_UP_EPOCHS = 32, 15, 5
FIRST_RATE, LATER_RATE = 1e-3, 1e-5


@dataclass
class Batches(torch.utils.data.Dataset):
    looks: list[TrainingLook]
    with_cone: bool

    def __getitem__(self, step: int) -> tuple[Array, ...]:
        rng = np.random.default_rng(step)
        examples = [
            self.looks[index].example(rng, self.with_cone) for index in rng.integers(len(self.looks), size=BATCH)
        ]
        return tuple(map(np.array, zip(*examples, strict=True)))


def fit_stage(decoder: SceneDecoder, batches: Batches, epochs: int, first: bool, last: bool, checkpoint: Path) -> None:
    """The first set teaches the heatmap. The last adds in or out, whose head is new and so keeps the first rate."""
    steps = math.ceil(epochs * len(batches.looks) / BATCH)
    trunk = [weights for name, weights in decoder.named_parameters() if not name.startswith("inside")]
    rates = ((trunk, FIRST_RATE if first else LATER_RATE), (list(decoder.inside.parameters()), FIRST_RATE))

    def cost(
        network: torch.nn.Module, features: torch.Tensor, prompts: torch.Tensor, *truth: torch.Tensor
    ) -> torch.Tensor:
        return loss(network(features.float(), prompts), truth[0], truth[1], in_out_weight=float(last))

    optimisers = [torch.optim.AdamW(weights, rate) for weights, rate in rates]
    rate = _cosine(steps, warm_up=1 if first else math.ceil(steps * WARM_UP_EPOCHS / EPOCHS))
    optimise(decoder.train(), TrainingPlan(steps, batches, cost, optimisers, rate), checkpoint)


def _cosine(steps: int, warm_up: int) -> Callable[[int], float]:
    return lambda step: min(
        (step + 1) / warm_up, 0.5 + 0.5 * math.cos(math.pi * max(step - warm_up, 0) / max(steps - warm_up, 1))
    )
