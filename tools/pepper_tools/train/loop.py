"""The loop that trains every network here: on a GPU if there is one, and across processes under torchrun.

Each step follows from its number, so a resumed run ends as an unbroken one does.
"""

import atexit
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, distributed, nn
from tqdm import tqdm

CHECKPOINT_STEPS = 100
RANK, PROCESSES = int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1))


@dataclass(frozen=True)
class TrainingPlan:
    steps: int
    batches: torch.utils.data.Dataset  # tuples of arrays, by number
    cost: Callable[..., Tensor]  # of the network and one batch
    optimisers: Sequence[torch.optim.Optimizer]
    rate: Callable[[int], float]  # by step, as a share of each optimiser's own
    costly_batches: bool = False  # then one core prepares them


def best_device() -> torch.device:
    return torch.device(f"cuda:{os.environ.get('LOCAL_RANK', 0)}" if torch.cuda.is_available() else "cpu")


def _join_the_others() -> None:
    if PROCESSES > 1 and not distributed.is_initialized():
        if torch.cuda.is_available():
            torch.cuda.set_device(best_device())
        distributed.init_process_group("nccl" if torch.cuda.is_available() else "gloo")
        atexit.register(distributed.destroy_process_group)


@contextmanager
def rank_zero_first() -> Iterator[None]:
    """For work that leaves files, which the other processes then find."""
    _join_the_others()
    if RANK:
        distributed.barrier()
    yield
    if PROCESSES > 1 and not RANK:
        distributed.barrier()


def optimise(network: nn.Module, plan: TrainingPlan, checkpoint: Path, label: str = "training") -> list[float]:
    """Returns each step's loss, and leaves the network on the CPU, ready to answer. Processes share out the steps."""
    device, threads = best_device(), torch.get_num_threads()
    network.to(device)
    parts, losses = [network, *plan.optimisers], []
    if checkpoint.exists():
        losses, states = torch.load(checkpoint, device, weights_only=True)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    _join_the_others()
    shared = nn.parallel.DistributedDataParallel(network) if PROCESSES > 1 else network

    steps = range(len(losses), plan.steps - plan.steps % PROCESSES, PROCESSES)
    workers = int(plan.costly_batches)
    torch.set_num_threads(max(threads - workers, 1))
    batches = torch.utils.data.DataLoader(plan.batches, None, sampler=[s + RANK for s in steps], num_workers=workers)
    with tqdm(desc=label, initial=len(losses), total=plan.steps, unit="step", mininterval=5, disable=RANK > 0) as bar:
        for step, batch in zip(steps, batches, strict=True):
            torch.manual_seed(step + RANK)
            cost = plan.cost(shared, *(part.to(device) for part in batch))
            network.zero_grad()
            cost.backward()
            for optimiser in plan.optimisers:
                optimiser.param_groups[0]["lr"] = optimiser.defaults["lr"] * plan.rate(step)
                optimiser.step()
            losses += [cost.item()] * PROCESSES
            bar.set_postfix(loss=f"{losses[-1]:.3f}", refresh=False)
            bar.update(PROCESSES)
            if RANK == 0 and (len(losses) % CHECKPOINT_STEPS < PROCESSES or step == steps[-1]):
                partial = checkpoint.with_suffix(".partial")
                torch.save((losses, [part.state_dict() for part in parts]), partial)
                partial.replace(checkpoint)
    torch.set_num_threads(threads)
    network.cpu().eval()
    return losses
