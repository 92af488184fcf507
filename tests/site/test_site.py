import json
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis.strategies import binary, integers, sampled_from

from pepper_app.errors import UserError
from pepper_app.languages import ENGLISH, LANGUAGES
from pepper_app.site.parser import load_site
from pepper_app.site.store import Store, contrast

SMALLEST = "table: {height: 0.75}\nobjects:\n  - {name: mug, position: [0.60, 0.30, 0.80]}\n"


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("site") / "site.yaml"

    def write_and_load(text):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_site(path)

    return write_and_load


def test_check_prints_the_site_in_its_own_format(cli, tmp_path, load):
    (tmp_path / "shop.yaml").write_text(SMALLEST)
    printed = json.loads(cli("check", "shop.yaml", "--json").stdout)
    assert printed["objects"] == [{"name": "mug", "position": [0.6, 0.3, 0.8]}]
    assert printed.pop("warnings") == []
    assert printed.pop("expected")["objects"].keys() == {"mug"}
    assert printed.pop("products") == [{"name": "mug", "price": "", "description": "", "image": None}]
    assert load(json.dumps(printed)) == load(SMALLEST)


@pytest.mark.parametrize(("name", "count"), [("table", 6), ("study", 5), ("store", 4)])
def test_the_examples_are_well_spaced(name, count):
    site = load_site(name)
    assert len(site.objects) == count
    assert site.warnings() == []


@pytest.mark.parametrize(
    "typed",
    [
        SMALLEST.replace("\n", "\r\n"),
        SMALLEST.encode("utf-8-sig"),
        SMALLEST.encode("utf-16"),
        SMALLEST.replace("name", "Name").replace("table", "TABLE"),
        SMALLEST.replace(" {height: 0.75}", "\n  height: 0,75"),
        SMALLEST.replace("[0.60, 0.30, 0.80]", "['0,6', .3, 8e-1]"),
        f"# Our shop\n---\n\n{SMALLEST}\n\n",
    ],
)
def test_a_site_reads_the_same_however_it_was_typed(load, typed):
    assert load(typed) == load(SMALLEST)


@pytest.mark.parametrize("name", ["no", "007", "1.50", "null", "Café crème"])
def test_names_stay_as_typed(load, name):
    assert load(SMALLEST.replace("mug", name)).objects[0].name == name


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SMALLEST.replace("position", "postion"), "line 3: unknown key 'postion'. Did you mean 'position'"),
        (SMALLEST.replace("0.60, 0.30, 0.80", "60, 30, 80"), "looks like centimetres. Write 0.6"),
        (SMALLEST.replace("0.75", "75"), "looks like centimetres"),
        (SMALLEST.replace("0.60, 0.30, 0.80", "0,6, 0,3, 0,8"), "decimal commas"),
        (SMALLEST.replace("0.75", "0,75"), "decimal comma"),
        (SMALLEST.replace("0.60", "nan"), "no number"),
        (SMALLEST + "  - {name: Mug, position: [0.6, 0, 0.8]}", "line 4: two objects are named 'Mug'"),
        (SMALLEST.replace("0.60, 0.30, 0.80", "0.3, 0, 0.1"), "cannot bring 'mug'"),
        (SMALLEST.replace("0.60, 0.30, 0.80", "-1, 0, 1"), "cannot bring 'mug'"),
        (SMALLEST + "objects: []", "'objects' is given twice"),
        (SMALLEST.replace("  -", "\t-"), "Indent with spaces"),
        (SMALLEST + "format: 4", "Upgrade"),
        (SMALLEST + "hours: 9-5", "24-hour clock"),
        (SMALLEST + "hours: 9:00-5:30", "would run overnight. Write the 24-hour clock, as 09:00-17:30"),
        (SMALLEST + "hours: {lundi: 9-17}", "'lundi' is no day"),
        (SMALLEST + "hours: {mon-fri: 9-17, friday: 9-12}", "Friday has hours twice"),
        (SMALLEST + "hours: closed", "never open"),
        (SMALLEST + "encoding: rot13", "'rot13' is no encoding"),
        (SMALLEST + "columns: {PV: prize}", "PV cannot be 'prize'. Did you mean 'price'"),
        (SMALLEST + "columns: {A: price, B: price}", "two columns have the meaning 'price'"),
        (SMALLEST + "language: Frensh", "Did you mean 'French'"),
        (SMALLEST + "colour: #aa0000", "in quotes"),
        (SMALLEST.replace("mug", '"Tea \\ud83c"'), "line 3: .* half of a character"),
        ("table: {height: 0.75}", "has no 'objects'"),
        ("", "is empty"),
        ("[" * 5000, "not YAML"),
        ("#" * 300_000, "over 250 kB"),
        ("objects:" + "".join(f"\n- {{name: n{n}, position: [1, 0, 1]}}" for n in range(501)), "500 at most"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_gets_one_line_with_its_cause(load, text, message):
    with pytest.raises(UserError, match=message) as raised:
        load(text)
    assert "\n" not in str(raised.value)


def test_a_missing_site_is_refused(refusal):
    assert "no site file nowhere.yaml" in refusal("check", "nowhere.yaml")


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (SMALLEST + "visitor: [4.5, 0]", "Visitors stand 450 cm ahead, out of the range"),
        (SMALLEST + "visitor: [-1, 0]", "Visitors stand 100 cm behind, out of the range"),
        (SMALLEST + "logo: gone.png", "The logo, 'gone.png', is missing"),
        (SMALLEST + "pictures: {Mug: gone.png}", "The picture of mug, 'gone.png', is missing"),
        (SMALLEST + "card: [Allergens]", "no such column"),
        (SMALLEST + "language: Czech", "no Czech version"),
    ],
    ids=lambda value: value[-20:],
)
def test_what_is_doubtful_gets_a_warning(load, text, warning):
    assert [found for found in load(text).warnings() if warning in found]


