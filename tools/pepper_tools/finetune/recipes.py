"""What each recipe trains, and how."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import nn

from pepper_app.geometry import Array
from pepper_tools.finetune.gaze_learner import GazeLearner
from pepper_tools.finetune.imported_learner import ImportedLearner
from pepper_tools.train.fit import rise_and_fall
from pepper_tools.train.loop import TrainingPlan

Learner = GazeLearner | ImportedLearner

STUDY_EPOCHS, STUDY_RATE = 20, 1e-5
DROPOUT = 0.1  # the study does not give its own


class Mix(torch.utils.data.Dataset):
    """Half of each batch is rendered, so that a set of downward looks does not cost level gaze or eye contact."""

    def __init__(self, learner: Learner, photographs: list[Any]) -> None:
        self._learner, self._photographs = learner, photographs

    def __getitem__(self, step: int) -> tuple[Array, Array]:
        rng, half = np.random.default_rng(step), self._learner.BATCH // 2
        chosen = rng.integers(len(self._photographs), size=half)
        examples = [self._learner.real_example(self._photographs[index], rng) for index in chosen]
        return stacked(examples + [self._learner.rendered_example(rng) for _ in chosen])


def stacked(examples: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    crops, answers = map(np.array, zip(*examples, strict=True))
    return crops, answers


@contextmanager
def training_plan(recipe: str, learner: Learner, photographs: list[Any], steps: int | None) -> Iterator[TrainingPlan]:
    """Batch norm keeps its statistics throughout: a few people would make poor ones."""
    network, batches = learner.network.eval(), Mix(learner, photographs)
    if recipe == "default":
        steps = steps or learner.STEPS
        yield TrainingPlan(
            steps, batches, partial(learner.cost, power=1), learner.own_optimisers(), rise_and_fall(steps)
        )
        return
    network.requires_grad_(False)
    trained = nn.ModuleList(network.heads + ([] if recipe == "T1" else network.stages)).requires_grad_(True)
    total = steps or math.ceil(STUDY_EPOCHS * len(photographs) / (learner.BATCH // 2))
    with ExitStack() as hooks:
        for stage in network.stages:
            hooks.enter_context(stage.register_forward_hook(lambda _, __, out: nn.functional.dropout(out, DROPOUT)))
        optimiser = torch.optim.Adam(trained.parameters(), STUDY_RATE)
        yield TrainingPlan(
            total, batches, partial(learner.cost, power=2), [optimiser], lambda step: (1 - step / total) ** 0.9
        )
