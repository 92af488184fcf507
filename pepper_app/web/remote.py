"""The API behind the Python client and the staff page's Lab tab. docs/api.md describes it."""

import hashlib
import math
import re
import time
from base64 import b64encode
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from flask import Blueprint, request

from pepper_app.attention.belief import LOOKS_REMEMBERED
from pepper_app.attention.observation import Gaze
from pepper_app.errors import UserError
from pepper_app.geometry import unit
from pepper_app.interaction.inputs import Ordered, SeenFromAside, Switched, Switches
from pepper_app.interaction.known_looks import Calibrate, TestDisplay
from pepper_app.languages import LANGUAGES
from pepper_app.site.actions import ACTIONS, COLOURS, Action, Target
from pepper_app.site.model import Object, Site
from pepper_app.site.wording import Text
from pepper_app.web.editing import DONE
from pepper_app.web.event_log import EventLog
from pepper_app.web.json_request import JsonRequest
from pepper_app.web.sessions import LEASE, SessionEnded
from pepper_app.web.shop import Shop

LONGEST_WAIT, POLL_PERIOD = 1.0, 0.01
FURTHEST_AHEAD, MOST_ORDERS = 600.0, 100
ENDED = f"Pepper took back control: it restarted, or heard nothing from here for {LEASE:g} s. Connect again."


def numbered(events: EventLog, after: int) -> list[dict[str, Any]]:
    return [{"id": number, **event.as_json()} for number, event in events.announcements(after)]


def remote_api(shop: Shop) -> Blueprint:
    api, sessions = Blueprint("remote", __name__, url_prefix="/remote"), shop.sessions
    api.register_error_handler(SessionEnded, lambda error: ({"error": ENDED}, 410))

    @api.post("")
    def open_session() -> dict[str, Any]:
        after = shop.events.count
        return {"session": sessions.open(_switches(JsonRequest())), "after": after}

    @api.put("/<session>")
    def switch(session: str) -> tuple[str, int]:
        shop.tell(Switched(sessions.renew(session), _switches(JsonRequest())))
        return DONE

    @api.delete("/<session>")
    def close_session(session: str) -> tuple[str, int]:
        sessions.close(session)
        return DONE

    @api.get("/<session>")
    def news(session: str) -> dict[str, Any]:
        """Answers once there is an event, or the robot's time reaches `until`, or the partner's look changes."""
        after, until = request.args.get("after", 0, type=int), request.args.get("until", math.inf, type=float)
        sessions.renew(session)
        deadline, look = time.monotonic() + LONGEST_WAIT, shop.view.look
        while shop.events.count <= after and shop.clock() < until and shop.view.look is look:
            if time.monotonic() > deadline:
                break
            time.sleep(POLL_PERIOD)
        t, events, look = shop.clock(), numbered(shop.events, after), shop.view.look  # so no look falls between
        return {"t": t, "look": look and shop.events.dated(look).as_json(), "events": events}

    @api.post("/<session>")
    def act(session: str) -> dict[str, int]:
        body, number = _Order(), sessions.renew(session)
        if shop.view.waiting_orders >= MOST_ORDERS:
            raise UserError(f"{MOST_ORDERS} actions are waiting already. Let some of them start first.")
        at = body.number("at", 0, round(shop.clock() + FURTHEST_AHEAD)) if body.has("at") else 0
        action = _action(body, shop.site)
        hold = body.number("hold", 0, action.HOLD[1]) if body.has("hold") else action.HOLD[0]
        body.refuse_the_rest(action.NAME)
        shop.tell(order := Ordered(number, next(sessions.order_numbers), action, hold, at))
        return {"number": order.number}

    @api.get("/<session>/about")
    def about(session: str) -> dict[str, Any]:
        """What a recording must name for its results to be repeated."""
        sessions.renew(session)
        model = {key: shop.model.manifest.get(key) for key in ("model", "sha256", "calibration", "irises", "imported")}
        return {"site": shop.site.as_json(), "fps": shop.fps, "code_sha256": _code_checksum(), "gaze_model": model}

    @api.get("/<session>/picture")
    def picture(session: str) -> dict[str, Any]:
        """The camera's first picture after a time, with nothing drawn on it that could sway a second coder."""
        after, deadline = request.args.get("after", 0.0, type=float), time.monotonic() + LONGEST_WAIT
        sessions.renew(session)
        while not ((sight := shop.latest.sight) and sight.frame.t > after) and time.monotonic() < deadline:
            time.sleep(POLL_PERIOD)
        news = {"now": shop.clock(), "has_partner": shop.view.decision.partner is not None, "t": None, "jpeg": None}
        if not (sight and sight.frame.t > after):
            return news
        jpeg = cv2.imencode(".jpg", sight.frame.picture(shop.site.camera).image, [cv2.IMWRITE_JPEG_QUALITY, 90])[1]
        return news | {"t": sight.frame.t, "jpeg": b64encode(jpeg.tobytes()).decode()}

    @api.post("/<session>/gaze")
    def see_from_aside(session: str) -> tuple[str, int]:
        """One reading of the partner by a second camera, in the robot frame."""
        body = JsonRequest()
        sessions.renew(session)
        ray = np.array([body.number(axis, -1.01, 1.01) for axis in "xyz"])
        if not ray.any():
            raise UserError("Give x, y and z as the direction of the gaze.")
        sigma = np.array([body.number(name, 0.01, 2) for name in ("sigma_yaw", "sigma_pitch")])
        gaze = Gaze(0, np.zeros(3), unit(ray), sigma, eyes_closed=body.has("eyes_closed") and body.flag("eyes_closed"))
        shop.post(SeenFromAside(body.number("t", 0, shop.clock() + 1), gaze))
        return DONE

    return api


