"""The files that shops have still to take. They are copies, so a shop gets what the others got."""

import hashlib
import io
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePath
from typing import Self

from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from pepper_app.errors import UserError
from pepper_app.files import write_whole

LISTS = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")
MOST_FILES, MOST_MB = 1000, 200  # as the robot takes


@dataclass(frozen=True)
class Batch:
    """What a robot takes whole, or not at all."""

    files: dict[str, str] = field(default_factory=dict)  # checksums, by name
    fields: dict[str, str] = field(default_factory=dict)  # how to read the list

    @property
    def lists(self) -> list[str]:
        return [name for name in self.files if PurePath(name).suffix.lower() in LISTS]

    def then(self, later: Self) -> "Batch":
        """A later list takes the place of an earlier one, and a later file that of one of the same name."""
        outdated = self.lists if later.lists else []
        files = {name: checksum for name, checksum in self.files.items() if name not in outdated}
        return Batch(files | later.files, self.fields | later.fields)


class Outbox:
    def __init__(self, folder: Path) -> None:
        self.folder, self._index = folder, folder / "waiting.json"
        kept = json.loads(self._index.read_bytes()) if self._index.exists() else {}
        self.waiting = {shop: Batch(**batch) for shop, batch in kept.items()}

    def take_in(self, paths: list[Path], fields: dict[str, str]) -> Batch:
        """A folder stands for the files in it."""
        found: dict[str, Path] = {}
        for given in paths:
            inside = [path for path in sorted(given.glob("[!.]*")) if path.is_file()] if given.is_dir() else [given]
            if not (inside and given.exists()):
                raise UserError(f"There is no file at {given}. Check the path.")
            for path in inside:
                if not found.setdefault(path.name, path).samefile(path):
                    raise UserError(f"{found[path.name]} and {path} have the same name. Rename one.")
        if len(found) > MOST_FILES or sum(path.stat().st_size for path in found.values()) > MOST_MB * 10**6:
            raise UserError(f"A push takes {MOST_FILES} files and {MOST_MB} MB at most. Send them in parts.")
        batch = Batch({name: self._keep(path.read_bytes()) for name, path in found.items()}, fields)
        if batch.lists[1:]:
            raise UserError(f"{batch.lists[0]} and {batch.lists[1]} are both product lists. Push one.")
        if fields and not batch.lists:
            raise UserError("--column and --encoding say how to read a product list. Name the list too.")
        return batch

    def encode(self, batch: Batch) -> tuple[bytes, str]:
        """A request's body, and its media type."""
        parts = [FileStorage(io.BytesIO((self.folder / sha).read_bytes()), name) for name, sha in batch.files.items()]
        boundary, body = encode_multipart({**batch.fields, "files": parts})
        return body, f"multipart/form-data; boundary={boundary}"

    def save(self) -> None:
        write_whole(self._index, json.dumps({shop: asdict(batch) for shop, batch in self.waiting.items()}).encode())

    def sweep(self) -> None:
        """Deletes the copies that no shop waits for, as last saved."""
        needed = {checksum for batch in Outbox(self.folder).waiting.values() for checksum in batch.files.values()}
        for path in self.folder.glob("[0-9a-f]" * 64):
            if path.name not in needed:
                path.unlink()

    def _keep(self, content: bytes) -> str:
        checksum = hashlib.sha256(content).hexdigest()
        write_whole(self.folder / checksum, content)
        return checksum
