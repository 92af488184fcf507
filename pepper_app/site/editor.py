"""Changes the site while the application runs. A change is checked before it replaces anything."""

import hashlib
import math
import re
import threading
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from pepper_app.errors import UserError
from pepper_app.files import write_whole
from pepper_app.geometry import UP, Array, length, ray_meets_plane, rotation
from pepper_app.kinematics import Joints
from pepper_app.runtime.loop import Application
from pepper_app.site.model import Site
from pepper_app.site.parser import EXAMPLES, load_site

CENTRE_ABOVE_BASE = 0.05
FLATTEST = math.radians(8)  # a flatter ray says little about distance
LEAST_BASELINE, MOST_MISMATCH = 0.2, 0.12


def tapped_point(site: Site, joints: Joints, pixel: Array, height: float, in_line_with: str | None = None) -> Array:
    """Where a tap meets a surface of that height; or else the point as far from Pepper as another product."""
    robot_from_camera = joints.robot_from_camera
    origin, ray = robot_from_camera.translation, robot_from_camera.rotation @ site.camera.rays(pixel)
    if in_line_with and (other := site.find(in_line_with)):
        reach = length(np.subtract(other.position, origin)[:2]) / length(ray[:2])
        return np.array([*(origin + ray * reach)[:2], height])
    if abs(ray[2]) < math.sin(FLATTEST):
        raise UserError(
            "That shelf is level with Pepper's camera, which cannot judge its distance. "
            "Choose a product that it is in line with."
        )
    if (point := ray_meets_plane(origin, ray, height * UP, UP)) is None:
        raise UserError(f"A surface {height * 100:.0f} cm high cannot be where you tapped. Check the height.")
    return point


class Editor:
    def __init__(self, path: Path, application: Application) -> None:
        self._path, self._application, self._lock = path, application, threading.RLock()
        self._loaded = path.stat().st_mtime_ns
        self._mistake: str | None = None

    def reload(self) -> str | None:
        """Takes up a file that was edited by hand. Returns its mistake, if it has one."""
        with self._lock:
            if (changed := self._path.stat().st_mtime_ns) != self._loaded:
                self._loaded, self._mistake = changed, None
                try:
                    self._application.site = load_site(self._path)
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
            site = self._application.site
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
        """Under a new name, so that the previous site keeps its own."""
        with self._lock:
            self._refuse_examples()
            path = self._path.with_name(f"catalogue-{hashlib.sha256(content).hexdigest()[:8]}.csv")
            kept = {self._application.site.catalogue_file}
            write_whole(path, content)
            try:
                self._save(catalogue=path.name)
            except UserError:
                if path.name not in kept:
                    path.unlink()
                raise
            for old in self._path.parent.glob("catalogue-" + "[0-9a-f]" * 8 + ".csv"):
                if old.name not in kept | {path.name}:
                    old.unlink()

    def _others(self, name: str) -> list[dict[str, Any]]:
        return [
            entry
            for entry in self._application.site.as_json()["objects"]
            if entry["name"].casefold() != name.casefold()
        ]

    def _refuse_examples(self) -> None:
        if self._path.parent == EXAMPLES:
            raise UserError("This site is a shipped example. Run with a site file of your own to change it.")

    def _save(self, absent: str | None = None, **changes: Any) -> None:
        with self._lock:
            self._refuse_examples()
            self.reload()
            keys = self._application.site.as_json() | changes
            draft = self._path.with_name(f".{self._path.name}.draft")
            write_whole(
                draft, yaml.safe_dump(keys, allow_unicode=True, sort_keys=False, default_flow_style=None).encode()
            )
            try:
                site = load_site(draft)
                if absent and site.find(absent):
                    raise UserError(f"The catalogue places '{absent}'. Clear its x, y and z there.")
                before = self._path.read_bytes()
                # Saving drops comments, so a version that has some outlasts the next save too.
                for ending in ("previous", "commented") if re.search(rb"(?m)(^|\s)#", before) else ("previous",):
                    write_whole(self._path.with_name(f"{self._path.name}.{ending}"), before)
                draft.replace(self._path)
            except UserError as error:
                # Staff never see the draft, so its name and lines would mean nothing to them.
                raise UserError(re.sub(rf"^{re.escape(str(draft))}, line \d+: ", "", str(error))) from error
            finally:
                draft.unlink(missing_ok=True)
            self._loaded, self._mistake, self._application.site = self._path.stat().st_mtime_ns, None, site
