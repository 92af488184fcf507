"""The plan matches the file, and its labels can be read."""

from itertools import combinations

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis.strategies import floats, lists, tuples

from pepper_app.site.model import Object
from pepper_app.site.parser import load_site
from pepper_app.site.plan import draw_plan

SHELVES = [Object(f"jar {y} {z}", (0.2, y, z)) for y in (-0.55, 0.55) for z in (0.85, 1.25, 1.65)]
WALLS = [Object("ring", (0.8, 0, 0.8)), Object("band", (0.8, -0.07, 0.8)), Object("MAP OF THE WORLD", (0, 2, 1.7))]
ROW = [Object(f"Stainless kettle <{n}.5 l>", (0.7, 0.25 * n - 0.5, 0.95)) for n in range(5)]


@settings(max_examples=30)
@given(lists(tuples(floats(-1, 3), floats(-3, 3), floats(0, 2)), max_size=12))
def test_every_object_is_drawn_where_it_stands_and_is_named_with_its_height(positions):
    objects = [Object(f"thing {number}", position) for number, position in enumerate(positions)]
    plan = BeautifulSoup(draw_plan(objects, (1.3, 0), 0.75), "html.parser")
    x, y, scale = (float(plan.svg[f"data-{name}"]) for name in ("x", "y", "scale"))
    for index, thing in enumerate(objects):
        (dot,) = plan.select(f'[data-objects~="{index}"]')
        drawn = (y - float(dot["cy"])) / scale, (x - float(dot["cx"])) / scale
        assert drawn == pytest.approx(thing.position[:2], abs=0.011)
        words = " ".join(part.text for part in plan.select(f'[data-object="{index}"] :is(text, span, small)'))
        assert thing.name in words
        assert f"{round(100 * thing.position[2])} cm" in words


def test_in_a_browser_no_label_overprints_and_pepper_is_in_no_table(browser):
    page = browser.new_page()
    sides = [Object("left", (0, 1, 0.8)), Object("right", (0, -1, 0.8))]
    for objects in (SHELVES, WALLS, ROW, sides, load_site("store").objects, load_site("study").objects):
        page.set_content(draw_plan(objects, (1.5, 0), 0.75))

        def boxes(selector):
            return page.locator(selector).evaluate_all("all => all.map(one => one.getBoundingClientRect().toJSON())")

        def overlap(a, b):
            return (
                a["left"] < b["right"] and b["left"] < a["right"] and a["top"] < b["bottom"] and b["top"] < a["bottom"]
            )

        assert len(boxes(".thing")) == len(objects)
        assert not any(overlap(*pair) for pair in combinations(boxes("text, .body, .mark"), 2))
        assert not any(overlap(dot, label) for dot in boxes(".dot") for label in boxes(".thing"))
        assert not any(overlap(table, *boxes(".body")) for table in boxes(".table"))