@cache
def _code_checksum() -> str:
    """It tells any two versions apart, released or not."""
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()


class _Order(JsonRequest):
    """It notes which fields were asked for, since a misspelt one would change a study unnoticed."""

    def __init__(self) -> None:
        super().__init__()
        self._known = {"language"}

    def has(self, name: str) -> bool:
        self._known.add(name)
        return super().has(name)

    def text(self, name: str) -> str:
        self._known.add(name)
        return super().text(name)

    def number(self, name: str, lowest: float, highest: float) -> float:
        self._known.add(name)
        return super().number(name, lowest, highest)

    def refuse_the_rest(self, action: str) -> None:
        if rest := [name for name, value in self._fields.items() if value is not None and name not in self._known]:
            raise UserError(f"The action '{action}' has no use for '{rest[0][:40]}'. Check its fields.")


def _switches(body: JsonRequest) -> Switches:
    frames = body.has("frames") and body.flag("frames")
    return Switches(body.flag("follow"), body.flag("behaviours"), body.flag("eye_colours"), frames)


def _action(body: JsonRequest, site: Site) -> Action:
    given = _Arguments(body, site)
    kind = ACTIONS[_one_of(body, "action", [name for name in ACTIONS if name != TestDisplay.NAME])]
    if kind is not Calibrate:
        return kind.read(given)
    names = body.texts("objects", LOOKS_REMEMBERED) if body.has("objects") else []
    return Calibrate(
        given.words("prompt") if body.has("prompt") else None, tuple(_object(name, site).name for name in names)
    )


@dataclass(frozen=True)
class _Arguments:
    """A request's fields, as an action's arguments."""

    body: JsonRequest
    site: Site

    def is_word(self, word: str) -> bool:
        return word == "product" and self.body.has("object")

    def text(self, name: str) -> str:
        return self.body.text(name)

    def words(self, name: str) -> Text:
        language = _one_of(self.body, "language", list(LANGUAGES)) if self.body.has("language") else self.site.language
        return Text(self.body.text(name), language)

    def target(self) -> Target:
        if not self.body.has("x"):
            return Target(_object(self.body.text("object"), self.site).name)
        place = tuple(self.body.number(axis, -10, 10) for axis in "xyz")
        return Target(", ".join(f"{metres:g}" for metres in place), place)

    def colour(self) -> int:
        text, named = self.body.text("colour"), COLOURS | {"off": 0}
        if re.fullmatch(r"#[0-9a-fA-F]{6}", text):
            return int(text[1:], 16)
        if text.casefold() not in named:
            raise UserError(f"There is no colour '{text}'. Write one as #ff8000, or choose from {', '.join(named)}.")
        return named[text.casefold()]

    def seconds(self, most: float) -> float:
        return self.body.number("seconds", 0, most)

    def option(self, name: str, lowest: float, highest: float) -> float | None:
        return self.body.number(name, lowest, highest) if self.body.has(name) else None

    def flag(self, name: str) -> bool:
        return self.body.has(name) and self.body.flag(name)


def _one_of(body: JsonRequest, name: str, choices: list[str]) -> str:
    given = body.text(name)
    if choice := next((choice for choice in choices if choice.casefold() == given.casefold()), None):
        return choice
    raise UserError(f"There is no {name} '{given}'. Choose from {', '.join(choices)}.")


def _object(name: str, site: Site) -> Object:
    if thing := site.find(name):
        return thing
    names = ", ".join(thing.name for thing in site.objects[:20]) or "none"
    raise UserError(f"This site has no object '{name}'. It has {names}.")