def test_hours_by_weekday(load):
    site = load(SMALLEST + "hours: {Mon-Thu: '9h-12h30, 14h-19h', friday: 9am-5:30pm, sat: 18:00-2:00}")
    times = [(1, 8), (1, 9), (2, 13), (4, 18), (5, 17), (5, 18), (6, 12), (6, 23), (7, 1), (7, 12)]  # from a Monday
    open_at = [(day, hour) for day, hour in times if not site.is_closed(datetime(2027, 3, day, hour))]
    assert open_at == [(1, 9), (4, 18), (5, 17), (6, 23), (7, 1)]
    assert load(json.dumps(site.as_json())) == site
    assert not load(SMALLEST + "hours: {sun: 22:00-05:30}").is_closed(datetime(2027, 3, 1, 5)), "into Monday"


def test_every_shipped_text_follows_the_language(load):
    for language in ("French", "German", "Spanish"):
        assert not set(LANGUAGES[language].tablet_texts.values()) & set(ENGLISH.tablet_texts.values())
    assert load(SMALLEST + "language: français").tablet["back"] == "Retour"
    saved_in_format_1 = load(SMALLEST + "language: French\ntablet: {title: Salut, back: Back}")
    assert (saved_in_format_1.tablet["title"], saved_in_format_1.tablet["back"]) == ("Salut", "Retour")


@given(binary(min_size=3, max_size=3))
def test_text_can_be_read_whatever_the_stores_colour(rgb):
    palette = Store(colour=f"#{rgb.hex()}").palette
    assert contrast(palette["deep"], "#ffffff") >= 4.5
    assert contrast(palette["on"], palette["colour"]) >= 4


def test_a_site_may_be_empty(load):
    assert load("objects:").warnings() == []


@given(
    integers(0, len(SMALLEST)), integers(0, 6), binary(max_size=4) | sampled_from([b"&a [*a]", b"? [", b"!!x ", b": "])
)
def test_a_damaged_site_loads_or_is_refused_in_one_line(load, at, removed, inserted):
    try:
        site = load(SMALLEST.encode()[:at] + inserted + SMALLEST.encode()[at + removed :])
    except UserError as error:
        assert "\n" not in str(error)
    else:
        assert all(len(thing.position) == 3 for thing in site.objects)


def test_a_site_that_was_pasted_with_no_break_spaces_is_read(tmp_path):
    text = "name: Corner shop\nobjects:\n  - {name: mug, position: [0.6, 0.3, 0.8]}"
    (tmp_path / "site.yaml").write_text(text.replace(" ", "\N{NO-BREAK SPACE}"))
    site = load_site(tmp_path / "site.yaml")
    assert (site.store.name, site.find("mug").position) == ("Corner shop", (0.6, 0.3, 0.8))


def test_an_empty_site_file_gets_one_line(refusal, tmp_path):
    (tmp_path / "site.yaml").touch()
    assert "site.yaml is empty" in refusal("check", "site.yaml")
