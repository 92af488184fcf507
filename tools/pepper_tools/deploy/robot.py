"""One robot, reached over ssh. The work at its end is installer.py's."""

from __future__ import annotations

import base64
import gzip
import hashlib
import json
import re
import subprocess
import sys
import tarfile
import tempfile
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from pepper_app.errors import UserError

LISTING = "files.json"
SSH_OPTIONS = ("ConnectTimeout=10", "ServerAliveInterval=10", "StrictHostKeyChecking=accept-new", "ControlPersist=60")
_one_password_prompt = threading.Lock()


def checksum(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


class Release:
    """A bundle's files, by checksum."""

    def __init__(self, folder: Path) -> None:
        listings = [*folder.glob(LISTING), *folder.glob(f"*/{LISTING}")]
        if len(listings) != 1 or not (files := json.loads(listings[0].read_bytes())):
            raise UserError("That is no bundle. Make one with --build-only.")
        self.files: dict[str, str] = files
        self.root = listings[0].parent.resolve()
        self.paths = {sha256: self.root / name for name, sha256 in files.items()}
        if lost := [path.name for path in self.paths.values() if not path.is_file()]:
            raise UserError(f"The bundle has lost {lost[0]}. Build or copy it again.")


class Robot:
    def __init__(self, name: str) -> None:
        if not re.fullmatch(r"(\w[\w.-]*@)?\w[\w.:%-]*", name):
            raise UserError("A robot is named nao@HOST, with no password. ssh asks for one if it needs it.")
        self.name = name if "@" in name else f"nao@{name}"

    def __enter__(self) -> Robot:
        """Logs in once; later commands share that connection. A password goes from the keyboard straight to ssh."""
        self._folder = tempfile.TemporaryDirectory(dir="/tmp")  # a socket's path must be short
        options = (*SSH_OPTIONS, "ControlMaster=auto", f"ControlPath={self._folder.name}/ssh")
        self._ssh = ["ssh", *(f"-o{option}" for option in options)]
        refusal = self._log_in("-oBatchMode=yes")
        if "Permission denied" in refusal and sys.stdin.isatty():
            with _one_password_prompt:
                refusal = self._log_in()
        if "Permission denied" in refusal:
            mend = "Type the password, or use an ed25519 key: the robot's old ssh server refuses RSA keys."
            raise UserError(f"Cannot log in ({refusal}). {mend}")
        if refusal:
            raise UserError(f"Cannot log in ({refusal}). Check the address, and that `ssh {self.name}` works.")
        return self

    def __exit__(self, *_: object) -> None:
        subprocess.run([*self._ssh, "-Oexit", self.name], capture_output=True)
        self._folder.cleanup()

    def _log_in(self, *options: str) -> str:
        # The shared connection keeps its standard error open, so a pipe would never end.
        with tempfile.TemporaryFile("w+") as errors:
            quiet: Any = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
            failed = subprocess.run([*self._ssh, *options, self.name, "true"], stderr=errors, **quiet).returncode
            errors.seek(0)
            return (errors.read().strip().rpartition("\n")[2] or "ssh failed") if failed else ""

    def install(self, release: Release, site: dict[str, Path]) -> str:
        site_sums = {name: checksum(path) for name, path in site.items()}
        paths = release.paths | {site_sums[name]: path for name, path in site.items()}
        sizes = {sha256: path.stat().st_size for sha256, path in paths.items()}
        missing, sent = self.ask("prepare", sizes=sizes), 0

        def send(pipe: IO[bytes]) -> None:
            nonlocal sent
            counted = _Counted(pipe)
            with (
                gzip.GzipFile("", "wb", 5, counted) as packed,
                tarfile.open(fileobj=packed, mode="w|", dereference=True) as tar,
            ):
                for sha256 in missing:
                    tar.add(paths[sha256], sha256)
            sent = counted.size

        if missing:
            print(f"{self.name}: uploading {len(missing)} files", file=sys.stderr)
            self.ask("receive", send)
        outcome = self.ask("activate", files=release.files, site=site_sums)
        return f"{outcome} ({sent / 1e6:.1f} MB uploaded)"

    def do(self, action: str) -> str:
        if action == "staff-link":
            return f"http://{self.name.partition('@')[2]}:8080/#{self.ask('secret')}"
        if action == "first-day":
            return self._save_first_day()
        return self.ask(action)

    def _save_first_day(self) -> str:
        text, path = self.ask("first_day"), Path(f"first-day-{self.name.partition('@')[2]}.json")
        path.write_text(text, "utf-8")
        failures = [f"{one['check']}: {one['detail']}" for one in json.loads(text)["checks"] if one["status"] == "FAIL"]
        if failures:
            raise UserError(f"{' '.join(failures)} All the results are in {path}.")
        return f"no check failed, and the results are in {path}"

    def ask(self, action: str, send: Callable[[IO[bytes]], None] = lambda pipe: None, **arguments: object) -> Any:
        """The installer travels in the command itself, so it works on a full disk and before anything is installed."""
        script = base64.b64encode(zlib.compress(Path(__file__).with_name("installer.py").read_bytes())).decode()
        command = f"""/usr/bin/python2 -c 'exec "{script}".decode("base64").decode("zlib")' {action}"""
        with tempfile.TemporaryFile() as output:
            process = subprocess.Popen(
                [*self._ssh, self.name, command], stdin=subprocess.PIPE, stdout=output, stderr=output
            )
            assert process.stdin
            with suppress(BrokenPipeError), process.stdin as pipe:
                pipe.write(json.dumps(arguments).encode() + b"\n")
                send(pipe)
            process.wait()
            output.seek(0)
            lines = output.read().decode(errors="replace").splitlines()
        for line in lines:
            if line.startswith("ANSWER "):
                value, problem = json.loads(line.partition(" ")[2])
                if problem:
                    raise UserError(problem)
                return value
        cause = lines[-1] if lines else "the connection was cut"
        raise UserError(f"No answer to `{action}` ({cause}). Deploy again, which carries on from here.")


class _Counted:
    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe, self.size = pipe, 0

    def write(self, data: bytes) -> int:
        self.size += len(data)
        return self._pipe.write(data)

    def flush(self) -> None:
        self._pipe.flush()
