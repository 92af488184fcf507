import multiprocessing
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from typing import TypeVar

from tqdm import tqdm

from pepper_app.cores import CORES

Job = TypeVar("Job")
Answer = TypeVar("Answer")


def on_every_core(work: Callable[[Job], Answer], jobs: Sequence[Job], label: str) -> list[Answer]:
    """In order, with a progress bar."""
    # Forking would copy native libraries' threads in whatever state they are in.
    with ProcessPoolExecutor(CORES, multiprocessing.get_context("spawn")) as pool:
        return list(tqdm(pool.map(work, jobs), label, len(jobs), disable=None))


def on_threads(work: Callable[[Job], Answer], jobs: Sequence[Job], label: str) -> list[Answer]:
    """The same, for work that is mostly a network's."""
    with ThreadPoolExecutor(CORES) as pool:
        return list(tqdm(pool.map(work, jobs), label, len(jobs), disable=None))
