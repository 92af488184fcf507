"""The machine that builds: its programs and its cache."""

from __future__ import annotations

import hashlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from pepper_app.errors import UserError
from pepper_app.files import cache_folder

CHECKOUT = Path(__file__).parents[3]


def need_programs(**packages: str) -> None:
    """Refuses to go on without these programs. Each keyword is a program, and its value the Debian package."""
    if missing := [program for program in packages if not shutil.which(program)]:
        names = " ".join(packages[program] for program in missing)
        raise UserError(f"This machine lacks {' and '.join(missing)}. On Debian or Ubuntu: sudo apt install {names}")


def run(*command: str | Path, cwd: Path | None = None, env: dict[str, str] | None = None) -> str:
    finished = subprocess.run(command, capture_output=True, text=True, cwd=cwd, env=env, stdin=subprocess.DEVNULL)
    if finished.returncode:
        lines = (finished.stdout + finished.stderr).strip().splitlines() or ["no message"]
        telling = [line for line in lines if line.startswith(("E: ", "ERROR: ", "FAIL "))]
        raise UserError(f"{Path(command[0]).name} failed: {' '.join((telling or lines[::-1])[0].split())}")
    return finished.stdout


def cached(name: str, recipe: object, make: Callable[[Path], object]) -> Path:
    """A folder that `make` fills once for each recipe. A build that is cut short leaves nothing behind."""
    cache = cache_folder()
    folder = cache / f"{name}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:12]}"
    if not folder.exists():
        print(f"Preparing {name}, once, in {cache}", file=sys.stderr)
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            make(Path(scratch) / name)
            (Path(scratch) / name).rename(folder)
    return folder


def debian_i386(suite: str, packages: list[str], *more_options: str) -> Path:
    """Packages unpacked with all that they depend on, and none of their scripts run."""
    need_programs(mmdebstrap="mmdebstrap")

    def extract(folder: Path) -> None:
        options = ["--mode=chrootless", "--variant=extract", "--arch=i386", f"--include={','.join(packages)}"]
        run("mmdebstrap", *options, *more_options, suite, folder)
        shutil.rmtree(folder / "dev", ignore_errors=True)  # for root, real devices: copying /dev/full never ends

    return cached(f"debian-{suite}", packages, extract)


def wheels(name: str, *requirements: str) -> Path:
    """A folder with these wheels unpacked in it, without their dependencies."""
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-compile",
        "--only-binary=:all:",
        "--ignore-requires-python",
    ]
    return cached(name, requirements, lambda folder: run(*pip, "--target", folder, *requirements))
