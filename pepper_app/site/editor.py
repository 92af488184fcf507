"""Changes the site while the application runs. A change is checked before it replaces anything."""

import hashlib
import math
import re
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from pepper_app.errors import UserError
from pepper_app.files import write_whole
from pepper_app.geometry import Array, length, rotation
from pepper_app.site.model import Site
from pepper_app.site.parser import EXAMPLES, load_site, parse_site
from pepper_app.site.setting import Setting

CENTRE_ABOVE_BASE = 0.05
LEAST_BASELINE, MOST_MISMATCH = 0.2, 0.12


class Editor:
    """Saves changes to a site that was read from `path`, and gives each new version to `on_change`.

    With no path, the site cannot be changed.
    """

    def __init__(self, site: Site, path: Path | None, on_change: Callable[[Site], None]) -> None:
        self._site, self._path, self._on_change, self._lock = site, path, on_change, threading.RLock()
        self._loaded = path and path.stat().st_mtime_ns
        self._mistake: str | None = None

    def reload(self) -> str | None:
        """Takes up a file that was edited by hand. Returns its mistake, if it has one."""
        with self._lock:
            if self._path and (changed := self._path.stat().st_mtime_ns) != self._loaded:
                self._loaded, self._mistake = changed, None
                try:
                    self._use(load_site(self._path))
                except UserError as error:
                    self._mistake = f"{error} The last working site is still in use."
            return self._mistake

    def place(self, name: str, base: Array) -> None:
        with self._lock:
            centre = np.round(base + np.array([0, 0, CENTRE_ABOVE_BASE]), 3).tolist()
            self._save(objects=[*self._others(name), {"name": name, "position": centre}])

    def remove(self, name: str) -> None:
        with self._lock:
            self._save(absent=name, objects=self._others(name))

    def set_visitor(self, place: list[float]) -> None:
        self._save(visitor=place)

    def realign(self, seen: dict[str, Array]) -> None:
        """Moves the whole site so that two of its objects are where they were seen."""
        with self._lock:
            site = self._site
            known = np.array([thing.position[:2] for name in seen if (thing := site.find(name))])
            found = np.array([point[:2] for point in seen.values()])
            if len(known) != 2 or length(known[1] - known[0]) < LEAST_BASELINE:
                raise UserError("Realigning needs two placed products, side by side and at least 20 cm apart.")
            was, now = known[1] - known[0], found[1] - found[0]
            if abs(length(was) - length(now)) > MOST_MISMATCH:
                raise UserError(
                    f"Those taps are {length(now):.2f} m apart, and the products {length(was):.2f} m. Tap again."
                )
            turn = rotation("z", math.atan2(*now[::-1]) - math.atan2(*was[::-1]))[:2, :2]

            def moved(position: tuple[float, ...]) -> list[float]:
                return [*np.round(turn @ (position[:2] - known.mean(0)) + found.mean(0), 3).tolist(), *position[2:]]

            objects = [{"name": thing.name, "position": moved(thing.position)} for thing in site.objects]
            self._save(objects=objects, visitor=moved(site.visitor))

    def replace_catalogue(self, content: bytes) -> None:
        """The new catalogue gets a new file name, so that the previous version of the site keeps its own."""
        with self._lock:
            path = self._writable_path().with_name(f"catalogue-{hashlib.sha256(content).hexdigest()[:8]}.csv")
            kept = {self._site.catalogue_file}
            write_whole(path, content)
            try:
                self._save(catalogue=path.name)
            except UserError:
                if path.name not in kept:
                    path.unlink()
                raise
            for old in path.parent.glob("catalogue-" + "[0-9a-f]" * 8 + ".csv"):
                if old.name not in kept | {path.name}:
                    old.unlink()

    def _others(self, name: str) -> list[dict[str, Any]]:
        return [entry for entry in self._site.as_json()["objects"] if entry["name"].casefold() != name.casefold()]

    def _writable_path(self) -> Path:
        if self._path is None or self._path.parent == EXAMPLES:
            raise UserError("This site is a shipped example. Run with a site file of your own to change it.")
        return self._path

    def _save(self, absent: str | None = None, **changes: Any) -> None:
        """`absent` names an object that the result must not have."""
        with self._lock:
            path = self._writable_path()
            self.reload()
            keys = self._site.as_json() | changes
            content = yaml.safe_dump(keys, allow_unicode=True, sort_keys=False, default_flow_style=None).encode()
            try:
                site = parse_site(Setting.parse(content, path))
            except UserError as error:
                # The refused version is never saved, so its line numbers would mean nothing to staff.
                raise UserError(re.sub(rf"^{re.escape(str(path))}, line \d+: ", "", str(error))) from error
            if absent and site.find(absent):
                raise UserError(f"The catalogue places '{absent}'. Clear its x, y and z there.")
            before = path.read_bytes()
            # Saving drops comments, so a version that has some outlasts the next save too.
            for ending in ("previous", "commented") if re.search(rb"(?m)(^|\s)#", before) else ("previous",):
                write_whole(path.with_name(f"{path.name}.{ending}"), before)
            write_whole(path, content)
            self._loaded, self._mistake = path.stat().st_mtime_ns, None
            self._use(site)

    def _use(self, site: Site) -> None:
        self._site = site
        self._on_change(site)
