"""The journal outlasts damage, a rollback and a full disk, and counts what it loses."""

import random
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest

from pepper_app.records import journal as journal_module
from pepper_app.records.journal import Journal
from pepper_app.records.journal_file import read_journal
from pepper_app.records.salvage import PAGE
from pepper_app.records.visit import Look, Visit
from pepper_app.site.model import Site
from pepper_tools.soak.disk import full_disk

NOW = datetime(2027, 3, 1, 12)
VISITS = 600


def write(path, visits, at=NOW, product="mug"):
    journal = Journal(path, lambda: NOW)
    for _ in range(visits):
        journal.add_visit(Visit(at, 5, True, [Look(at, product, 1.0)]))
    return journal


def found_and_lost(path):
    with read_journal(path) as journal:
        query = "SELECT (SELECT count(*) FROM visits) + (SELECT count(*) FROM looks)"
        return journal.database.execute(query).fetchone()[0], journal.lost


@pytest.fixture
def path(tmp_path):
    (tmp_path / "data").mkdir()
    write(path := tmp_path / "data" / "journal.sqlite", VISITS).flush()
    return path


@pytest.mark.parametrize("garbage", [bytes, random.Random(0).randbytes], ids=["zeros", "noise"])
def test_whichever_page_is_damaged_the_rest_is_kept_and_the_loss_is_counted_exactly(path, tmp_path, garbage):
    losses = []
    for page in range(path.stat().st_size // PAGE):
        copy = shutil.copytree(path.parent, tmp_path / str(page)) / path.name
        with copy.open("r+b") as file:
            file.seek(page * PAGE)
            file.write(garbage(PAGE))
        damaged = copy.read_bytes()
        found, lost = found_and_lost(copy)
        assert found + lost == 2 * VISITS
        assert copy.read_bytes() == damaged, "reading changes nothing"
        journal = write(copy, 1)
        journal.add_places(Site())
        journal.flush()
        assert found_and_lost(copy) == (found + 2, lost)
        assert copy.with_name("journal.sqlite.set-aside-1").read_bytes() == damaged
        losses.append(lost)
    assert losses[0] == 0, "the first page holds no record"
    assert 0 < sorted(losses)[-3] < PAGE / 30, "only the root page of each table costs more than a page of records"


def test_a_copy_that_was_cut_short_is_read_without_its_tally(path, tmp_path):
    (tmp_path / "copy").write_bytes(path.read_bytes()[: -PAGE - 100])
    found, lost = found_and_lost(tmp_path / "copy")
    assert VISITS * 2 - 2 * PAGE / 30 < found < VISITS * 2
    assert lost > 0


def test_a_newer_journal_is_set_aside_whole_and_its_visits_still_count(path):
    with closing(sqlite3.connect(path)) as database:
        database.executescript("ALTER TABLE visits ADD mood TEXT; PRAGMA user_version = 99")
    newer = path.read_bytes()
    write(path, 1).flush()
    assert found_and_lost(path) == (2 * VISITS + 2, 0)
    assert path.with_name("journal.sqlite.set-aside-1").read_bytes() == newer
    assert {file.stat().st_mode & 0o777 for file in path.parent.iterdir()} == {0o600}


def test_what_a_full_disk_kept_out_until_the_exit_is_counted_once(path, monkeypatch):
    monkeypatch.setattr(journal_module, "MOST_WAITING", 3)
    with full_disk():
        assert write(path, 5).flush()
    assert found_and_lost(path) == (2 * VISITS, 10)
    for _ in range(2):
        write(path, 1).flush()
    assert found_and_lost(path) == (2 * VISITS + 4, 10)


def test_a_journal_that_others_could_read_becomes_private(path):
    path.chmod(0o644)
    write(path, 1).flush()
    assert path.stat().st_mode & 0o777 == 0o600
