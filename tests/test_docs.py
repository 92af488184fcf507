"""The examples work, the docs quote them as they are, and their links, commands and events are today's."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from conftest import eventually
from staging import Stage

from pepper_app.cli.main import build_parser
from pepper_app.interaction import events
from pepper_app.runtime.self_test import PORTRAIT
from pepper_app.site.parser import load_site
from pepper_app.web.pages import read_secret, serve_shop
from pepper_tools.collect.lab import load_lab
from pepper_tools.sim.day import Day

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"
EXAMPLE_FILES = sorted(path for path in EXAMPLES.rglob("*.*") if "__pycache__" not in path.parts)
PAGES = {
    path: path.read_text("utf-8") for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "models/README.md"]
}


def test_every_quoted_program_is_an_example():
    programs = {code for text in PAGES.values() for code in re.findall(r"(?ms)^```python\n(.*?)^```", text)}
    assert programs <= {path.read_text("utf-8") for path in EXAMPLE_FILES}


@pytest.mark.parametrize("example", EXAMPLE_FILES, ids=lambda example: str(example.relative_to(EXAMPLES)))
def test_every_example_is_quoted_whole_or_linked(example):
    quoted, linked = f"\n{example.read_text('utf-8')}```", f"{example.relative_to(ROOT)})"
    assert any(quoted in text or linked in text for text in PAGES.values())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (page.parent / name).resolve() if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_every_example_is_tested():
    tests = "".join(path.read_text("utf-8") for path in ROOT.glob("tests/**/test_*.py"))
    assert not [path.name for path in EXAMPLES.glob("[!_]*") if path.name not in tests]


def test_every_command_is_one_that_the_program_takes():
    commands = [line for text in PAGES.values() for line in re.findall(r"(?m)^    pepper-app ([^>|&[\n]*)", text)]
    assert commands
    parser = build_parser()
    for command in commands:
        parser.parse_args(shlex.split(command, comments=True))


def test_every_event_is_described():
    kinds = [one for one in vars(events).values() if isinstance(one, type) and hasattr(one, "NAME")]
    rows = "".join(re.findall(r"(?m)^\| `.*?\|", PAGES[ROOT / "docs/api.md"].partition("## Events")[2]))
    assert {kind.NAME for kind in kinds} == set(re.findall(r"`(\w+)`", rows)) - {"event"}


@pytest.mark.slow
def test_one_command_makes_the_screenshots_again(tmp_path):
    subprocess.run([sys.executable, "-m", "pepper_tools.demo.screenshots", tmp_path / "new"], check=True)
    made, shown = ({path.name for path in folder.iterdir()} for folder in (tmp_path / "new", ROOT / "docs/screenshots"))
    assert made == shown


def test_analyze_files():
    (line,) = subprocess.check_output([sys.executable, EXAMPLES / "analyze_files.py", PORTRAIT], text=True).splitlines()
    assert re.fullmatch(rf"{re.escape(str(PORTRAIT))} 0 \[.*\] eye contact: \d+%", line)


def test_track_camera(tmp_path):
    stream = Stage((1.2, 0)).film(tmp_path / "stream.mp4", 3)
    printed = subprocess.check_output([sys.executable, EXAMPLES / "track_camera.py", stream], text=True)
    assert re.fullmatch(r"([\d.]+ s, face 0: yaw \S+ pitch \S+ robot\n){3}", printed)


def test_print_looks(day):
    assert day.follows_gaze_within(8)
    with closing(serve_shop(day.shop, day.folder, "127.0.0.1", 0)) as server:
        command = [sys.executable, EXAMPLES / "print_looks.py", f"{server.url}#{read_secret(day.folder)}"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | {"no_proxy": "*"}) as script:
            line = script.stdout.readline()
            script.kill()
    assert line == "bottle\n"


def test_the_rehearsal(cli):
    printed = cli("rehearse", EXAMPLES / "rehearsal.yaml", "--site", "store", "--json").stdout
    happened = [json.loads(line) for line in printed.splitlines()]
    said = [one["text"] for one in happened if one["event"] == "said" and one["finished"]]
    assert {
        "Coffee, €6.90.",
        "Coffee costs €6.90.",
        "Raw honey from summer meadows.",
        "Coffee costs less.",
        "Goodbye!",
    } <= set(said)
    assert [one["text"] for one in happened if one["event"] == "heard"] == ["how much"]
    assert [one["t"] for one in happened] == sorted(one["t"] for one in happened)


def test_the_coffee_shop_makes_its_offer(tmp_path, finder):
    with Day(shutil.copytree(EXAMPLES / "coffee-shop", tmp_path / "shop"), finder, np.random.default_rng(1), 5) as day:
        day.world.scene.visitors = Stage(day.site.visitor).look_at(day.site.find("coffee").position, t=3).people
        for _ in range(30):
            day.step()
        eventually(lambda: "Coffee is on offer, at €6.50." in day.world.spoken)


def test_the_smallest_site_and_the_lab_file():
    assert load_site(EXAMPLES / "smallest-site.yaml").find("mug").position == (0.6, 0.3, 0.8)
    assert load_lab(EXAMPLES / "lab.yaml").second_camera.size == (3840, 2160)
