"""Trains the gaze network from nothing, on renders."""

from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path

import numpy as np
import torch

from pepper_app.geometry import Array
from pepper_tools.train.examples import example, wanted
from pepper_tools.train.loop import TrainingPlan, optimise
from pepper_tools.train.network import GazeNetwork, loss

BATCH = 96


class Muon(torch.optim.Optimizer):
    """Momentum whose update is made orthogonal (Jordan et al., 2024). Torch's own takes no convolutions."""

    def __init__(self, weights: Iterable[torch.Tensor], lr: float, weight_decay: float) -> None:
        super().__init__(weights, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:
        for group in self.param_groups:
            for weight in group["params"]:
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
                update = weight.grad.add(momentum.mul_(0.9).add_(weight.grad), alpha=0.9).flatten(1)
                powers, axes = torch.linalg.eigh(update @ update.T)
                whitening = axes * (powers.clamp(min=0) + 1e-4 * powers[-1] + 1e-20).rsqrt() @ axes.T
                weight.mul_(1 - group["lr"] * group["weight_decay"])
                weight.sub_((whitening @ update).view(weight.shape), alpha=group["lr"])


class Batches(torch.utils.data.Dataset):
    """By step. The shards are opened where they are used, in the loader's own process."""

    def __init__(self, shards: list[Path], seed: int) -> None:
        self._paths, self._seed = shards, seed

    @cached_property
    def _shards(self) -> list[Array]:
        return [np.load(path, mmap_mode="r") for path in self._paths]

    def __getitem__(self, step: int) -> tuple[Array, Array]:
        rng = np.random.default_rng([self._seed, step])
        crops, answers = zip(*(self.example(rng) for _ in range(BATCH)), strict=True)
        return np.stack(crops)[:, None], np.stack(answers)

    def example(self, rng: np.random.Generator) -> tuple[Array, Array]:
        while True:
            shard = self._shards[rng.integers(len(self._shards))]
            render = shard[rng.integers(len(shard))]
            if rng.random() < wanted(render):
                return example(render, rng)


def cost(network: torch.nn.Module, crops: torch.Tensor, truth: torch.Tensor) -> torch.Tensor:
    return loss(network(crops.contiguous(memory_format=torch.channels_last)), truth)


def optimisers(network: GazeNetwork, pace: float = 1) -> list[torch.optim.Optimizer]:
    inner_layers = (network.eyes[1:], network.face[1:], network.mix)
    matrices = [weight for part in inner_layers for weight in part.parameters() if weight.ndim > 1]
    others = [weight for weight in network.parameters() if all(weight is not matrix for matrix in matrices)]
    return [Muon(matrices, 0.02 * pace, 0.04), torch.optim.AdamW(others, 3e-3 * pace, (0.9, 0.98), weight_decay=0.01)]


def rise_and_fall(steps: int) -> Callable[[int], float]:
    return lambda step: min((step + 1) / 50, 1, (1 - step / steps) / 0.8)


def fit(shards: list[Path], steps: int, seed: int, checkpoint: Path) -> GazeNetwork:
    torch.manual_seed(seed)
    network = GazeNetwork().to(memory_format=torch.channels_last)
    plan = TrainingPlan(
        steps, Batches(shards, seed), cost, optimisers(network), rise_and_fall(steps), costly_batches=True
    )
    optimise(network, plan, checkpoint)
    return network
