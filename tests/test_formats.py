"""What users have stored must open whole in every later release. Add to tests/formats, and never edit it."""

import shutil
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest
from staging import Stage

from pepper_app.geometry import angle_between
from pepper_app.interaction.events import Announcement
from pepper_app.records import visit
from pepper_app.records.journal import Journal
from pepper_app.records.journal_file import read_journal, salvage_into
from pepper_app.records.report import Report
from pepper_app.records.visit import Visit
from pepper_app.runtime.recording import replay
from pepper_app.site.actions import Look, Say
from pepper_app.site.behaviour import If
from pepper_app.site.history import History
from pepper_app.site.parser import load_site
from pepper_app.vision.finder import FaceFinder
from pepper_app.vision.manifest import SIGMAS, GazeModel
from pepper_tools.collect.lab import load_lab
from pepper_tools.collect.store import Store
from pepper_tools.collect.uses import uses
from pepper_tools.dataset import load_dataset

SAMPLES = Path(__file__).with_name("formats")


def test_a_site():
    site = load_site(SAMPLES / "site" / "site.yaml")
    assert [(thing.name, thing.position) for thing in site.objects] == [
        ("mug", (0.6, 0.3, 0.8)),
        ("Thé vert", (0.6, -0.3, 0.8)),
    ]
    assert (site.products["mug"].description, len(site.catalogue.listings)) == ("Blue, large", 3)
    assert (site.table_height, site.timing.glance, site.camera.fx) == (0.75, 1.5, 596)
    assert site.hours.week == (((540, 1110),),) * 7
    assert (site.language, site.tablet["title"], site.follow_unlisted) == ("French", "Bonjour", True)
    assert [type(step) for step in site.behaviours[1].variants[""]] == [Look, Say, If]


def test_a_site_of_format_2_and_its_history():
    site = load_site(SAMPLES / "site-2" / "site.yaml")
    assert [(thing.name, thing.position) for thing in site.objects] == [("Thé vert", (0.6, -0.2, 0.8))]
    tea, store = site.products["Thé vert"], site.store
    assert (tea.price, tea.text_of("allergens"), tea.image.name) == ("3,20 €", "Aucun", "dot.png")
    assert (store.name, store.logo.name, store.colour, store.contact) == ("Lyon", "dot.png", "#8a2b3d", "Accueil")
    assert (site.card, site.retention_days, site.off_display) == (("allergens",), 90, ("mug",))
    assert (site.hours.week[0], site.hours.week[6]) == (((540, 750), (840, 1140)), ())
    (version,) = History(SAMPLES / "site-2" / "site.yaml").versions
    assert (version.number, version.what, version.text) == (1, "As it first was", "catalogue: products.csv\n")


def test_a_journal_is_read_and_added_to(tmp_path):
    journal = Journal(Path(shutil.copy(SAMPLES / "journal.sqlite", tmp_path)))
    journal.add_places(load_site("table"))
    journal.flush()
    (report := Report()).add(journal.path)
    figures = report.as_json()
    assert figures["visits"] == {"passed": 1, "eye_contact": 1, "looked": 1, "tapped": 1}
    assert {p["name"]: (p["looks"], p["taps"]) for p in figures["products"] if p["looks"] or p["taps"]} == {
        "bottle": (1, 0),
        "mug": (0, 1),
    }
    assert (figures["unlisted"][0]["position"], figures["faults"]) == ([1, -0.7, 0.75], {"The neck is hot.": 1})


def test_a_journal_of_format_1_is_read_unchanged_and_then_upgraded(tmp_path):
    def looks(journal):
        with read_journal(journal.path) as contents:
            return contents.database.execute("SELECT object, dwell > 0, asked, corrected FROM looks").fetchall()

    journal = Journal(Path(shutil.copy(SAMPLES / "journal.sqlite", tmp_path)))
    assert looks(journal) == [("bottle", 1, None, None)]
    assert journal.path.read_bytes() == (SAMPLES / "journal.sqlite").read_bytes()
    journal.add_visit(Visit(now := datetime.now(), 5, True, [visit.Look(now, "mug", 0.4, asked=True)]))
    journal.flush()
    assert looks(journal) == [("bottle", 1, None, None), ("mug", 1, 1, 0)]


