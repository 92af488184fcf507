"""`pepper-app plan` finds good places that can really be used, and says how to measure them."""

import json
import re
from itertools import combinations

import in_process
import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis.strategies import builds, integers, lists, sampled_from

from pepper_app.errors import UserError
from pepper_app.kinematics import Joints
from pepper_app.site.furniture import SIDES, Shelves, Table
from pepper_app.site.parser import load_site
from pepper_app.site.score import score
from pepper_app.site.search import best_places

cli = in_process.cli

TABLE = Table.in_centimetres(120, 60, 75, 10)
ROOM = integers(2, 20)
TABLES = builds(Table.in_centimetres, integers(20, 400), integers(20, 150), integers(30, 150), ROOM)
HEIGHTS = lists(integers(10, 220), min_size=1, max_size=4)
SHELVES = builds(Shelves.in_centimetres, integers(20, 300), HEIGHTS, sampled_from(list(SIDES)), ROOM)


def planned(cli, *arguments):
    return json.loads(cli("plan", *arguments, "--json").stdout)


@settings(max_examples=25)
@given(TABLES | SHELVES, integers(1, 30))
def test_products_stand_on_the_furniture_apart_and_within_the_necks_reach(furniture, count):
    if count > len(furniture.places(furniture.room)):
        with pytest.raises(UserError, match="room for only"):
            best_places(furniture, count)
        return
    places, half = best_places(furniture, count), furniture.room / 2 - 1e-6
    assert len(places) == count
    assert all(map(Joints().can_see, places))
    assert all(abs(a - b)[:2].max() > 2 * half or a[2] != b[2] for a, b in combinations(places, 2))
    for x, y, z in places:
        if isinstance(furniture, Table):
            assert half <= x - furniture.gap <= furniture.depth - half
            assert abs(y) <= furniture.width / 2 - half
            assert z == pytest.approx(furniture.height + 0.05)
        else:
            assert half <= abs(y) - furniture.GAP <= furniture.width - half
            assert np.sign(y) in furniture.sides
            assert round(z - 0.05, 2) in furniture.heights


