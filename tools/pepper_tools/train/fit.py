"""One round of training for the gaze network: its batches, its optimisers and their schedule."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import torch

from pepper_app.geometry import Array
from pepper_tools.shards import Shards
from pepper_tools.train.examples import example, refusal
from pepper_tools.train.loop import TrainingPlan, optimise
from pepper_tools.train.mixture import Mixture
from pepper_tools.train.network import GazeNetwork, loss

BATCH, DECOYS = 160, 6
FAST_AT_HALF_PRECISION = torch.cpu._is_avx512_bf16_supported()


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
    """The examples of each step, drawn equally from each set of shards, and a few decoys."""

    def __init__(self, sets: Sequence[list[Path]], seed: tuple[int, ...], decoys: Sequence[Path] = ()) -> None:
        self._paths, self._seed, self._decoy_paths = sets, seed, decoys

    @cached_property
    def _sets(self) -> list[Mixture]:
        """They are opened where they are used, in the loader's own process."""
        return [Mixture(paths) for paths in self._paths]

    @cached_property
    def _decoys(self) -> Shards:
        return Shards(self._decoy_paths)

    def __getitem__(self, step: int) -> tuple[Array, Array]:
        rng = np.random.default_rng([*self._seed, step])
        decoys = rng.integers(len(self._decoys), size=DECOYS) if len(self._decoys) else ()
        examples = [refusal(self._decoys[index], rng) for index in decoys]
        examples += [example(self._sets[at % len(self._sets)].draw(rng), rng) for at in range(len(examples), BATCH)]
        crops, answers = map(np.stack, zip(*examples, strict=True))
        return crops[:, None], answers


def cost(network: torch.nn.Module, crops: torch.Tensor, truth: torch.Tensor, power: int = 1) -> torch.Tensor:
    with torch.autocast("cpu", torch.bfloat16, enabled=FAST_AT_HALF_PRECISION):
        answers = network(crops.contiguous(memory_format=torch.channels_last))
    return loss(answers, truth, power)


def optimisers(network: GazeNetwork, pace: float = 1) -> list[torch.optim.Optimizer]:
    inner_layers = (network.eyes[1:], network.face[1:], network.mix)
    matrices = [weight for part in inner_layers for weight in part.parameters() if weight.ndim > 1]
    others = [weight for weight in network.parameters() if all(weight is not matrix for matrix in matrices)]
    return [Muon(matrices, 0.02 * pace, 0.04), torch.optim.AdamW(others, 3e-3 * pace, (0.9, 0.98), weight_decay=0.01)]


def rise_and_fall(steps: int) -> Callable[[int], float]:
    return lambda step: min((step + 1) / 50, 1, (1 - step / steps) / 0.8)


def fit(network: GazeNetwork, batches: Batches, steps: int, pace: float, checkpoint: Path) -> None:
    plan = TrainingPlan(steps, batches, cost, optimisers(network, pace), rise_and_fall(steps), costly_batches=True)
    optimise(network.train(), plan, checkpoint)
