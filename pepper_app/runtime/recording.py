"""Observations without pictures, as JSON lines, and their replay through the deciding code."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np

from pepper_app.attention.decision import IDLE
from pepper_app.attention.machine import Attention
from pepper_app.attention.observation import Gaze, Glance, Observation
from pepper_app.errors import UserError
from pepper_app.kinematics import Joints
from pepper_app.runtime.loop import Event, Snapshot, state_event
from pepper_app.site.model import Object, Site, Timing

FORMAT = 1


class Recorder:
    def __init__(self, path: Path) -> None:
        if path.exists():
            raise UserError(f"{path} exists already. Record to a new file.")
        self._file = path.open("x", buffering=1)
        self._attention: Attention | None = None
        self._write({"recording": FORMAT})

    def close(self) -> None:
        self._file.close()

    def add(self, step: Snapshot) -> None:
        # A pause or a new site starts the deciding code afresh, and so must the replay.
        if step.attention is not self._attention:
            self._attention = step.attention
            self._write({"t": step.frame.t, "site": step.attention and step.attention.site.as_json()})
        if step.attention:
            self._write(asdict(step.observation))

    def _write(self, line: object) -> None:
        self._file.write(json.dumps(line, default=np.ndarray.tolist) + "\n")


def replay(path: Path) -> Iterator[Event]:
    attention, before = None, IDLE
    with path.open("rb") as file:
        if file.readline(100).split() != [b'{"recording":', b"%d}" % FORMAT]:
            raise UserError(f"{path} is no recording that this version reads. Make one with `run --record`.")
        yield state_event(0, IDLE)
        for number, text in enumerate(file, 2):
            if not text.endswith(b"\n"):  # cut short by a power cut
                return
            try:
                line = json.loads(text)
                if "site" in line:
                    attention = line["site"] and Attention(_site(line["site"]))
                    if attention:
                        continue
                decision = attention.step(_observation(line)) if attention else IDLE
            except (ValueError, LookupError, TypeError) as error:
                raise UserError(f"{path}, line {number} is damaged. Copy the recording again.") from error
            if decision.is_news_after(before):
                yield state_event(line["t"], decision)
            before = decision


def _site(keys: dict) -> Site:
    objects = tuple(Object(entry["name"], tuple(entry["position"])) for entry in keys["objects"])
    table, timing = keys.get("table", {}).get("height"), Timing(**keys["timing"])
    return Site(objects, table, tuple(keys["visitor"]), timing, follow_unlisted=keys.get("follow_unlisted", False))


def _observation(line: dict) -> Observation:
    people = (Gaze(**gaze | {key: np.array(gaze[key]) for key in ("eyes", "ray", "sigma")}) for gaze in line["people"])
    return Observation(
        line["t"], Joints(**line["joints"]), tuple(people), line["request"] and Glance(**line["request"])
    )
