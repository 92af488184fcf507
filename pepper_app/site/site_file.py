"""The site's files while the application runs: it follows edits made by hand, and saves changes without losing any."""

import os
import re
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pepper_app.errors import UserError
from pepper_app.files import write_whole
from pepper_app.messages import phrase
from pepper_app.site.document import Document
from pepper_app.site.folder import Folder
from pepper_app.site.history import History, Version, without_upload_folder
from pepper_app.site.model import FORMAT, Site
from pepper_app.site.parser import EXAMPLES, parse_site
from pepper_app.site.products import repriced
from pepper_app.site.setting import Setting, read_bounded


class SiteFile:
    """Holds the `site` that was read from `path`, and gives each new version to `on_change`."""

    def __init__(self, site: Site, path: Path, on_change: Callable[[Site], None]) -> None:
        self.site, self.history = site, History(path)
        self.revision = secrets.token_hex(6)  # changes with the site or its history, and differs after a restart
        self._path, self._on_change, self._lock = path, on_change, threading.RLock()
        self.folder = path.parent
        self._read_from: Folder | None = None
        self._working: bytes | None = None
        self._mistake: str | None = None

    def reload(self) -> str | None:
        """Takes up a change to any of the site's files, or a sale's start or end. Returns any mistake in the files."""
        if self._lock.acquire(blocking=False):  # a long upload must not hold up the caller, and reloads by itself
            try:
                files_changed = bool(self._read_from and self._read_from.has_changed())
                if files_changed or not self._read_from or self._read_from.clock.has_changed():
                    self._read_again(files_changed)
            finally:
                self._lock.release()
        mistake = self._mistake
        return mistake and f"{self._for_staff(mistake)} The last working site is still in use."

    @contextmanager
    def editing(self) -> Iterator[Document]:
        """Gives the file as it is now. Nothing else changes the site until the block ends."""
        with self._lock:
            self._refuse_an_example()
            self.reload()
            content = read_bounded(self._path)
            if self._mistake and self._mistake.startswith(str(self._path)) and content != self._working:
                mistake = self._for_staff(self._mistake)
                raise UserError(f"A hand edit has a mistake, so nothing was saved. Mend it, or press Undo. {mistake}")
            try:
                yield Document(content)
            except UserError as error:
                raise UserError(self._for_staff(str(error))) from error
            finally:
                self.history.forget_unused_uploads(read_bounded(self._path))

    def try_out(self, content: bytes) -> Site:
        """The site that this content would give."""
        try:
            return parse_site(Setting.parse(content, self._path))
        except UserError as error:
            # The refused version is never saved, so its line numbers would mean nothing to staff.
            where = rf"^{re.escape(str(self._path))}, line \d+: (.)"
            message = re.sub(where, lambda match: match[1].upper(), str(error))
            raise UserError(self._for_staff(message)) from error

    def save(self, document: Document, what: str) -> None:
        if document.has("format"):
            document.set("format", FORMAT)
        self._replace(document.content(), what)

    def restore(self, number: int) -> None:
        with self._lock:
            self._refuse_an_example()
            self.reload()
            if not (version := self.history.get(number)):
                raise UserError("That version is no longer kept. Choose a later one.")
            last, time = self.history.versions[-1], version.time_in(self.site.timezone)
            what = phrase(f"Undid: {last.undoes}") if last.before == number else phrase(f"Went back to {time}")
            self._replace(version.text.encode(), what, version)

    def _replace(self, content: bytes, what: str, restored: Version | None = None) -> None:
        self.try_out(content)
        if content != (before := read_bounded(self._path)):
            self.history.add(
                before, phrase("As it first was") if not self.history.versions else phrase("Edited by hand")
            )
            write_whole(self._path.with_name(f"{self._path.name}.previous"), before)
            write_whole(self._path, content)
            self.history.add(content, what, restored=restored)
            self._read_again(files_changed=True)

    def _read_again(self, files_changed: bool) -> None:
        self._read_from = Folder(self.folder)
        self._read_from.watch(self._path)
        content, working = b"", self._working
        try:
            content = read_bounded(self._path)
            site = parse_site(Setting.parse(content, self._path), self._read_from)
        except (UserError, OSError) as error:
            self._mistake = str(error) if isinstance(error, UserError) else f"{error}. Put the file back."
            site, files_changed = repriced(self.site, self._read_from.clock), False  # its sales still start and end
        else:
            self._mistake, self._working = None, content
        if files_changed or site != self.site:
            self.site = site
            self._on_change(site)
        if content and content != working and self._path.parent != EXAMPLES:
            self._note_hand_edit(working, content)
        self.revision = secrets.token_hex(6)

    def _note_hand_edit(self, before: bytes | None, content: bytes) -> None:
        """A site that is never changed gets no history."""
        with suppress(OSError):  # the edit takes effect even where nothing can be written
            if before and not self.history.versions:
                self.history.add(before, phrase("As it first was"))
            if self.history.versions:
                what = phrase("Edited by hand, with a mistake") if self._mistake else phrase("Edited by hand")
                self.history.add(content, what, works=not self._mistake)

    def _refuse_an_example(self) -> None:
        if self._path.parent == EXAMPLES:
            raise UserError("This site is a shipped example. Run with a site file of your own to change it.")

    def _for_staff(self, message: str) -> str:
        """Staff know a file by its own name, and not by where the robot keeps it."""
        return without_upload_folder(message.removeprefix(f"{self.folder}{os.sep}"))
