"""The API behind the Python client and the staff page's Lab tab. docs/api.md describes it."""

import math
import re
import time
from typing import Any

from flask import Blueprint, request

from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.errors import UserError
from pepper_app.languages import LANGUAGES
from pepper_app.shop.actions import objects_for_calibration
from pepper_app.shop.event_log import EventLog
from pepper_app.shop.player import Screen
from pepper_app.shop.remote import LEASE, PARTS, Action, SessionEnded, Switches
from pepper_app.shop.shop import Shop
from pepper_app.site.behaviour_parser import COLOURS
from pepper_app.site.model import Object, Site
from pepper_app.web.editing import DONE
from pepper_app.web.json_request import JsonRequest

LONGEST_WAIT, POLL_PERIOD = 1.0, 0.01
HOLD, LONGEST_POINT, FURTHEST_AHEAD = 2.0, 30.0, 600.0
PROMPT = "Please look at the {name}."
ENDED = f"Pepper took back control: it restarted, or heard nothing from here for {LEASE:g} s. Connect again."


def numbered(events: EventLog, after: int) -> list[dict[str, Any]]:
    return [{"id": number, **event.as_json()} for number, event in events.announcements(after)]


def remote_api(shop: Shop) -> Blueprint:
    api, remote = Blueprint("remote", __name__, url_prefix="/remote"), shop.remote
    api.register_error_handler(SessionEnded, lambda error: ({"error": ENDED}, 410))

    @api.post("")
    def open_session() -> dict[str, Any]:
        after = shop.events.count
        return {"session": remote.open(_switches(JsonRequest())), "after": after}

    @api.put("/<session>")
    def switch(session: str) -> tuple[str, int]:
        remote.renew(session, _switches(JsonRequest()))
        return DONE

    @api.delete("/<session>")
    def close_session(session: str) -> tuple[str, int]:
        remote.close(session)
        return DONE

    @api.get("/<session>")
    def news(session: str) -> dict[str, Any]:
        """Answers once there is an event, or the robot's time reaches `until`, or the partner's look changes."""
        after, until = request.args.get("after", 0, type=int), request.args.get("until", math.inf, type=float)
        remote.renew(session)
        deadline, look = time.monotonic() + LONGEST_WAIT, shop.looks.current
        while shop.events.count <= after and remote.clock() < until and shop.looks.current is look:
            if time.monotonic() > deadline:
                break
            time.sleep(POLL_PERIOD)
        t, events, look = remote.clock(), numbered(shop.events, after), shop.looks.current  # so no look falls between
        return {"t": t, "look": look and shop.events.dated(look).as_json(), "events": events}

    @api.post("/<session>")
    def act(session: str) -> dict[str, int]:
        body = JsonRequest()
        at = body.number("at", 0, round(remote.clock() + FURTHEST_AHEAD)) if body.has("at") else -math.inf
        return {"number": remote.order(session, _action(body, shop), at)}

    return api


def _switches(body: JsonRequest) -> Switches:
    return Switches(body.flag("follow"), body.flag("behaviours"), body.flag("eye_colours"))


def _action(body: JsonRequest, shop: Shop) -> Action:
    actions, site = shop.actions, shop.site

    def hold(longest: float) -> float:
        return body.number("hold", 0, longest) if body.has("hold") else HOLD

    def language(default: str) -> str:
        return _one_of(body, "language", list(LANGUAGES)) if body.has("language") else default

    match _one_of(body, "action", ["say", "look", "point", "light", "show", "stop", "mark", "calibrate"]):
        case "say":
            return actions.say(body.text("text"), language(site.language))
        case "look":
            watching = body.has("watching") and body.flag("watching")
            return actions.look(_target(body, site), hold(THRESHOLDS.longest_glance), watching)
        case "point":
            return actions.point(_target(body, site), hold(LONGEST_POINT))
        case "light":
            return actions.light(_colour(body.text("colour")))
        case "show" if body.has("object"):
            return actions.show(Screen(_object(body.text("object"), site).name))
        case "show":
            return actions.show(Screen(message=body.text("text")))
        case "stop":
            return actions.stop(_one_of(body, "part", list(PARTS)))
        case "mark":
            return actions.mark(body.text("label"))
    names = body.texts("objects", THRESHOLDS.looks_remembered) if body.has("objects") else []
    objects, prompt = [_object(name, site) for name in names], body.optional_text("prompt")
    spoken_in = language(site.language if prompt else "English")
    return actions.calibrate(objects or objects_for_calibration(site), prompt or PROMPT, spoken_in)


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


def _target(body: JsonRequest, site: Site) -> Object:
    if not body.has("x"):
        return _object(body.text("object"), site)
    place = tuple(body.number(axis, -10, 10) for axis in "xyz")
    return Object(", ".join(f"{metres:g}" for metres in place), place)


def _colour(text: str) -> int:
    named = COLOURS | {"off": 0}
    if re.fullmatch(r"#[0-9a-fA-F]{6}", text):
        return int(text[1:], 16)
    if text.casefold() not in named:
        raise UserError(f"There is no colour '{text}'. Write one as #ff8000, or choose from {', '.join(named)}.")
    return named[text.casefold()]
