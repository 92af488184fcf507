"""Each parser is given a good file with seeded damage. It must read it, or refuse it in one line."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis.strategies import binary, floats, integers, lists, one_of, sampled_from, tuples

from pepper_app.analysis.scene.boxes import read_boxes
from pepper_app.errors import UserError
from pepper_app.records.report import Report
from pepper_app.runtime.recording import replay
from pepper_app.site.parser import load_site
from pepper_app.site.summary import catalogue_summary
from pepper_app.vision.manifest import SHIPPED, GazeModel
from pepper_tools.collect.lab import load_lab
from pepper_tools.dataset import load_dataset
from pepper_tools.scene.annotations import read_gazefollow

SAMPLES = Path(__file__).with_name("formats")
PARSERS = {
    "site/site.yaml": load_site,
    "site/products.csv": lambda path: load_site(path.with_name("site.yaml")),
    "site/wave.yaml": lambda path: load_site(path.with_name("site.yaml")),
    "site-2/site.yaml": load_site,
    "site-3/site.yaml": load_site,
    "site-3/products.csv": lambda path: catalogue_summary(load_site(path.with_name("site.yaml"))),
    "dataset/labels.csv": lambda path: load_dataset(path.parent),
    "dataset/cameras.yaml": lambda path: load_dataset(path.parent),
    "dataset/heads.csv": lambda path: read_boxes(path, []),
    "dataset/test_annotations_release.txt": lambda path: read_gazefollow(path.parent, "test"),
    "lab.yaml": load_lab,
    "models/manifest.json": lambda path: GazeModel.load(path.parent),
    "recording.jsonl": lambda path: list(replay(path)),
    "journal.sqlite": lambda path: (report := Report(), report.add(path), report.page(), report.tables()),
}
TOKENS = ["nan", "-inf", "1e999", "0", "-1", "null", "[]", "{}", "{a}", "&a", "*a", "!!x", "../", "x" * 300, "²"]
PIECES = one_of(sampled_from([*TOKENS, *"\0\n\t\"',;:-[]{} "]).map(str.encode), binary(max_size=3))
DAMAGE = lists(tuples(floats(0, 1), integers(0, 6), PIECES), min_size=1, max_size=3)


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = shutil.copytree(SAMPLES, tmp_path_factory.mktemp("fuzz") / "formats")
    shutil.copytree(SHIPPED, folder / "models", dirs_exist_ok=True, ignore=shutil.ignore_patterns("faces"))
    return folder


@contextmanager
def damaged(path, damage):
    whole = path.read_bytes()
    content = bytearray(whole)
    for place, length, piece in damage:
        start = int(place * len(content))
        content[start : start + (len(piece) if path.suffix == ".sqlite" else length)] = piece
    path.write_bytes(content)
    try:
        yield
    finally:
        path.write_bytes(whole)


@pytest.mark.parametrize("name", PARSERS)
@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(DAMAGE)
def test_damage_is_read_or_refused_in_one_line(samples, name, damage):
    with damaged(samples / name, damage):
        try:
            PARSERS[name](samples / name)
        except (UserError, OSError) as error:  # the command line prints either as one line
            assert len(str(error).splitlines()) == 1
