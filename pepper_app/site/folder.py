"""The folder that a site's files are in."""

from contextlib import suppress
from pathlib import Path
from unicodedata import normalize

from pepper_app.catalogue.dates import Clock
from pepper_app.text import name_key


class Folder:
    """Finds files by the names that a site gives, and remembers each one, to notice when it changes or appears.

    Its `clock` does the same for the moments at which sales start and end.
    """

    def __init__(self, path: Path) -> None:
        self.path, self.clock = path, Clock()
        self._listings: dict[str, set[str]] = {}
        self._stamps: dict[Path, tuple[int, int, int] | None] = {}

    def find(self, name: str) -> Path | None:
        """The file of that name, if there is one and it lies within the folder."""
        path = self.path / name.replace("\\", "/")
        self.watch(path)
        with suppress(OSError, ValueError):
            if path.is_file() and path.resolve().is_relative_to(self.path.resolve()):
                return path
        return None

    def may_have(self, name: str) -> bool:
        """A quick test, for when there are thousands of names. What it passes may still not be found."""
        parent, _, file = name.replace("\\", "/").rpartition("/")
        if parent not in self._listings:
            self._listings[parent] = set()
            with suppress(OSError, ValueError):
                self._listings[parent] = {
                    name_key(normalize("NFC", one.name)) for one in (self.path / parent).iterdir()
                }
        return name_key(file) in self._listings[parent]

    def watch(self, path: Path) -> None:
        self._stamps[path] = _stamp(path)

    def has_changed(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in self._stamps.items())


def _stamp(path: Path) -> tuple[int, int, int] | None:
    """The time of change, unlike that of modification, is not kept when a file is copied over another."""
    with suppress(OSError, ValueError):
        status = path.stat()
        return (status.st_mtime_ns, status.st_ctime_ns, status.st_size) if path.is_file() else None
    return None
