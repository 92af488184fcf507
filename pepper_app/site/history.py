"""The earlier versions of a site file, and the uploaded files that they name."""

import json
import re
import shutil
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from hashlib import sha256
from pathlib import Path

from pepper_app.errors import UserError
from pepper_app.files import write_whole
from pepper_app.text import decode, tidy

MOST_VERSIONS = 200


@dataclass(frozen=True)
class Version:
    number: int
    at: str
    what: str
    text: str
    works: bool  # one with a mistake is kept too, so that the hand edit is not lost
    undoes: str  # the change that Undo would take back, which after an undo is an earlier one
    before: int | None  # the version that Undo would bring back


class History:
    """Keeps its files in a folder beside the site file. Versions are only ever added, so an undo can be undone."""

    def __init__(self, site_file: Path) -> None:
        self._folder = site_file.with_name(f"{site_file.name}.history")
        self._uploads = site_file.with_name(f"{site_file.stem}-uploads")
        self.versions: list[Version] = []  # the oldest first; replaced whole, so other threads may read it
        for path in sorted(self._folder.glob("*.json")):
            with suppress(OSError, ValueError, TypeError):  # a damaged version must not cost the others
                self.versions.append(Version(**json.loads(path.read_bytes())))

    def get(self, number: int | None) -> Version | None:
        return next((version for version in self.versions if version.number == number), None)

    def add(self, content: bytes, what: str, works: bool = True, restored: Version | None = None) -> None:
        last, text = self.versions[-1] if self.versions else None, decode(content)
        if last and last.text == text:
            return
        last_working = next((version.number for version in reversed(self.versions) if version.works), None)
        undoes, before = (restored.undoes, restored.before) if restored else (what, last_working)
        at = datetime.now().isoformat(" ", "minutes")
        version = Version(last.number + 1 if last else 1, at, what, text, works, undoes, before)
        self._folder.mkdir(exist_ok=True)
        write_whole(self._file(version), json.dumps(asdict(version)).encode())
        for old in self.versions[: 1 - MOST_VERSIONS]:
            self._file(old).unlink(missing_ok=True)
        self.versions = [*self.versions[1 - MOST_VERSIONS :], version]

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
