"""Replays recordings of formats 1 and 2. They hold only what the five states were decided from."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from pepper_app.attention.decision import IDLE
from pepper_app.attention.machine import Attention
from pepper_app.attention.observation import Gaze, Observation
from pepper_app.commands import Glance
from pepper_app.interaction.events import StateEntered
from pepper_app.kinematics import Joints
from pepper_app.site.model import Site
from pepper_app.site.parser import LAYOUT_KEYS, parse_site
from pepper_app.site.setting import Setting


def layout_of(keys: dict[str, Any], path: Path) -> Site:
    """A site without the files that it named."""
    layout = {key: value for key, value in keys.items() if key in (*LAYOUT_KEYS, "language", "listen")}
    text = yaml.safe_dump(layout | {"behaviours": []}, allow_unicode=True, default_flow_style=None)
    return parse_site(Setting.parse(text.encode(), path))


def replay_early(lines: Iterable[bytes], path: Path) -> Iterator[StateEntered]:
    attention, before = None, IDLE
    yield StateEntered.of(0, IDLE)
    for line in map(json.loads, lines):
        if "site" in line:
            attention = line["site"] and Attention(layout_of(line["site"], path))
        elif attention:
            _step(attention, line)
        decision = attention.decision if attention else IDLE
        if decision.is_news_after(before):
            yield StateEntered.of(line["t"], decision)
        before = decision


def _step(attention: Attention, line: dict[str, Any]) -> None:
    people = (Gaze(**gaze | {key: np.array(gaze[key]) for key in ("eyes", "ray", "sigma")}) for gaze in line["people"])
    attention.follows = line.get("follow", True)
    attention.see(Observation(line["t"], Joints(**line["joints"]), tuple(people), tuple(line.get("in_view", ()))))
    if line.get("known_point") and attention.partner:
        attention.partner.error.learn_at(
            np.array(line["known_point"]), attention.partner.mean.gaze, attention.now.joints
        )
    if request := line["request"] or line.get("answer"):
        thing, is_asked = attention.site.find(request["object"] or ""), bool(line["request"])
        if place := request.get("place") or (thing and thing.position):
            name = thing.name if thing else request["object"]
            attention.glance(line["t"], Glance(name, tuple(place), request.get("watching", False), asked=is_asked))
        elif is_asked:
            attention.glance(line["t"], None)
