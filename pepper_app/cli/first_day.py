"""`pepper-app first-day`: runs the checks that need no person, and writes a file for the robot's owner to send us."""

import json
import os
import platform
import struct
import threading
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from importlib.metadata import distributions
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pepper_app.cli.doctor import Finding, attempt, examine, show
from pepper_app.errors import UserError
from pepper_app.robot.claim import RobotInUse, claim
from pepper_app.robot.connect import full_url
from pepper_app.robot.link import Link, RobotError
from pepper_app.robot.relay_link import on_the_robot
from pepper_app.robot.telemetry import Telemetry

LIBRARIES = ("pepper-app", "numpy", "opencv-python-headless", "onnxruntime", "ncnn", "qi", "flask", "waitress")


def first_day(options: Namespace) -> int:
    if not (options.robot or on_the_robot()):
        raise UserError("Name a robot with --robot, or use `./deploy.sh --first-day` for one that has pepper-app.")
    host = urlsplit(full_url(options.robot)).hostname if options.robot else None
    report: dict[str, Any] = {"computer": _computer()}
    with options.out.open("w", encoding="utf-8") as file:
        report["checks"] = [show(finding) for finding in examine(options, partial(_probe, report))]
        # Messages may quote the robot's address and the user's home folder.
        text = json.dumps(report, indent=1, ensure_ascii=False, default=str).replace(f"{Path.home()}", "~")
        file.write((text.replace(f"//{host}", "//ROBOT") if host else text) + "\n")
    print(f"Wrote {options.out}. It holds no picture and no secret, and you can read it before you send it.")
    return int(any(finding["status"] == "FAIL" for finding in report["checks"]))


def _computer() -> dict[str, Any]:
    cpu = Path("/proc/cpuinfo")
    models = [line for line in cpu.read_text().splitlines() if line.startswith("model name")] if cpu.exists() else []
    installed = {one.name.lower(): one.version for one in distributions() if one.name}
    return {
        "is the robot": on_the_robot(),
        "system": f"{platform.system()} {platform.release()} {platform.machine()}",
        "processor": models[0].partition(": ")[2] if models else platform.processor(),
        "cores": os.cpu_count(),
        "memory_mb": os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 10**6,
        "python": f"{platform.python_version()}, {8 * struct.calcsize('P')}-bit",
        "libraries": {name: installed[name] for name in LIBRARIES if name in installed},
    }


def _probe(report: dict[str, Any], link: Link) -> Iterator[Finding]:
    # As in doctor.py, native libraries load only once they are known to work.
    from pepper_app.robot import probes
    from pepper_app.robot.camera import Camera
    from pepper_app.robot.head import RobotHead

    try:
        report["naoqi"] = probes.answers(link)
        report["display test"] = Telemetry(link).recall("DisplayTest") or "None yet. Run it on the staff page."
        with ExitStack() as stack:
            link = stack.enter_context(claim(link, threading.Event()))
            pepper = stack.enter_context(RobotHead(link, Camera(link, 15, time.monotonic, "pepper_doctor"), wake=False))
            if not pepper.may_act:
                yield {"check": "moves", "status": "note", "detail": "Not tried, as Pepper is resting. Wake it."}
                return
            for name, move in probes.moves(link, pepper).items():
                yield attempt(name, move)
    except RobotInUse as error:
        yield {"check": "moves", "status": "note", "detail": f"Not tried. {error}"}
    except RobotError as error:
        yield {"check": "moves", "status": "FAIL", "detail": f"{error}. Restart Pepper, and try again."}
