"""Removes a participant from a dataset, and then looks for what is left of them."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

from pepper_app.catalogue.spreadsheet import Row, read_rows
from pepper_app.errors import UserError
from pepper_tools.collect.store import CONSENT, Store
from pepper_tools.collect.uses import uses
from pepper_tools.dataset import LARGEST_MB, person


@dataclass(frozen=True)
class Erasure:
    name: str
    frames: int
    left: list[Path]  # what is not the dataset's to delete: results, copies of the labels, and pictures elsewhere
    moved: list[Path]  # results that are no longer where they were made


def erase(store: Store, typed: str) -> Erasure:
    """The consent goes last, so that an erasure that is cut short can be repeated."""
    if not store.folder.is_dir():
        raise UserError(f"There is no folder {store.folder}. Give the dataset's folder.")
    name = _code(store, typed)
    if not (store.done(name) or _enrolled_in(store, name) or _copies_of_the_labels(store, name)):
        raise UserError(f"{store.folder} has no participant '{typed}', so nothing was erased. Check the code.")
    with store.lock:
        folders = _enrolled_in(store, name)
        results = [result for folder in folders for result in uses(folder.parent, folder.name)]
        theirs = {store.picture(row) for row in store.rows() if person(row) == name and row.get("image")}

        def shows_them(row: Row) -> bool:
            picture = store.picture(row)
            return person(row) == name or picture in theirs or any(map(picture.is_relative_to, folders))

        frames = store.remove(shows_them)
        for folder in folders:
            _remove_folder(folder)
        others = {store.picture(row) for row in store.rows()}
        unlabelled = [path for path in _filed_under(store, name) if path.resolve() not in others]
        found = [*sorted(theirs), *unlabelled, *_copies_of_the_labels(store, name), *results]
    left = [path for path in dict.fromkeys(found) if path.exists()]
    return Erasure(name, frames, left, [result for result in results if not result.exists()])


def _code(store: Store, typed: str) -> str:
    """A code as it is typed, or a participant's folder as a shell completes it."""
    path = Path(typed.strip().replace("\\", "/"))
    is_a_folder_here = len(path.parts) == 1 or path.parent.resolve() == store.folder.resolve()
    return _spelt(path.name if is_a_folder_here else typed.strip())


def _spelt(name: str) -> str:
    return person({"subject": name}) or ""


def _enrolled_in(store: Store, name: str) -> list[Path]:
    """The consent says whose a folder is, so one that was renamed, copied or linked from another disk is found too."""

    def signed_by(consent: Path) -> str:
        try:
            return json.loads(consent.read_bytes())["name"]
        except (ValueError, LookupError, TypeError):
            return consent.parent.name

    consents = store.folder.glob(f"*/{CONSENT}")
    return sorted({consent.parent.resolve() for consent in consents if _spelt(signed_by(consent)) == name})


def _remove_folder(folder: Path) -> None:
    for path in sorted(folder.iterdir(), key=lambda path: path.name == CONSENT):
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
    folder.rmdir()


def _filed_under(store: Store, name: str) -> list[Path]:
    """The files in any folder that is named after them."""
    folders = (path for path in store.folder.rglob("*") if _spelt(path.name) == name)
    return sorted(path for folder in folders for path in folder.rglob("*") if path.is_file())


def _copies_of_the_labels(store: Store, name: str) -> list[Path]:
    """Those that still have rows of theirs, such as an editor's backup."""

    def names_them(path: Path) -> bool:
        try:
            return any(person(row) == name for _, row in read_rows(path, "image", LARGEST_MB))
        except UserError:  # it is no table of labels
            return False

    tables = (path for path in store.folder.rglob("*") if "labels" in path.name.lower() or path.suffix == ".csv")
    return sorted(path for path in tables if path.is_file() and names_them(path))
