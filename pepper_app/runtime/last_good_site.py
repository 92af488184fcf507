"""Keeps a copy of the site's files as they last worked, so that a typo and a reboot do not stop the robot."""

import filecmp
import os
import shutil
from contextlib import suppress
from pathlib import Path

from pepper_app.errors import UserError
from pepper_app.files import write_whole
from pepper_app.site.model import Site
from pepper_app.site.parser import load_site

COPY = "last-good"
NOT_THE_SITE = shutil.ignore_patterns(f"{COPY}*", "journal.sqlite*", "secret", "*.history", "*.previous", ".*")


def begin_if_missing(path: Path) -> Path:
    """With nothing on display yet, so that staff can set it all up on their page."""
    if not path.exists():
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        write_whole(path, b"objects: []\n")
    return path


class LastGoodSite:
    """`site` is the one in the file or, if that has a `mistake`, the last that worked."""

    def __init__(self, path: Path) -> None:
        self.path, self._copy = path, path.with_name(COPY)
        self.mistake: str | None = None
        self._kept: Site | None = None
        try:
            self.site = load_site(path if self._copy.exists() else begin_if_missing(path))
        except (UserError, OSError) as error:
            self.site, outcome = Site(), "No earlier site is kept, so nothing is on display until this is mended."
            with suppress(UserError, OSError):
                self.site, outcome = load_site(self._copy / path.name), "Pepper has started on the last working site."
            self.mistake = f"{str(error).replace(f'{path.parent}{os.sep}', '')} {outcome}"

    def check(self, in_use: Site, mistake: str | None) -> str | None:
        """Given the mistake that the files now have, it returns what staff should know. With none, it copies them."""
        if self.mistake and in_use is self.site:
            return self.mistake
        if not mistake and in_use is not self._kept:
            with suppress(OSError, UserError):  # a full disk, or a new typo: the earlier copy stays
                self._kept = in_use
                self._keep()
        return mistake

    def _keep(self) -> None:
        new = self._copy.with_name(f"{COPY}.partial")

        def copy(source: str, destination: str) -> None:
            earlier = self._copy / Path(destination).relative_to(new)
            if earlier.is_file() and filecmp.cmp(source, earlier):
                os.link(earlier, destination)
            else:
                shutil.copy2(source, destination)

        shutil.rmtree(new, ignore_errors=True)
        try:
            shutil.copytree(self.path.parent, new, ignore=NOT_THE_SITE, copy_function=copy)
            load_site(new / self.path.name)
            shutil.rmtree(self._copy, ignore_errors=True)
            new.rename(self._copy)
        finally:
            shutil.rmtree(new, ignore_errors=True)
