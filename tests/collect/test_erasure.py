"""An erasure reports success only when nothing of the participant is left."""

import shutil

import in_process
import numpy as np
import pytest

from pepper_app.geometry import Intrinsics
from pepper_tools.collect.store import Participant, Store

cli = in_process.cli


def collect(folder, name):
    store, participant = Store(folder), Participant(name, 1.5, "I agree.")
    store.enrol(participant)
    rows = [{"image": f"{name}/pepper/{look}.jpg", "camera": "pepper", "subject": name} for look in range(2)]
    store.add(participant, [(row, np.zeros((48, 64, 3), np.uint8), Intrinsics.pepper()) for row in rows])


def content(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".lock"}


def retype(folder, old, new):
    labels = folder / "labels.csv"
    labels.write_bytes(labels.read_bytes().replace(old, new))


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "set"


@pytest.fixture(autouse=True)
def without_p02(folder):
    collect(folder, "p01")
    before = content(folder)
    collect(folder, "p02")
    return before


@pytest.mark.parametrize("typed", ["p02", "p02/", "./p02/", "p02//", ".\\p02\\", " P02 ", "../set/p02/", "{}/p02"])
def test_a_code_or_its_folder_in_any_spelling(cli, folder, without_p02, typed, monkeypatch):
    monkeypatch.chdir(folder)
    assert cli("collect", ".", "--erase", typed.format(folder)).stdout.startswith("Erased p02: 2 frames")
    assert (content(folder), (folder / "p02").exists()) == (without_p02, False)


@pytest.mark.parametrize("typed", ["", ".", "..", "p03", "p02/pepper", "pepper", "other/p02", "../other/p02", "p0*"])
def test_anything_else_is_refused_and_erases_nothing(refusal, folder, tmp_path, typed):
    shutil.copytree(folder, tmp_path / "other")
    before = content(tmp_path)
    assert "nothing was erased" in refusal("collect", folder, "--erase", typed)
    assert content(tmp_path) == before


def linked_from_another_disk(folder):
    (folder / "p02").symlink_to((folder / "p02").rename(folder.with_name("disk")))


MISHAPS = {
    "a picture with no label": lambda folder: (folder / "p02/pepper/.9.jpg.partial").touch(),
    "a renamed folder": lambda folder: (folder / "p02").rename(folder / "P02 old"),
    "a copied folder": lambda folder: shutil.copytree(folder / "p02", folder / "p02 copy"),
    "a damaged consent": lambda folder: (folder / "p02/consent.json").write_text("{"),
    "a retyped subject": lambda folder: retype(folder, b',"p02"', b',"Anna"'),
    "an erasure that was cut short": lambda folder: shutil.rmtree(folder / "p02/pepper"),
    "a link": linked_from_another_disk,
}


@pytest.mark.parametrize("mishap", MISHAPS)
def test_nothing_is_left_whatever_befell_the_folder(cli, folder, tmp_path, without_p02, mishap):
    MISHAPS[mishap](folder)
    assert cli("collect", folder, "--erase", "p02").stdout.startswith("Erased p02: 2 frames")
    assert content(tmp_path) == without_p02


def test_a_copy_of_the_labels_is_reported_until_it_is_gone(cli, refusal, folder):
    copy = shutil.copy(folder / "labels.csv", folder / "labels.csv.bak")
    for _ in range(2):
        printed = cli("collect", folder, "--erase", "p02", status=1).stdout
        assert ("not complete" in printed, "Erased" in printed, f"  {copy}\n" in printed) == (True, False, True)
    copy.unlink()
    assert "no participant" in refusal("collect", folder, "--erase", "p02")


def test_pictures_that_may_not_be_deleted_are_reported(cli, folder, tmp_path):
    outside = (folder / "p02/pepper/0.jpg").rename(tmp_path / "0.jpg")
    retype(folder, b"p02/pepper/0.jpg", b"../0.jpg")
    (folder / "p02/consent.json").unlink()
    (unlabelled := folder / "p02/spare.jpg").touch()
    printed = cli("collect", folder, "--erase", "p02", status=1).stdout
    assert all(path.exists() and f"  {path}\n" in printed for path in (outside, unlabelled))
