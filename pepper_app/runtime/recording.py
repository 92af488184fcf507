"""Records each frame's gaze rays and joint angles as a line of JSON, with no picture, and replays such a file."""

import json
import os
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from pepper_app.attention.decision import IDLE
from pepper_app.attention.machine import Attention
from pepper_app.attention.observation import Answer, Gaze, Glance, Observation
from pepper_app.errors import UserError
from pepper_app.kinematics import Joints
from pepper_app.shop.events import StateEntered
from pepper_app.shop.snapshot import Snapshot
from pepper_app.site.model import Site
from pepper_app.site.parser import LAYOUT_KEYS, parse_site
from pepper_app.site.setting import Setting

FORMAT = 2  # it adds the tracks in view, answers, known points and scripts' requests to format 1


class Recorder:
    def __init__(self, path: Path) -> None:
        if path.exists():
            raise UserError(f"{path} exists already. Record to a new file.")
        self._file = open(path, "x", buffering=1, opener=partial(os.open, mode=0o600))  # noqa: SIM115
        self._site: Site | None = None
        self._write({"recording": FORMAT})

    def close(self) -> None:
        self._file.close()

    def on_snapshot(self, snapshot: Snapshot) -> None:
        # A pause or a new site starts the deciding code afresh, and so must the replay.
        site = None if snapshot.controls.paused else snapshot.controls.site
        if site is not self._site:
            self._site = site
            self._write({"t": snapshot.frame.t, "site": site and site.as_json()})
        if site:
            self._write(asdict(snapshot.observation))

    def _write(self, line: object) -> None:
        self._file.write(json.dumps(line, default=np.ndarray.tolist) + "\n")


def replay(path: Path) -> Iterator[StateEntered]:
    """The states that today's deciding code enters, given the recorded observations."""
    attention, before = None, IDLE
    with path.open("rb") as file:
        if file.readline(100).split() not in [[b'{"recording":', b"%d}" % number] for number in range(1, FORMAT + 1)]:
            raise UserError(f"{path} is no recording that this version reads. Make one with `run --record`.")
        yield StateEntered.of(0, IDLE)
        for number, text in enumerate(file, 2):
            if not text.endswith(b"\n"):  # cut short by a power cut
                return
            try:
                line = json.loads(text)
                if "site" in line:
                    attention = line["site"] and Attention(_site(line["site"], path))
                    if attention:
                        continue
                decision = attention.step(_observation(line)) if attention else IDLE
            except (ValueError, LookupError, TypeError, AttributeError, UserError) as error:
                raise UserError(f"{path}, line {number} is damaged. Copy the recording again.") from error
            if decision.is_news_after(before):
                yield StateEntered.of(line["t"], decision)
            before = decision


def _site(keys: dict[str, Any], path: Path) -> Site:
    """Keeps only what deciding uses. The catalogue, behaviours and pictures are files, which are not recorded."""
    layout: dict[str, Any] = {key: value for key, value in keys.items() if key in LAYOUT_KEYS} | {"behaviours": []}
    return parse_site(Setting.parse(yaml.safe_dump(layout, allow_unicode=True, default_flow_style=None).encode(), path))


def _observation(line: dict) -> Observation:
    people = (Gaze(**gaze | {key: np.array(gaze[key]) for key in ("eyes", "ray", "sigma")}) for gaze in line["people"])
    request, answer, point = line["request"], line.get("answer"), line.get("known_point")
    return Observation(
        line["t"],
        Joints(**line["joints"]),
        tuple(people),
        request and Glance(**request),
        tuple(line.get("in_view", ())),
        answer and Answer(**answer),
        point and tuple(point),
        line.get("follow", True),
    )
