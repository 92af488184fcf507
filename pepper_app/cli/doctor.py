"""`pepper-app doctor`: what is wrong, and how to mend it.

This file loads no native library itself: one built for another processor would kill it before it could say so.
"""

import os
import shutil
import signal
import subprocess
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from pepper_app.cli.options import print_json
from pepper_app.errors import Advice, UserError
from pepper_app.robot.connect import THIS_ROBOT, connect
from pepper_app.robot.link import Link, RobotError
from pepper_app.robot.relay_link import on_the_robot

LEAST_FREE_MB = 100
Finding = dict[str, str | float]


def doctor(options: Namespace) -> int:
    findings = [finding if options.json else show(finding) for finding in examine(options)]
    healthy = all(finding["status"] != "FAIL" for finding in findings)
    if options.json:
        print_json({"ok": healthy, "checks": findings})
    return 0 if healthy else 1


def show(finding: Finding) -> Finding:
    print(f"{finding['status']:<4}  {finding['check']:<16}  {finding['detail']}", flush=True)
    return finding


def examine(options: Namespace, more: Callable[[Link], Iterable[Finding]] = lambda link: ()) -> Iterator[Finding]:
    yield (imports := attempt("native imports", native_imports))
    if imports["status"] == "FAIL":
        return
    from pepper_app.robot import health
    from pepper_app.runtime import self_test

    yield (models := attempt("models", partial(self_test.models, options.models)))
    if models["status"] != "FAIL":
        yield attempt("self-test", partial(self_test.reads_a_known_face, options.models))
        yield attempt("frame time", partial(self_test.frame_time, options.models))
    if options.self_test:
        return
    yield attempt("disk", disk)
    if not (options.robot or on_the_robot()):
        yield {"check": "robot", "status": "note", "detail": "Not checked. Name one with --robot."}
        return
    try:
        with closing(connect(options.robot or THIS_ROBOT)) as link:
            for name, check in health.CHECKS.items():
                yield attempt(name, partial(check, link))
            yield from more(link)
    except UserError as error:
        yield {"check": "robot", "status": "FAIL", "detail": str(error)}


def attempt(name: str, check: Callable[[], str]) -> Finding:
    started = time.monotonic()
    try:
        status, detail = "ok", check()
    except Advice as advice:
        status, detail = "note", str(advice)
    except UserError as error:
        status, detail = "FAIL", str(error)
    except RobotError as error:
        status, detail = "FAIL", f"{error}. Wait until the robot has started, or restart it."
    return {"check": name, "status": status, "detail": detail, "seconds": round(time.monotonic() - started, 2)}


def native_imports() -> str:
    names = ["numpy", "cv2", "yaml", "onnxruntime" if find_spec("onnxruntime") else "ncnn"]
    script = "import sys\nfor name in sys.argv[1:]: print(name, flush=True); __import__(name)"
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "1"}
    finished = subprocess.run([sys.executable, "-c", script, *names], capture_output=True, text=True, env=environment)
    if finished.returncode:
        culprit = (finished.stdout.split() or ["Python"])[-1]
        if finished.returncode == -signal.SIGILL:
            raise UserError(f"{culprit} was built for a newer processor. On a robot, install with deploy.sh.")
        cause = finished.stderr.strip().rpartition("\n")[2]
        raise UserError(f"{culprit} does not load ({cause}). Install pepper-app again.")
    return ", ".join(names)


def disk() -> str:
    free = shutil.disk_usage(Path.home()).free // 1_000_000
    if free < LEAST_FREE_MB:
        raise UserError(f"Only {free} MB are free in {Path.home()}. Delete old recordings or packages.")
    return f"{free} MB free"
