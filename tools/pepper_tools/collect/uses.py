"""Notes which results were made from a participant's data, so that erasing them can say what is left."""

import logging
from collections.abc import Iterable
from pathlib import Path

from pepper_tools.collect.store import CONSENT

log = logging.getLogger(__name__)

USED_IN = "used-in.txt"


def note_use(dataset: Path, names: Iterable[str], *outputs: Path) -> None:
    """Only participants whom `collect` enrolled get a note, so other datasets are never written to."""
    collected = {path.parent.name for path in dataset.glob(f"*/{CONSENT}")}
    try:
        for name in collected.intersection(names):
            with (dataset / name / USED_IN).open("a", encoding="utf-8", errors="surrogateescape") as notes:
                notes.writelines(f"{output.resolve()}\n" for output in outputs)
    except OSError as error:
        log.warning("warning: %s, so `collect --erase` will not list these results.", error)


def uses(dataset: Path, name: str) -> list[Path]:
    notes = dataset / name / USED_IN
    lines = notes.read_text("utf-8", "surrogateescape").splitlines() if notes.is_file() else []
    return list(dict.fromkeys(map(Path, lines)))
