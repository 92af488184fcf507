"""The full-screen page's routes. The page keeps the pace, and every answer says what comes next."""

import threading
from pathlib import Path
from typing import Any

from flask import Flask, Response, g, send_from_directory

from pepper_app.errors import UserError
from pepper_app.robot.link import RobotError
from pepper_app.web.json_request import JsonRequest
from pepper_app.web.server import local_app
from pepper_tools.collect.session import Session
from pepper_tools.collect.store import participant_name

STATIC = Path(__file__).with_name("static")
CONSENT = (
    "Pepper will take pictures of my face while I look where it asks. They are stored on this computer, under my code, "
    "to measure and improve how Pepper reads gaze. I may stop at any time, and have them erased by giving my code."
)
EYES_BELOW_CROWN = 0.11


def collect_app(session: Session, consent: str) -> Flask:
    app, one_at_a_time = local_app(), threading.Lock()
    app.register_error_handler(RobotError, lambda error: ({"error": f"{error}. Check the robot."}, 503))

    @app.before_request
    def wait_your_turn() -> None:
        g.turn = one_at_a_time.acquire()

    @app.teardown_request
    def pass_the_turn(_: object) -> None:
        if g.pop("turn", False):
            one_at_a_time.release()

    @app.get("/", defaults={"name": "collect.html"})
    @app.get("/<name>")
    def file(name: str) -> Response:
        return send_from_directory(STATIC, name)

    @app.get("/api/state")
    def state() -> dict[str, Any]:
        trial = session.waiting[0] if session.waiting else None
        return {
            "consent": consent,
            "participant": session.participant and session.participant.name,
            "done": session.total - len(session.waiting),
            "total": session.total,
            "trial": trial
            and {
                "spot": trial.spot,
                "place": trial.place,
                "object": trial.object,
                "dot": None if trial.on_screen is None else trial.on_screen.tolist(),
                "arrow": trial.arrow,
            },
        }

    @app.post("/api/begin")
    def begin() -> dict[str, Any]:
        body = JsonRequest()
        name = participant_name(body.text("code"))
        if not body.flag("agreed"):
            raise UserError("Nothing is recorded without consent. Tick the box if you agree.")
        known = session.store.participant(name)
        if known and not body.flag("returning"):
            raise UserError(f"{name} has taken part already. Choose another code, or tick that you are carrying on.")
        if not known:
            height = body.number("height", 60, 230) / 100 - (0 if body.flag("to_the_eyes") else EYES_BELOW_CROWN)
            known = session.store.enrol(name, round(height, 3), consent)
        session.begin(known)
        return state()

    @app.put("/api/head")
    def face_the_spot() -> dict[str, Any]:
        session.face_the_spot()
        return state()

    @app.put("/api/record")
    def record() -> dict[str, Any]:
        session.photograph_look()
        return state()

    @app.post("/api/keep")
    def store_look() -> dict[str, Any]:
        session.store_look(JsonRequest().optional_text("key"))
        return state()

    @app.put("/api/end")
    def end() -> dict[str, Any]:
        session.end()
        return state()

    return app
