import ast
import graphlib
import hashlib
import json
import re
import runpy
import subprocess
import sys
import zipfile
from collections import defaultdict
from pathlib import Path

import pytest
from conftest import COMMAND

ROOT = Path(__file__).parents[1]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (prefix + alias.name for alias in node.names)


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("pepper_app", ("pepper_tools", "torch", "mediapipe", "numba", "pandas", "scipy")),
        ("pepper_app/attention", ("time", "threading", "pepper_app.robot")),
        ("pepper_app/interaction", ("time", "threading", "queue", "os", "pathlib", "pepper_app.robot")),
        ("pepper_app/vision", ("pepper_app.attention", "pepper_app.robot")),
        ("pepper_app/web", ("pepper_app.analysis",)),
        ("pepper_app/robot", ("pepper_app.attention", "pepper_app.interaction")),
    ],
)
def test_no_stage_reaches_back(folder, forbidden):
    used = {name for path in (ROOT / folder).rglob("*.py") for name in imports(path)}
    assert used
    assert not [name for name in used if name.startswith(forbidden)]


# Each uses only those before it. The modules at the package's top come before them all.
FOLDERS = [
    "catalogue",
    "site",
    "vision",
    "attention",
    "interaction",
    "robot",
    "health",
    "records",
    "analysis",
    "web",
    "runtime",
    "cli",
]


def test_each_folder_uses_only_those_before_it():
    assert {path.parent.name for path in ROOT.glob("pepper_app/*/__init__.py")} == set(FOLDERS)
    for index, folder in enumerate(FOLDERS):
        used = {part(name) for path in (ROOT / "pepper_app" / folder).rglob("*.py") for name in imports(path)}
        assert not used & {f"pepper_app.{later}" for later in FOLDERS[index + 1 :]}, folder


def part(module):
    """A subpackage, or a module at a package's top."""
    return ".".join(module.split(".")[:2])


def test_no_cycle_between_packages():
    needs = defaultdict(set)
    for top in (ROOT / "pepper_app", ROOT / "tools" / "pepper_tools"):
        for path in top.rglob("*.py"):
            own = part(".".join(path.relative_to(top.parent).with_suffix("").parts))
            needs[own] |= {part(name) for name in imports(path) if name.startswith("pepper_")} - {own}
    assert "pepper_app.vision" in needs["pepper_tools.train"]
    graphlib.TopologicalSorter(needs).prepare()


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    assert all(
        name in finished.stdout for name in ("demo", "run", "sim", "analyze", "check", "bench", "trials", "train")
    )
    assert "argparse" in finished.stderr
    assert "numpy" not in finished.stderr


def test_without_the_study_extra_every_command_loads_and_evaluate_says_how_to_get_it():
    script = """
import pkgutil, sys
sys.modules.update(dict.fromkeys(["matplotlib", "pandas", "scipy", "statsmodels", "torch"]))
from pepper_app.cli.main import build_parser, main
for command in build_parser()._actions[-1].choices.values():
    for one in command._actions[-1].choices.values() if command._subparsers else [command]:
        pkgutil.resolve_name(one.get_default("handler"))
sys.exit(main(["evaluate", "rendered"]))
"""
    finished = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert finished.returncode == 2, finished.stderr
    assert finished.stderr.endswith("pip install '.[study]'\n")


def test_the_build_takes_a_pinned_file_and_refuses_any_other(tmp_path, monkeypatch):
    fetch = runpy.run_path(ROOT / "tools" / "wheel_files.py")["fetch"]
    with zipfile.ZipFile(tmp_path / "library-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("library.js", "one")
        wheel.writestr("library-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: library\nVersion: 1")
        wheel.writestr("library-1.dist-info/WHEEL", "Wheel-Version: 1.0")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    assert fetch("library==1", {"ours": ("library.js", hashlib.sha256(b"one").hexdigest())}) == {"ours": b"one"}
    with pytest.raises(RuntimeError, match="is not the file that was published"):
        fetch("library==1", {"ours": ("library.js", hashlib.sha256(b"two").hexdigest())})


@pytest.mark.slow
def test_installed_from_git_it_is_light_and_runs_the_demo(tmp_path):
    python = tmp_path / "venv" / "bin" / "python"
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    subprocess.run([python, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, f"git+{ROOT.as_uri()}"], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    tops = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist() if "dist-info" not in name}
    assert tops == {"pepper_app", "pepper_tools"}
    assert "pepper_tools/demo/static/three/three.js" in zipfile.ZipFile(wheel).namelist()
    subprocess.run([python, "-m", "pip", "install", wheel], check=True)
    installed = subprocess.check_output([python, "-m", "pip", "freeze"], text=True)
    assert not re.search(r"torch|jax|mediapipe|matplotlib|pandas|scipy|statsmodels", installed)
    assert int(subprocess.check_output(["du", "-s", "--block-size=1MB", tmp_path / "venv"]).split()[0]) <= 850

    command = python.with_name("pepper-app")
    printed = subprocess.check_output([command, "demo", "--headless", "--seconds", "12", "--json"], cwd=tmp_path)
    assert "target_reached" in [json.loads(line).get("state") for line in printed.splitlines()]
    for extra, arguments in {"train": ["train"], "study": ["evaluate", "rendered"]}.items():
        assert (
            f"pip install '.[{extra}]'" in subprocess.run([command, *arguments], capture_output=True, text=True).stderr
        )


@pytest.mark.slow
def test_bench_reports_speed_and_memory(cli):
    report = json.loads(cli("bench", "--json").stdout)
    assert [round(clip["faces"]) for clip in report["clips"].values()] == [0, 1, 3]
    assert all(clip["analyze_ms"] > 0 and clip["live_loop_ms"] > 0 for clip in report["clips"].values())
    assert report["memory_mb"] > 0


@pytest.mark.slow
def test_a_short_store_day_meets_every_fault_and_passes(cli):
    report = json.loads(cli("soak", "--hours", 0.45, "--json").stdout)
    assert (report["kinds_of_fault"], report["failures"]) == ("33 of 33", [])
    assert report["visits"]["passed"] > report["visits"]["looked"] > 0
