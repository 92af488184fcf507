"""The full-screen page's routes. The page keeps the pace, and every answer says what comes next."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from flask import Flask, Response, send_from_directory

from pepper_app.robot.link import RobotError
from pepper_app.web.json_request import JsonRequest
from pepper_app.web.server import local_app
from pepper_tools.collect.enrolment import AnotherHeight, Form
from pepper_tools.collect.session import Session

STATIC = Path(__file__).with_name("static")


def collect_app(session: Session, consent: str) -> Flask:
    app, form, one_at_a_time = local_app(), Form(consent), threading.Lock()
    app.register_error_handler(RobotError, lambda error: ({"error": f"{error}. Check the robot."}, 503))
    app.register_error_handler(AnotherHeight, lambda error: ({"error": str(error), "another_height": True}, 400))

    @app.get("/", defaults={"name": "collect.html"})
    @app.get("/<name>")
    def file(name: str) -> Response:
        return send_from_directory(STATIC, name)

    def answer(act: Callable[[], None]) -> dict[str, Any]:
        with one_at_a_time:
            act()
            return _state(session, form)

    for method, name, act in (
        ("GET", "state", session.end_if_over),
        ("POST", "begin", lambda: session.begin(form.participant(JsonRequest(), session.store))),
        ("PUT", "head", session.face_the_spot),
        ("PUT", "watch", session.watch),
        ("PUT", "record", session.photograph_look),
        ("POST", "keep", lambda: session.store_look(JsonRequest().optional_text("key"))),
        ("PUT", "redo", session.redo),
        ("PUT", "skip", session.skip),
        ("PUT", "again", session.try_again),
        ("PUT", "end", session.end),
    ):
        app.add_url_rule(f"/api/{name}", name, partial(answer, act), methods=[method])
    return app


def _state(session: Session, form: Form) -> dict[str, Any]:
    if not (sitting := session.sitting):
        return {"participant": None, "consent": form.text, "digest": form.digest, "notice": session.notice}
    trial = sitting.waiting[0] if sitting.waiting else None
    return {
        "participant": sitting.participant.name,
        "done": sitting.total - sitting.missing,
        "total": sitting.total,
        "trial": trial
        and {
            "spot": trial.spot,
            "place": trial.place,
            "object": trial.object,
            "dot": None if trial.on_screen is None else trial.on_screen.tolist(),
            "arrow": trial.arrow,
        },
    }
