"""`pepper-app collect`: connects to the robot, and serves the participant's page."""

import logging
import time
from argparse import Namespace
from contextlib import ExitStack, closing
from functools import partial

from pepper_app.cli.options import stop_on_signals
from pepper_app.errors import UserError
from pepper_app.robot.camera import Camera
from pepper_app.robot.claim import claim
from pepper_app.robot.connect import connect
from pepper_app.robot.head import RobotHead
from pepper_app.robot.link import RobotError
from pepper_app.site.model import Site
from pepper_app.site.parser import load_site
from pepper_app.vision.finder import FaceFinder
from pepper_app.web.server import LOOPBACK, Server
from pepper_tools.collect.enrolment import CONSENT
from pepper_tools.collect.erasure import Erasure, erase
from pepper_tools.collect.lab import Lab, load_lab
from pepper_tools.collect.page import collect_app
from pepper_tools.collect.protocols import screen_trials, table_trials
from pepper_tools.collect.session import Equipment, Session
from pepper_tools.collect.store import Store
from pepper_tools.webcam import webcam

log = logging.getLogger(__name__)

FPS = 15
ROUNDS = {"screen": 1, "table": 3}


def collect(options: Namespace) -> int:
    store = Store(options.dataset)
    if options.erase is not None:
        return _report(erase(store, options.erase))
    if not options.robot or (options.protocol == "table" and not options.site):
        raise UserError("Give --robot, and for the table protocol --site. See `pepper-app collect --help`.")
    store.rows()  # a damaged file is refused before anybody has stood in front of the robot
    site, lab = load_site(options.site) if options.site else Site(), load_lab(options.lab) if options.lab else Lab()
    rounds = options.rounds or ROUNDS[options.protocol]
    plan = partial(screen_trials, lab, rounds) if options.protocol == "screen" else partial(table_trials, site, rounds)
    consent = _consent(options)
    second = (camera, webcam(camera.device, camera.size)) if (camera := lab.second_camera) else None
    with ExitStack() as stack:
        link, stop = stack.enter_context(closing(connect(options.robot))), stop_on_signals()
        try:
            ours = stack.enter_context(claim(link, stop))
            pepper = stack.enter_context(RobotHead(ours, Camera(ours, FPS, time.monotonic, "pepper_collect")))
        except RobotError as error:
            raise UserError(f"The robot is not ready ({error}). Wait until it has started, or restart it.") from error
        equipment = Equipment(pepper, ours, FaceFinder(), time.monotonic, time.sleep, second)
        session = Session(store, site, plan, equipment)
        stack.callback(session.end)
        server = stack.enter_context(closing(Server(collect_app(session, consent), LOOPBACK, options.port)))
        log.info("Open %s on the participant's screen (Ctrl-C stops; the same command carries on)", server.url)
        stop.wait()
    return 0


def _report(erasure: Erasure) -> int:
    name, frames = erasure.name, erasure.frames
    if erasure.left:
        print(f"The erasure of {name} is not complete. {frames} frames are gone from the labels, with any consent.")
        print(f"These still show {name}, name them or were trained on them. Delete them, or make them again:")
        print("\n".join(f"  {path}" for path in erasure.left))
    else:
        print(f"Erased {name}: {frames} frames, their labels and the consent.")
    for result in erasure.moved:
        print(f"{result} was made from their data, and has been moved or deleted since.")
    print("Check any other evaluation.json, evaluation.html or fine-tuned model, robots that run one, and backups.")
    return 1 if erasure.left else 0


def _consent(options: Namespace) -> str:
    try:
        text = options.consent.read_text("utf-8-sig") if options.consent else CONSENT
    except UnicodeError as error:
        raise UserError(f"{options.consent} is not UTF-8 text. Save it as plain text in UTF-8.") from error
    if not text.strip():
        raise UserError(f"{options.consent} is empty. Write in it what participants agree to.")
    return text
