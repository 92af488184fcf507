import multiprocessing
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

from tqdm import tqdm

Job = TypeVar("Job")
Answer = TypeVar("Answer")


def on_every_core(work: Callable[[Job], Answer], jobs: Sequence[Job], label: str) -> list[Answer]:
    """In order, with a progress bar."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None
    # Forking would copy native libraries' threads in whatever state they are in.
    with ProcessPoolExecutor(cores, multiprocessing.get_context("spawn")) as pool:
        return list(tqdm(pool.map(work, jobs), label, len(jobs), disable=None))