@pytest.mark.parametrize("count", [4, 6, 8])
def test_it_beats_rows_and_chance(count):
    rng, places = np.random.default_rng(0), TABLE.places(0.1)
    rows = [(x, y, 0.8) for x in (0.45, 0.95) for y in np.linspace(-0.55, 0.55, count // 2)]
    others = [np.array(rows), *(rng.choice(places, count, replace=False) for _ in range(15))]
    best = score(best_places(TABLE, count), TABLE.mark).right
    assert best > max(score(other, TABLE.mark).right for other in others) - 0.005


def test_a_counter_keeps_the_line_to_the_tablet_and_the_face_clear():
    counter = Table.in_centimetres(120, 40, 110, 10)
    row = np.array([(0.45, y, 1.15) for y in (-0.5, 0, 0.5)])
    assert score(row, counter.mark).taken_for[:, 3:].max() > 0.3
    assert score(best_places(counter, 3), counter.mark).taken_for[:, 3:].max() < 0.1


def test_the_planned_example_is_as_good_as_a_new_plan_and_far_better_than_the_table(table):
    example = load_site("planned")
    assert list(example.products) == list(table.products)
    right = score(example.positions, example.visitor).right
    assert right == pytest.approx(score(best_places(TABLE, 6), TABLE.mark).right, abs=0.01)
    assert right > score(table.positions, table.visitor).right + 0.08
    assert example.warnings() == []


@pytest.mark.parametrize("furniture", [("--table", "120x60", "--height", "45"), ("--shelves", "60", "--side", "Left")])
def test_check_takes_the_plan_as_it_is_and_gives_the_same_score(cli, tmp_path, furniture):
    arguments = [*furniture, "--products", "no", "007", "Thé: #1, {vert}", "- [x]"]
    (tmp_path / "site.yaml").write_text(cli("plan", *arguments).stdout, "utf-8")
    checked, plan = json.loads(cli("check", "site.yaml", "--json").stdout), planned(cli, *arguments)
    assert [thing["name"] for thing in checked["objects"]] == arguments[-4:]
    assert all(checked.get(key) == plan.get(key) for key in ("objects", "visitor", "table", "expected"))


def test_products_come_as_a_number_as_names_or_as_a_list(cli, tmp_path):
    (tmp_path / "list.csv").write_text("Nom;Prix\nthé vert;4,50 €\n\nmiel;7 €\n", "utf-8")
    for products in (["thé vert,miel"], ["thé vert,", "miel"], ["list.csv"]):
        assert list(planned(cli, "--table", "120x60", "--products", *products)["expected"]["objects"]) == [
            "thé vert",
            "miel",
        ]
    (tmp_path / "site.yaml").write_text(cli("plan", "--table", "120x60", "--products", "list.csv").stdout, "utf-8")
    assert "4" in load_site(tmp_path / "site.yaml").products["thé vert"].price
    clean = planned(cli, "--table", "120x60", "--products", "3")
    for size in ("120 X 60 cm", "120\N{MULTIPLICATION SIGN}60", "120,0x60.0"):
        assert planned(cli, "--table", size, "--products", "3") == clean


def test_it_says_when_fewer_would_serve_better_and_which_shelf_is_out_of_reach(cli):
    assert planned(cli, "--table", "120x60", "--products", 4)["advice"] == []
    (advice,) = planned(cli, "--table", "120x60", "--products", 72)["advice"]
    fewer, right = map(int, re.search(r"with (\d+) instead of 72, Pepper should read (\d+)%", advice).groups())
    assert planned(cli, "--table", "120x60", "--products", fewer)["expected"]["right"] == right / 100 >= 0.9
    assert score(best_places(TABLE, fewer + 1), TABLE.mark).right < 0.9
    (advice,) = planned(cli, "--shelves", 40, "--heights", "20,90,130", "--products", 3)["advice"]
    assert "cannot reach the shelf at 20 cm" in advice


@pytest.mark.parametrize("furniture", [("--table", "105x55", "--height", "50"), ("--shelves", "75")])
def test_measuring_from_the_sheet_gives_the_sites_positions(cli, tmp_path, furniture):
    plan = planned(cli, *furniture, "--products", "<b>mug", "tea", "jam", "oil", "--sheet", "sheet.html")
    sheet = BeautifulSoup((tmp_path / "sheet.html").read_text("utf-8"), "html.parser")
    gap = int(re.search(r"its own middle (\d+) cm", sheet.text)[1])
    for thing, row in zip(plan["objects"], sheet.select("tr:has(td)"), strict=True):
        _, name, *cells, _ = (cell.text for cell in row.select("td"))
        if len(cells) == 2:  # a visitor faces Pepper, so their left is its right
            measured = gap + 55 - int(cells[1]), int(cells[0]) - 105 / 2, 55
        else:
            measured = 20, {"Left": -1, "Right": 1}[cells[0]] * (gap + int(cells[2])), int(cells[1]) + 5
        assert (name, np.divide(measured, 100)) == (thing["name"], pytest.approx(thing["position"]))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--table 1.2x0.6 --products 6", "width in centimetres, from 20 to 400"),
        ("--table 120 --products 6", "as 120x60"),
        ("--table 120xnan --products 6", "'nan' is not a number"),
        ("--table 120x60 --height 70,90 --products 6", "one height"),
        ("--table 120x60 --products 0", "from 1 to 200 products"),
        ("--table 120x60 --products -3", "from 1 to 200 products"),
        ("--table 120x60 --products 99999999999999999999", "from 1 to 200 products"),
        ("--table 120x60 --products 73", "room for only 72 of the 73"),
        ("--table 120x60 --products 2 --product-width 70", "larger than the table"),
        ("--table 120x60 --products Mug mug", "Two products are named 'mug'"),
        ("--table 120x60 --products gone.csv", "no product list gone.csv"),
        ("--shelves 30 --heights 10 --products 1", "room for only 0"),
        ("--products 6", "--table --shelves"),
    ],
)
def test_a_mistake_gets_one_line(cli, arguments, cause):
    (line,) = cli("plan", *arguments.split(), status=2).stderr.splitlines()
    assert cause in line
