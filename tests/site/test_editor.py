"""Changes to a site's files, by staff and by hand: each takes effect, and none is lost."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis.strategies import text

from pepper_app.errors import UserError
from pepper_app.runtime.self_test import PORTRAIT
from pepper_app.site import history
from pepper_app.site.editor import Editor
from pepper_app.site.parser import load_site
from pepper_app.site.site_file import SiteFile
from pepper_app.text import tidy

SITE = """# By the window
Catalogue: list.csv
objects:
  - {name: 007, position: [0.80, 0.60, 0.80]}  # do not move
  - {Name: null, position: [0.80, -0.60, 0.80]}
"""
LIST = "name,price,x,y,z\nTea,4,0.6,0.3,0.8\nJam,5,0.6,-0.3,0.8\nCandle,6\n007,7\nnull,8\n"
SPOT = np.array([0.9, 0, 0.75])


def open_editor(folder):
    (folder / "site.yaml").write_text(SITE)
    (folder / "list.csv").write_text(LIST)
    editor = Editor(SiteFile(load_site(folder / "site.yaml"), folder / "site.yaml", lambda site: None))
    assert editor.reload() is None
    return editor


@pytest.fixture
def editor(tmp_path):
    return open_editor(tmp_path)


def places(editor):
    editor.reload()
    return {thing.name: thing.position[:2] for thing in editor.file.site.objects}


def undo(editor):
    editor.file.restore(editor.versions[-1].before)


def test_a_save_changes_only_its_own_lines(editor, tmp_path):
    editor.place("candle", SPOT)
    assert (tmp_path / "site.yaml").read_text() == SITE + "  - {name: Candle, position: [0.9, 0.0, 0.8]}\n"


def test_a_product_keeps_its_spelling(editor):
    for name in ("vase", "VASE", "tea"):
        editor.place(name, SPOT)
    assert list(places(editor)) == ["007", "null", "vase", "Tea", "Jam"]


def test_a_hand_edit_of_the_catalogue_takes_effect_after_any_saves(editor, tmp_path):
    editor.place("Tea", SPOT)
    editor.place("Jam", SPOT + 0.1)
    (tmp_path / "list.csv").write_text(LIST.replace("Tea,4", "Tea,9"))
    assert (places(editor)["Tea"], editor.file.site.products["Tea"].price) == ((0.9, 0), "9")
    (tmp_path / "list.csv").write_text("name,price,x,y,z\nTea,4,0.7,0.4,0.8")
    assert places(editor) == {"007": (0.8, 0.6), "null": (0.8, -0.6), "Tea": (0.7, 0.4)}


def test_a_behaviour_or_picture_that_changes_or_appears_takes_effect(editor, tmp_path):
    (tmp_path / "site.yaml").write_text(SITE + "behaviours: [own.yaml]\npictures: {tea: tea.jpg}")
    assert "site.yaml, line 6: there is no file 'own.yaml'" in editor.reload()
    for words in ("Hello", "Howdy"):
        (tmp_path / "own.yaml").write_text(f"when: {{idle: 5}}\nsteps: [say: {words}]")
        assert (editor.reload(), next(editor.file.site.behaviours[0].actions).about) == (None, words)
    (tmp_path / "tea.jpg").write_bytes(PORTRAIT.read_bytes())
    editor.reload()
    assert editor.file.site.products["Tea"].image == tmp_path / "tea.jpg"


def test_a_new_catalogue_moves_and_removes_and_keeps_what_staff_did_to_the_rest(editor):
    editor.place("Candle", SPOT)
    editor.place("Tea", SPOT + 0.1)
    editor.remove("Jam")
    editor.replace_catalogue("new prices.csv", LIST.replace(",4,", ",9,").encode())
    assert (places(editor)["Tea"], "Jam" in places(editor)) == ((1, 0.1), False)
    before, new = places(editor), b"name,x,y,z\nJam,0.7,-0.2,0.8\nCandle,0.7,0.2,0.8\nTea\n007"
    assert len(editor.replace_catalogue("spring.csv", new, preview=True).objects) == 4
    assert places(editor) == before
    editor.replace_catalogue("spring.csv", new)
    assert places(editor) == {"007": (0.8, 0.6), "Tea": (1, 0.1), "Jam": (0.7, -0.2), "Candle": (0.7, 0.2)}
    undo(editor)
    assert (places(editor), editor.file.site.products["Tea"].price) == (before, "9")


def test_a_position_that_hides_the_catalogues_gets_a_warning(editor, tmp_path):
    (tmp_path / "list.csv").write_text(LIST.replace("007,7", "007,7,1,0.6,0.8"))
    editor.reload()
    assert "overrides the catalogue's position for 007" in editor.file.site.warnings()[0]


def test_undo_walks_back_and_outlasts_a_restart(editor, tmp_path):
    first = places(editor)
    editor.remove("Tea")
    editor.remove("007")
    editor = Editor(SiteFile(editor.file.site, tmp_path / "site.yaml", lambda site: None))
    undo(editor)
    undo(editor)
    assert (places(editor), editor.versions[-1].before, (tmp_path / "site.yaml").read_text()) == (first, None, SITE)
    editor.file.restore(3)
    assert list(places(editor)) == ["null", "Jam"]


def test_a_whole_arrangement_is_one_change(editor):
    before = places(editor)
    editor.arrange({"candle": [0.7, 0, 0.8], "TEA": np.array([0.7, 0.4, 0.8])}, (1.2, 0.1), 0.75, remove=["jam", "007"])
    assert places(editor) == {"null": (0.8, -0.6), "Candle": (0.7, 0), "Tea": (0.7, 0.4)}
    assert (editor.file.site.visitor, editor.file.site.table_height) == ((1.2, 0.1), 0.75)
    undo(editor)
    assert (places(editor), editor.file.site.table_height) == (before, None)


def test_staff_name_groups(editor):
    editor.set_groups({"Breakfast: sweet": ["tea", "Jam", "Candle"], "empty": []})
    assert [one.group for one in editor.file.site.products.values()] == ["", "", *["Breakfast: sweet"] * 2]
    with pytest.raises(UserError, match="'Tea' is in both 'a' and 'b'"):
        editor.set_groups({"a": ["tea"], "b": ["Tea"]})
    editor.set_groups({"a": ["Tee"]})
    assert "has 'Tee', but no product" in editor.file.site.warnings()[0]


def test_a_long_run_of_like_changes_leaves_the_history_before_it(editor, monkeypatch):
    monkeypatch.setattr(history, "MOST_VERSIONS", 12)
    for price in "56":
        editor.replace_catalogue(f"{price}.csv", LIST.replace(",4,", f",{price},").encode())
    for number in range(25):
        editor.set_picture(f"{number}.jpg", PORTRAIT.read_bytes(), "Tea")
    assert [version.what for version in editor.versions[:3]] == ["As it first was", "Loaded 5.csv", "Loaded 6.csv"]
    editor.file.restore(2)
    assert (len(editor.versions), editor.file.site.products["Tea"].price) == (12, "5")


def test_a_change_of_language_keeps_the_lists_encoding(editor, tmp_path):
    editor.change_settings({"language": "Polish"})
    (tmp_path / "list.csv").write_bytes(f"{LIST}Żurek,3".encode("cp1250"))
    editor.change_settings({"language": "Greek"})
    assert editor.file.site.catalogue.find("żurek")


def test_a_hand_edit_with_a_typo_is_never_overwritten(editor, tmp_path):
    for typo in ("langage: French", "language: [French"):
        (tmp_path / "site.yaml").write_text(SITE + typo)
        with pytest.raises(UserError, match=r"nothing was saved.* site.yaml, line 6"):
            editor.remove("Tea")
        assert (tmp_path / "site.yaml").read_text() == SITE + typo
    undo(editor)
    assert (editor.reload(), (tmp_path / "site.yaml").read_text()) == (None, SITE)
    assert SITE + "langage: French" in [version.text for version in editor.versions]


def test_uploads_stay_in_their_folder_and_go_with_the_last_version_that_names_them(editor, tmp_path, monkeypatch):
    monkeypatch.setattr(history, "MOST_VERSIONS", 2)
    for price in range(4):
        editor.replace_catalogue("../../site.yaml", f"name,price\nTea,{price}".encode())
    with pytest.raises(UserError, match=r"^Spring list.csv, line 2: x has 60"):
        editor.replace_catalogue("Spring list.csv", b"name,x,y,z\nTea,60,0,1")
    kept = sorted(path.read_text() for path in (tmp_path / "site-uploads").glob("*/*"))
    assert kept == ["name,price\nTea,2", "name,price\nTea,3"]


@settings(max_examples=25)
@given(text(min_size=1, max_size=12).map(tidy).filter(bool))
def test_any_name_is_saved_as_it_is(tmp_path_factory, name):
    editor = open_editor(folder := tmp_path_factory.mktemp("site"))
    editor.place(name, SPOT)
    editor.change_settings({"name": name})
    editor.set_picture("a.jpg", PORTRAIT.read_bytes(), name)
    site = load_site(folder / "site.yaml")
    assert (site.store.name, bool(site.products[site.find(name).name].image)) == (name, True)
