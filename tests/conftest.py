import os
import shutil
import socket
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

from pepper_app.cli.main import ENVIRONMENT

os.environ.update(ENVIRONMENT)
os.environ.setdefault("XDG_CACHE_HOME", str(Path.home() / ".cache"))  # DINOv2 is fetched once, whatever HOME a test has

import hypothesis
import pytest
from playwright.sync_api import sync_playwright
from shop_day import Day
from shop_pages import OpenShop

from pepper_app.site.parser import load_site
from pepper_app.vision.finder import FaceFinder

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
hypothesis.settings.load_profile("seeded")

COMMAND = [sys.executable, "-m", "pepper_app"]
DEPLOY = Path(__file__).parents[1] / "deploy.sh"
REAL_PEOPLE = Path(os.environ.get("PEPPER_REAL_PEOPLE", Path(__file__).parents[2] / "shared" / "data"))


def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("slow"):
            item.add_marker(pytest.mark.timeout(7200))


@pytest.fixture(scope="session")
def finder():
    return FaceFinder()


@pytest.fixture(scope="session")
def table():
    return load_site("table")


@pytest.fixture(scope="session")
def real_people():
    if not REAL_PEOPLE.is_dir():
        pytest.skip("The photographs of real people may not be redistributed; PEPPER_REAL_PEOPLE names their folder.")
    return REAL_PEOPLE


@pytest.fixture(scope="session")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    subprocess.run([DEPLOY, "--build-only", folder], check=True)
    return folder


@pytest.fixture(autouse=True)
def home_of_its_own(request, tmp_path, monkeypatch):
    """`run` keeps its journal under HOME. The slow tests keep theirs, for its caches."""
    if not request.node.get_closest_marker("slow"):
        monkeypatch.setenv("HOME", str(tmp_path))


@pytest.fixture
def open_day(tmp_path, finder):
    days = []
    yield lambda more="", **options: days.append(Day(tmp_path, finder, more, **options)) or days[-1]
    for day in days:
        day.close()


@pytest.fixture
def day(open_day):
    return open_day()


@pytest.fixture(scope="session")
def launch():
    """Starts Chromium, with any further switches. Tests with the same switches share one."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        offline = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
        yield cache(lambda *switches: playwright.chromium.launch(executable_path=chromium, args=[*offline, *switches]))


@pytest.fixture
def browser(launch):
    yield (shared := launch())
    for context in shared.contexts:
        context.close()


@pytest.fixture
def open_shop(tmp_path, finder, browser):
    shops = []
    yield lambda products=3: shops.append(OpenShop(tmp_path, finder, browser, products)) or shops[-1]
    for shop in shops:
        shop.close()
        assert shop.errors == []


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


@pytest.fixture
def cli(tmp_path):
    def run(*arguments, status=0, timeout=600):
        finished = subprocess.run(
            [*COMMAND, *map(str, arguments)], capture_output=True, text=True, cwd=tmp_path, timeout=timeout, input=""
        )
        assert finished.returncode == status, finished.stderr
        return finished

    return run


@pytest.fixture
def refusal(cli):
    """The one line with which a command refuses."""

    def run(*arguments):
        (line,) = cli(*arguments, status=2).stderr.splitlines()
        return line

    return run


@pytest.fixture
def start(tmp_path):
    """Starts a command in the background, and ends it with the test."""
    processes = []

    def run(*arguments, **environment):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [*COMMAND, *map(str, arguments)]
        processes.append(subprocess.Popen(command, text=True, cwd=tmp_path, env=os.environ | environment, **pipes))
        return processes[-1]

    yield run
    for process in processes:
        process.kill()
        process.communicate()