def test_a_journal_of_format_1_can_be_salvaged():
    with closing(sqlite3.connect(":memory:")) as copy:
        assert salvage_into(copy, SAMPLES / "journal.sqlite") == 0
        assert copy.execute("SELECT object FROM looks").fetchall() == [("bottle",)]


def test_a_journal_of_format_2():
    (report := Report()).add(SAMPLES / "journal-2.sqlite")
    figures = report.as_json()
    assert (figures["looks"], figures["products"][0]["name"]) == ({"asked": 1, "corrected": 1}, "vase")


@pytest.mark.parametrize("sample", ["journal.sqlite", "journal-2.sqlite", "journal-3.sqlite"])
def test_a_journal_gives_the_same_report_once_it_is_upgraded_or_salvaged(tmp_path, sample):
    def figures():
        (report := Report()).add(path)
        return {key: value for key, value in report.as_json().items() if key not in ("faults", "stores")}

    path = Path(shutil.copy(SAMPLES / sample, tmp_path))
    before = figures()
    Journal(path, lambda: datetime(2040, 1, 1)).flush(1)
    assert figures() == before
    path.write_bytes(bytes(4096) + path.read_bytes()[4096:])
    assert figures() == before


def test_a_journal_of_format_3():
    (report := Report()).add(SAMPLES / "journal-3.sqlite", name="Lyon")
    assert '"Lyon","2027-03-01","0042","mug","pitch","brief",1,1,1' in report.tables()["pitches.csv"]
    assert report.as_json()["products"][0]["confirmed"] == 1
    assert Journal(SAMPLES / "journal-3.sqlite").retention().days == 1000


def test_a_recording_of_the_cores_inputs():
    events = [event.as_json() for event in replay(SAMPLES / "recording-3.jsonl") if isinstance(event, Announcement)]
    assert [event["state"] for event in events if event["event"] == "state"] == ["idle", "mutual_gaze"]
    assert [event["text"] for event in events if event["event"] == "said"] == ["Hello!"]


def test_a_recording_with_a_correction():
    glances = [event.object for event in replay(SAMPLES / "recording-2.jsonl") if event.state == "following_gaze"]
    assert glances == ["apple", "vase"]


def test_a_recording():
    last = list(replay(SAMPLES / "recording.jsonl"))[-1]
    assert (last.state, last.object) == ("target_reached", "bottle")


def test_a_dataset_and_its_lab():
    (sample,) = load_dataset(SAMPLES / "dataset")
    assert (sample.subject, sample.object, sample.distance, sample.picture().camera.fx) == ("p01", "mug", 1.5, 598)
    assert [sample.face[2], sample.target[1], sample.plane[1]] == [1.3, 0.45, -0.97]
    store = Store(SAMPLES / "dataset")
    assert (store.participant("p01").eye_height, set(store.done("p01"))) == (1.55, {"table/object-0-1"})
    assert load_lab(SAMPLES / "lab.yaml").second_camera.size == (3840, 2160)


def test_a_participant_who_came_back_and_was_evaluated():
    assert Store(SAMPLES / "participants").participant("p01").agreed_to == "I still agree."
    assert uses(SAMPLES / "participants", "p01") == [Path("/lab/results/evaluation.json"), Path("/lab/modèles")]


def test_a_folder_of_models():
    (face,) = FaceFinder(SAMPLES / "models").find(Stage((1.1, 0)).picture())
    assert angle_between(face.gaze, -face.eyes_m) == pytest.approx(0.5, abs=0.01)
    assert np.sign(face.gaze[1]) == 1


def test_a_folder_of_models_keeps_its_first_calibration():
    model = GazeModel.load(SAMPLES / "models")
    assert model.calibration.scale == {"eye_contact_logit": 0.72}
    assert np.exp([model.calibration.bias[name] for name in SIGMAS]) == pytest.approx([0.7, 0.7])
    assert [fit.span for fit in model.irises] == [None]


def test_a_folder_of_models_in_format_2_is_calibrated_once():
    (face,) = FaceFinder(SAMPLES / "models-2").find(Stage((1.1, 0)).picture())
    assert angle_between(face.gaze, -face.eyes_m) == pytest.approx(0.4, abs=0.01)
    assert face.gaze_sigma[0] == pytest.approx(np.exp(-2) * np.cos(0.4), rel=0.01)
