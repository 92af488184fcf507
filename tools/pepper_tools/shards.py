"""Large sets of training pictures, kept on disk in parts so that making them can stop and carry on."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from pepper_app.geometry import Array
from pepper_tools.parallel import on_every_core

SHARD = 1000


def shard_sizes(count: int) -> list[int]:
    return [min(SHARD, count - start) for start in range(0, count, SHARD)]


def write_shards(make: Callable[..., Array], arguments: Sequence[tuple], folder: Path, label: str) -> list[Path]:
    """Stores what `make` returns for each tuple of arguments. Shards that are there already are kept."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{number:04d}.npy" for number in range(len(arguments))]
    if jobs := [(make, each, path) for each, path in zip(arguments, paths, strict=True) if not path.exists()]:
        on_every_core(_write, jobs, label)
    return paths


def _write(job: tuple[Callable[..., Array], tuple, Path]) -> None:
    make, arguments, path = job
    partial = path.with_name(f"partial-{path.name}")
    np.save(partial, make(*arguments))
    partial.replace(path)


class Shards:
    """Reads several shards as one sequence, without loading them."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._parts = [np.load(path, mmap_mode="r") for path in paths]
        self._starts = np.cumsum([0, *map(len, self._parts)])

    def __len__(self) -> int:
        return int(self._starts[-1])

    def __getitem__(self, index: int) -> np.void:
        part = int(np.searchsorted(self._starts, index, "right")) - 1
        return self._parts[part][index - self._starts[part]]

    def column(self, name: str) -> Array:
        return np.concatenate([part[name] for part in self._parts])
