"""A private 32-bit Python that runs from any folder: Debian 13's, cut down to what the application loads."""

from __future__ import annotations

import re
import shutil
from pathlib import Path

from pepper_tools.deploy.host import cached, debian_i386, run, wheels

PYTHON = "python3.13"
DEBIAN = [
    "python3",
    "python3-numpy",
    "python3-opencv",
    "python3-yaml",
    "python3-tqdm",
    "python3-transitions",
    "python3-flask",
    "python3-waitress",
    "python3-prometheus-client",
    "python3-bs4",
    "python3-pil",
    "python3-ruamel.yaml",
    "base-files",
    "tzdata",
    "tzdata-legacy",  # older names, such as Asia/Calcutta, which browsers still offer
]
WHEELS = ("ncnn==1.0.20261020", "python-calamine==0.12.0", "babel==2.19.0")
FOR_THE_ROBOT = ("--platform=manylinux_2_28_i686", "--platform=manylinux_2_5_i686", "--python-version=3.13")
MODULES = (
    "numpy",
    "cv2*.so",
    "yaml",
    "tqdm",
    "transitions",
    "six.py",
    "flask",
    "werkzeug",
    "jinja2",
    "markupsafe",
    "itsdangerous",
    "click",
    "blinker",
    "waitress",
    "prometheus_client",
    "decorator.py",
    *("bs4", "soupsieve", "typing_extensions.py", "PIL", "ruamel"),
    "*.dist-info",
)
UNUSED = shutil.ignore_patterns(
    *("__pycache__", "test", "tests", "*.pyi", "*.a", "*.h", "include", "config-3*", "sitecustomize.py"),
    *("f2py", "distutils", "pydoc_data", "_pyrepl", "model_zoo", "*_tests.*.so", "_test*.so", "xx*.so"),
)
LIBRARY_FOLDERS = ("lib/i386-linux-gnu", "lib/i386-linux-gnu/blas", "lib/i386-linux-gnu/lapack", "lib")

# The robot's own loader and C library are too old, so Python starts through ours.
LAUNCHER = """#!/bin/sh
root=$(cd -P "${0%/*}/.." && pwd)
unset LD_PRELOAD LD_LIBRARY_PATH
export PYTHONHOME="$root" PYTHONPATH="$root/packages" PYTHONTZPATH="$root/zoneinfo" PYTHONUTF8=1
exec "$root/lib/ld-linux.so.2" --inhibit-cache --library-path "$root/lib" --argv0 "$root/bin/python" \\
    "$root/lib/python" -BPS "$@"
"""


def runtime() -> Path:
    return cached("runtime", Path(__file__).read_text(), _assemble)


def _assemble(root: Path) -> None:
    usr = debian_i386("trixie", DEBIAN) / "usr"
    shutil.copytree(usr / "lib" / PYTHON, root / "lib" / PYTHON, ignore=UNUSED)
    shutil.copytree(wheels("wheels", *WHEELS, *FOR_THE_ROBOT), root / "packages", ignore=UNUSED)
    for pattern in MODULES:
        for source in (usr / "lib/python3/dist-packages").glob(pattern):
            if source.is_dir():
                shutil.copytree(source, root / "packages" / source.name, ignore=UNUSED)
            else:
                shutil.copy(source, root / "packages")
    shutil.copy(usr / "bin" / PYTHON, root / "lib" / "python")
    shutil.copytree(usr / "share/zoneinfo", root / "zoneinfo", ignore=shutil.ignore_patterns("localtime", "right"))
    _copy_libraries(usr, root)

    shutil.copytree(usr / "share/common-licenses", root / "licences/common-licenses")
    for notice in (usr / "share/doc").glob("*/copyright"):
        if notice.exists():
            shutil.copy(notice, root / "licences" / notice.parent.name)
    write_script(root / "bin" / "python", LAUNCHER)
    compile_python(root, root)


def _copy_libraries(usr: Path, root: Path) -> None:
    """Copies the libraries that the loader says the interpreter and its modules need."""
    loader = usr / LIBRARY_FOLDERS[0] / "ld-linux.so.2"
    search = ":".join(str(usr / folder) for folder in LIBRARY_FOLDERS)
    needed = {loader}
    for binary in [root / "lib" / "python", *root.rglob("*.so")]:
        listing = run(loader, "--inhibit-cache", "--library-path", search, "--list", binary)
        needed |= {Path(path) for path in re.findall(r"=> (/.*) \(0x", listing) if path.startswith(str(usr))}
    for library in needed:
        shutil.copy(library, root / "lib" / library.name)


def write_script(path: Path, text: str) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


def compile_python(root: Path, folder: Path) -> None:
    """Compiles ahead, to save the robot seconds at every start. The result has no dates, so it uploads only once."""
    run(root / "bin" / "python", "-m", "compileall", "-q", "-f", "--invalidation-mode=checked-hash", "-s", root, folder)
