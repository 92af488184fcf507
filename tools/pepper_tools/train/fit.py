"""The training loop. Each step follows from the seed and its number, so a resumed run ends as an unbroken one does."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from pepper_app.geometry import Array
from pepper_tools.train.examples import example, wanted
from pepper_tools.train.network import GazeNetwork, loss

BATCH = 96
CHECKPOINT_STEPS = 250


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
        examples: list[tuple[Array, Array]] = []
        while len(examples) < BATCH:
            shard = self._shards[rng.integers(len(self._shards))]
            render = shard[rng.integers(len(shard))]
            if rng.random() < wanted(render):
                examples.append(example(render, rng))
        crops, answers = zip(*examples, strict=True)
        return np.stack(crops)[:, None], np.stack(answers)


def fit(shards: list[Path], steps: int, seed: int, checkpoint: Path) -> GazeNetwork:
    torch.manual_seed(seed)
    torch.set_num_threads(max(torch.get_num_threads() - 1, 1))  # one core prepares the batches
    network = GazeNetwork().to(memory_format=torch.channels_last)
    inner_layers = (network.eyes[1:], network.face[1:], network.mix)
    matrices = [weight for part in inner_layers for weight in part.parameters() if weight.ndim > 1]
    others = [weight for weight in network.parameters() if all(weight is not matrix for matrix in matrices)]
    optimisers = [Muon(matrices, 0.02, 0.04), torch.optim.AdamW(others, 3e-3, (0.9, 0.98), weight_decay=0.01)]
    peaks = [optimiser.defaults["lr"] for optimiser in optimisers]
    parts, done = [network, *optimisers], 0
    if checkpoint.exists():
        done, states = torch.load(checkpoint, weights_only=True)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)

    batches = torch.utils.data.DataLoader(Batches(shards, seed), None, sampler=range(done, steps), num_workers=1)
    progress = tqdm(batches, "training", initial=done, total=steps, unit="step", mininterval=5)
    for step, (crops, truth) in enumerate(progress, done):
        cost = loss(network(crops.contiguous(memory_format=torch.channels_last)), truth)
        network.zero_grad()
        cost.backward()
        for optimiser, peak in zip(optimisers, peaks, strict=True):
            optimiser.param_groups[0]["lr"] = peak * min((step + 1) / 50, 1, (1 - step / steps) / 0.8)
            optimiser.step()
        progress.set_postfix(loss=f"{cost.item():.3f}", refresh=False)
        if (step + 1) % CHECKPOINT_STEPS == 0 or step + 1 == steps:
            partial = checkpoint.with_suffix(".partial")
            torch.save((step + 1, [part.state_dict() for part in parts]), partial)
            partial.replace(checkpoint)
    return network.eval()
