import json

import pytest
from hypothesis import given
from hypothesis.strategies import binary, integers, sampled_from

from pepper_app.errors import UserError
from pepper_app.site.parser import load_site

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
        (SMALLEST + "format: 2", "Upgrade"),
        (SMALLEST + "hours: 9-5", "24-hour clock"),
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


def test_check_warns_of_objects_too_close_to_tell_apart(cli, tmp_path):
    (tmp_path / "shop.yaml").write_text(SMALLEST + "  - {name: cup, position: [0.60, 0.25, 0.80]}")
    assert "mug and cup are 3° apart" in cli("check", "shop.yaml").stderr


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
