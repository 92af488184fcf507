"""Takes other people's files out of a published wheel, for the package build. It needs only pip."""

import hashlib
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

# The files are the same in every wheel of a release, so name one that exists whatever this machine is.
ONE_WHEEL = "--no-deps --only-binary :all: --platform manylinux_2_28_x86_64 --python-version 3.11"


def fetch(release: str, files: dict[str, tuple[str, str]]) -> dict[str, bytes]:
    """`files` gives, under any name, each file's path in the wheel and its SHA-256."""
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(
            [sys.executable, "-m", "pip", "download", "-d", scratch, release, *ONE_WHEEL.split()], check=True
        )
        with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as archive:
            contents = {name: archive.read(member) for name, (member, _) in files.items()}
    for name, (member, checksum) in files.items():
        if hashlib.sha256(contents[name]).hexdigest() != checksum:
            raise RuntimeError(f"{member} is not the file that was published in {release}")
    return contents
