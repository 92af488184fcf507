"""A link on the robot itself, through relay.py."""

import json
import mmap
import subprocess
import tempfile
import threading
from concurrent.futures import Future
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from pepper_app.robot.link import TIMEOUT, Link, RobotError, failure

ROBOT_PYTHON = "/usr/bin/python2"
ROBOT_QI = Path("/opt/aldebaran/lib/python2.7/site-packages")
SLOTS, SLOT_BYTES = 3, 1280 * 960 * 2
START_TIMEOUT = 10.0


def on_the_robot() -> bool:
    return ROBOT_QI.is_dir()


class RelayLink(Link):
    """A link that starts a new relay whenever the last one has died, as it does when NAOqi restarts."""

    def __init__(self, url: str) -> None:
        self._url, self._lock = url, threading.Lock()
        self._relay = _Relay(url)

    def call(self, service: str, method: str, *arguments: Any, timeout: float = TIMEOUT) -> Any:
        with self._lock:
            if self._relay.ended:
                self._relay = _Relay(self._url)
        return self._relay.call(service, method, arguments, timeout)

    def close(self) -> None:
        self._relay.close()


class _Relay:
    def __init__(self, url: str) -> None:
        with tempfile.TemporaryFile(dir="/dev/shm") as file:
            file.truncate(SLOTS * SLOT_BYTES)
            self._memory = mmap.mmap(file.fileno(), 0)
            self._process = subprocess.Popen(
                [ROBOT_PYTHON, "-B", str(Path(__file__).with_name("relay.py")), url, str(file.fileno()), str(SLOTS)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                bufsize=1,
                text=True,
                env={"PYTHONPATH": str(ROBOT_QI), "HOME": str(Path.home())},
                pass_fds=[file.fileno()],
                start_new_session=True,  # it must outlive a Ctrl-C, to hand the robot back
            )
        self.ended = False
        self._numbers, self._writing = count(), threading.Lock()
        self._waiting: dict[int, Future[tuple[Any, str | None]]] = {}
        threading.Thread(target=self._listen, name="relay", daemon=True).start()
        try:
            self.call("ServiceDirectory", "machineId", (), START_TIMEOUT)
        except RobotError as error:
            self.close()
            raise RobotError("NAOqi does not answer") from error

    def call(self, service: str, method: str, arguments: tuple, timeout: float) -> Any:
        assert self._process.stdin
        number = next(self._numbers)
        self._waiting[number] = Future()
        reply = self._waiting[number]
        try:
            with self._writing:
                self._process.stdin.write(json.dumps([number, service, method, arguments, timeout]) + "\n")
            # The relay times the call out. If it does not answer even that, it is stuck.
            value, error = reply.result(timeout + 1)
        except (OSError, ValueError) as cause:
            self.close()
            raise failure(service, method, "the relay does not answer") from cause
        finally:
            del self._waiting[number]
        if error is not None:
            raise failure(service, method, error)
        return value

    def close(self) -> None:
        self.ended = True
        self._process.kill()

    def _listen(self) -> None:
        assert self._process.stdout
        with suppress(OSError, ValueError), self._process:
            for line in self._process.stdout:
                number, value, error = json.loads(line, object_hook=self._fetch)
                if reply := self._waiting.get(number):
                    reply.set_result((value, error))
        self.ended = True
        for reply in list(self._waiting.values()):
            if not reply.done():
                reply.set_result((None, "the relay has stopped"))

    def _fetch(self, value: dict[str, Any]) -> Any:
        if "shared" not in value:
            return value
        offset, size = value["shared"]
        return self._memory[offset : offset + size]
