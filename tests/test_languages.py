"""The catalogues, and the retelling of English messages."""

import re
import shutil

import pytest
from babel.messages.pofile import read_po

from pepper_app import translation
from pepper_app.errors import UserError
from pepper_app.languages import LANGUAGES
from pepper_app.messages import FIELD, MESSAGE_FIELDS, PHRASE_FIELDS, retold
from pepper_app.site.parser import load_site
from pepper_app.translation import LOCALE, MESSAGES, PAGES, VISITORS, catalogue, staff_reading
from pepper_tools.catalogues import shipped_texts, update

SHIPPED = {"fr": (VISITORS, PAGES, MESSAGES), "ja": (VISITORS, PAGES, MESSAGES), "de": (VISITORS,), "es": (VISITORS,)}


@pytest.fixture(scope="module")
def texts():
    return shipped_texts()


@pytest.mark.parametrize("code", SHIPPED)
def test_every_text_has_a_translation_with_the_same_placeholders(code, texts):
    """If it fails, run `python -m pepper_tools.catalogues`, and translate what that adds."""
    assert "model-written" in (LOCALE / f"{code}.po").read_text("utf-8").splitlines()[0]
    for part in SHIPPED[code]:
        translated = catalogue(code, part)
        assert set(texts[part]) ^ set(translated) == set()
        for english, words in translated.items():
            assert sorted(FIELD.findall(words)) == sorted(FIELD.findall(english)), english
            assert words.count("{") == english.count("{") == words.count("}"), english


def test_texts_are_found_in_every_kind_of_source(texts):
    assert {"Take the tour", "Back", "Look at Pepper", "this shelf"} <= set(texts[VISITORS])
    assert {"Opening hours", "Placed {name}.", "Privacy facts", "This store"} <= set(texts[PAGES])
    assert {"Plug it in.", "{path}, line {line}:", "Placed {product}"} <= set(texts[MESSAGES])
    scripts = "".join(path.read_text("utf-8") for path in LOCALE.parent.rglob("*.js"))
    assert set(re.findall(r'\b_\("([^"]*)"', scripts)) <= set(texts[PAGES])


def test_every_message_is_recognised_whatever_its_fields_hold(texts):
    def filled(template):
        return FIELD.sub(lambda field: f"<{field[1]} № 1.5>", template)

    with staff_reading("ja"):
        for english in texts[MESSAGES]:
            expected = filled(catalogue("ja", MESSAGES)[english])
            assert retold(filled(english)) == expected
            if english.endswith(".") and not {*MESSAGE_FIELDS, *PHRASE_FIELDS} & {*FIELD.findall(english)}:
                assert retold(f"Plug it in. {filled(english)} Tap again.") == (
                    f"充電してください。{expected}もう一度タップしてください。"
                )


@pytest.mark.parametrize(
    ("english", "french"),
    [
        ("Undid: Changed the colour, the language", "Défait : Changement : la couleur, la langue"),
        ("Placed Loaded fries", "Placement de Loaded fries"),
        ("Removed St. Agur {name}", "Retrait de St. Agur {name}"),
        ("The neck is hot. Nobody wrote this. Plug it in.", "Le cou est chaud. Nobody wrote this. Branchez-le."),
        (
            "Install the voice, or choose one that it has: Japanese, Klingon.",
            "Installez cette voix, ou choisissez-en une qu'il a : japonais, Klingon.",
        ),
        ("", ""),
    ],
)
def test_users_words_and_unknown_sentences_stay_as_they_are(english, french):
    assert retold(english) == english
    with staff_reading("fr"):
        assert retold(english).replace("\xa0", " ") == french


def test_a_mistake_in_a_site_is_retold_whole(tmp_path):
    (path := tmp_path / "site.yaml").write_text("objects:\n- {name: 茶, position: [-1, 0.2, 1]}")
    with pytest.raises(UserError) as refusal:
        load_site(path)
    with staff_reading("ja"):
        told = retold(str(refusal.value))
    assert told.startswith(f"{path}の2行目") and "後方100 cm、左20 cm、高さ100 cm" in told
    assert set(re.findall("[A-Za-z]+", told.removeprefix(str(path)))) == {"Pepper", "cm"}


def test_a_new_language_is_one_file(tmp_path, texts, monkeypatch, request):
    path = tmp_path / "it.po"
    assert update(path, texts, with_staff=False) == len(texts[VISITORS])
    path.write_text(path.read_text().replace('"Back"\nmsgstr ""', '"Back"\nmsgstr "Indietro"'))
    assert update(path, texts, with_staff=True) == sum(map(len, texts.values())) - 1
    monkeypatch.setattr(translation, "LOCALE", tmp_path)
    for cached in (translation._entries, catalogue):
        cached.cache_clear()
        request.addfinalizer(cached.cache_clear)
    italian = LANGUAGES["Italian"]
    assert italian.is_translated and italian.has_staff_pages
    assert (italian.tablet_texts["back"], italian.tablet_texts["more"]) == ("Indietro", "More")


def test_a_reworded_text_is_not_used_until_its_translation_is_checked(tmp_path, texts):
    path = shutil.copy(LOCALE / "de.po", tmp_path / "de.po")
    reworded = [text.replace("Which one do you mean?", "Which of them do you mean?") for text in texts[VISITORS]]
    assert update(path, {VISITORS: reworded}, with_staff=False) == 1
    assert read_po(path.read_text("utf-8").splitlines())["Which of them do you mean?"].fuzzy


def test_the_papers_are_written_in_the_language_asked_for(cli, refusal, tmp_path):
    cli("notices", "table", "--language", "ja")
    assert "<title>プライバシーに関する説明" in (tmp_path / "pepper-privacy.html").read_text("utf-8")
    assert '<html lang="en">' in (tmp_path / "pepper-sign.html").read_text("utf-8")
    assert "Choose from en, fr, ja" in refusal("notices", "table", "--language", "de")
