"""Spreads work over the processor's cores, with a progress bar."""

import multiprocessing
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from typing import TypeVar

from tqdm import tqdm

from pepper_app.cores import CORES

Job = TypeVar("Job")
Answer = TypeVar("Answer")


def on_every_core(work: Callable[[Job], Answer], jobs: Sequence[Job], label: str) -> list[Answer]:
    """Does the jobs in separate processes, and returns their answers in order."""
    # Forking would copy native libraries' threads in whatever state they are in.
    with ProcessPoolExecutor(CORES, multiprocessing.get_context("spawn")) as pool:
        return list(tqdm(pool.map(work, jobs), label, len(jobs), disable=None))


def on_threads(work: Callable[[Job], Answer], jobs: Sequence[Job], label: str) -> list[Answer]:
    """Does the jobs on threads, which suits work that is mostly a network's. The answers are in order."""
    with ThreadPoolExecutor(CORES) as pool:
        return list(tqdm(pool.map(work, jobs), label, len(jobs), disable=None))
