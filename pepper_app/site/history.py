"""The earlier versions of a site file, and the uploaded files that they name."""

import json
import re
import shutil
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from functools import lru_cache
from hashlib import sha256
from itertools import groupby, pairwise
from pathlib import Path

from pepper_app.errors import UserError
from pepper_app.files import write_whole
from pepper_app.site.time_zone import in_zone
from pepper_app.text import decode, tidy

MOST_VERSIONS = 200


@dataclass(frozen=True)
class Version:
    number: int
    at: str  # with its offset from UTC, which formats 1 and 2 left out
    what: str
    text: str
    works: bool  # one with a mistake is kept too, so that the hand edit is not lost
    undoes: str  # the change that Undo would take back, which after an undo is an earlier one
    before: int | None  # the version that Undo would bring back

    def time_in(self, zone: str | None) -> str:
        """As the store's clocks showed it."""
        local = datetime.fromisoformat(self.at).astimezone().replace(tzinfo=None)
        return in_zone(local, zone).isoformat(" ", "minutes")


class History:
    """Keeps its files in a folder beside the site file. Versions are only ever added, so an undo can be undone."""

    def __init__(self, site_file: Path) -> None:
        self._folder = site_file.with_name(f"{site_file.name}.history")
        self._uploads = site_file.with_name(f"{site_file.stem}-uploads")
        self.versions: list[Version] = []  # the oldest first; replaced whole, so other threads may read it
        for path in sorted(self._folder.glob("*.json")):
            with suppress(OSError, ValueError, TypeError):  # a damaged version must not cost the others
                version = Version(**json.loads(path.read_bytes()))
                datetime.fromisoformat(version.at)
                self.versions.append(version)

    def get(self, number: int | None) -> Version | None:
        return next((version for version in self.versions if version.number == number), None)

    def add(self, content: bytes, what: str, works: bool = True, restored: Version | None = None) -> None:
        last, text = self.versions[-1] if self.versions else None, decode(content)
        if last and last.text == text:
            return
        last_working = next((version.number for version in reversed(self.versions) if version.works), None)
        undoes, before = (restored.undoes, restored.before) if restored else (what, last_working)
        at = datetime.now().astimezone().isoformat(" ", "minutes")
        version = Version(last.number + 1 if last else 1, at, what, text, works, undoes, before)
        self._folder.mkdir(exist_ok=True)
        write_whole(self._file(version), json.dumps(asdict(version)).encode())
        versions = [*self.versions, version]
        while len(versions) > MOST_VERSIONS:
            self._file(versions.pop(_least_missed(versions))).unlink(missing_ok=True)
        self.versions = versions

    def keep_upload(self, name: str, content: bytes) -> str:
        """Stores a file under its own name, where it replaces no other. Gives its path from the site's folder."""
        name = re.sub(r"[^\w .()-]", "_", tidy(name))[-60:].strip(" .")
        if not (name and content):
            raise UserError("That file is empty, or has no name. Choose another.")
        path = self._uploads / sha256(content).hexdigest()[:12] / name
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, content)
        return path.relative_to(self._uploads.parent).as_posix()

    def forget_unused_uploads(self, present: bytes) -> None:
        """Deletes each upload that neither the present site file nor any version names."""
        texts = [decode(present), *(version.text for version in self.versions)]
        used = {checksum for text in texts for checksum in re.findall(r"uploads/([0-9a-f]{12})/", text)}
        for folder in self._uploads.glob("[0-9a-f]" * 12):
            if folder.name not in used:
                shutil.rmtree(folder)

    def _file(self, version: Version) -> Path:
        return self._folder / f"{version.number:08}.json"


def without_upload_folder(path: str) -> str:
    """The name that an uploaded file came with. Any other path stays whole."""
    return re.sub(r"^[^/\\]*-uploads[/\\][0-9a-f]{12}[/\\]", "", path)


def _least_missed(versions: list[Version]) -> int:
    """In the older half, the start of the longest run of changes to the same keys, or else the oldest version.

    So hundreds of pictures or placings in a row push out each other, and not what came before them.
    """
    older = versions[: len(versions) // 2 + 1]
    changes = enumerate((_changed_keys(one.text, later.text) for one, later in pairwise(older)), 1)
    runs = ([index for index, _ in run] for _, run in groupby(changes, lambda change: change[1]))
    longest = max(runs, key=len, default=[])
    return longest[0] if len(longest) > 1 else 0


@lru_cache(MOST_VERSIONS)
def _changed_keys(before: str, after: str) -> frozenset[str]:
    old, new = ({block.strip() for block in re.split(r"\n(?=\w)", text)} for text in (before, after))
    return frozenset(block.partition(":")[0] for block in old ^ new)
