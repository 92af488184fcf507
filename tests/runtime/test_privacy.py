"""Under default settings nothing connects outside and no picture is written.

The commands are traced from outside, because a library's telemetry may be native code.
"""

import re
import shutil
import subprocess

import pytest
from conftest import COMMAND
from staging import Stage

pytestmark = pytest.mark.skipif(not shutil.which("strace"), reason="strace is not installed")


@pytest.fixture
def traced(tmp_path):
    """Runs a command in an empty home. Gives its output, the addresses that it reached for, and what it wrote."""
    home, trace = tmp_path / "home", tmp_path / "trace"
    home.mkdir()

    def run(*arguments):
        calls = "trace=connect,sendto,sendmsg,sendmmsg,openat,creat"
        strace = [shutil.which("strace"), "-f", "--seccomp-bpf", "-o", trace, "-e", calls]
        printed = subprocess.check_output(
            [*strace, *COMMAND, *map(str, arguments)], cwd=home, env={"HOME": home}, text=True
        )
        log = trace.read_text()
        assert "pepper_app" in log
        written = set(re.findall(r'openat\(\w+, "([^"]+)", O_(?:WRONLY|RDWR)', log))
        harmless = {
            path for path in written if "__pycache__" in path or path.startswith(("/dev/null", "/dev/shm/sem."))
        }
        return printed, set(re.findall(r'(?:inet_addr\(|AF_INET6, )"([^"]+)"', log)), written - harmless

    return run


def test_the_demo(traced):
    printed, addresses, written = traced("demo", "--headless", "--seconds", 6)
    assert "mutual_gaze" in printed
    assert (addresses, written) == (set(), set())


def test_analyze(traced, tmp_path):
    printed, addresses, written = traced("analyze", Stage((1.1, 0)).film(tmp_path / "visitor.mp4", 3))
    assert "m away" in printed
    assert (addresses, written) == (set(), set())


def test_a_shop_with_a_visitor(traced, start, tmp_path):
    pytest.importorskip("qi")
    url = start("sim", "--listen", "tcp://127.0.0.1:0").stderr.readline().split()[-1]
    printed, addresses, written = traced("run", "--robot", url, "--site", "table", "--seconds", 14)
    assert "mutual_gaze" in printed
    assert addresses == {"127.0.0.1"}
    kept = [path for path in (tmp_path / "home").rglob("*") if path.is_file()]
    assert {path.rpartition("/")[2].rstrip("-0123456789") for path in written} <= {
        "journal.sqlite",
        "journal.sqlite-journal",
        "journal.sqlite.tally",
        "secret",
        "machine_id",
    }
    assert sum(path.stat().st_size for path in kept) < 50_000, "too little for a picture to hide in"
