"""The one plan of a site, seen from above: for the staff page, the demo and the report. It needs no script.

Every dot is where the file puts it. Only labels move to make room, and where names do not fit, numbers stand in.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from markupsafe import Markup

from pepper_app.site.layout import in_words
from pepper_app.site.model import Object
from pepper_app.site.plan_labels import Box, Point, place_labels, text_width
from pepper_app.templates import templates_in

WIDTH, TALLEST_ROOM, LARGEST_SCALE = 400, 230, 230  # in the drawing's units, and those a metre
FONT, ROW = 11.5, 19
MOST_LABELLED = 60
SAME_PLACE = 0.01  # metres; objects nearer than this, seen from above, share a dot
PEPPER_RADIUS, VISITOR_RADIUS = 0.12, 0.11  # metres, of their heads
ON_THE_TABLE, TABLE_EDGE = 0.35, 0.12  # metres above it; and around what stands on it
# Whether labels have names, and the room left for them at the sides and at the ends. The first that fits is used.
ATTEMPTS = ((True, 45, 42), (True, 95, 56), (True, 95, 100), (False, 75, 56), (False, 90, 100), (False, 110, 160))

_TEMPLATE = templates_in(Path(__file__).parent).get_template("plan.html")


@dataclass(frozen=True)
class Drawing:
    """Pepper faces up the page, so its left is on the left."""

    origin: Point
    scale: float
    height: float

    @classmethod
    def of(cls, positions: list[Sequence[float]], side: float, end: float) -> "Drawing":
        xs, ys = ([position[axis] for position in positions] for axis in (0, 1))
        depth, breadth = max(max(xs) - min(xs), 0.1), max(max(ys) - min(ys), 0.1)
        scale = min((WIDTH - 2 * side) / breadth, TALLEST_ROOM / depth, LARGEST_SCALE)
        end = max(end, PEPPER_RADIUS * scale + 24)
        return cls((WIDTH / 2 + scale * (max(ys) + min(ys)) / 2, end + scale * max(xs)), scale, scale * depth + 2 * end)

    def at(self, position: Sequence[float]) -> Point:
        return round(self.origin[0] - self.scale * position[1], 2), round(self.origin[1] - self.scale * position[0], 2)

    def radius(self, metres: float) -> float:
        return max(self.scale * metres, 8)

    @property
    def square_cm(self) -> int:
        return next((size for size in (25, 50) if size * self.scale > 3000), 100)


def draw_plan(
    objects: Sequence[Object],
    visitor: Sequence[float] | None = None,
    table_height: float | None = None,
    looks: Mapping[str, int] | None = None,
) -> Markup:
    """HTML. With `looks`, by object's name, the labels are shaded by them."""
    stacks = _stacks(objects)
    people = [(0, 0), *([visitor] if visitor else [])]
    positions: list[Sequence[float]] = [*people, *(thing.position for thing in objects)]
    drawing, named, boxes = _fit(objects, stacks, positions, people)
    return Markup(
        _TEMPLATE.render(
            objects=objects,
            stacks=list(zip_longest(stacks, boxes)),
            named=named,
            drawing=drawing,
            visitor=visitor,
            table_height=table_height,
            tables=_tables(objects, table_height, people, drawing),
            looks=looks,
            in_words=in_words,
            size={"width": WIDTH, "font": FONT, "row": ROW, "pepper": PEPPER_RADIUS, "visitor": VISITOR_RADIUS},
        )
    )


def _stacks(objects: Sequence[Object]) -> list[list[int]]:
    """The indices of the objects that stand above one another, the highest first."""
    stacks: list[list[int]] = []
    for index in sorted(range(len(objects)), key=lambda index: -objects[index].position[2]):
        place = objects[index].position[:2]
        near = (stack for stack in stacks if math.dist(objects[stack[0]].position[:2], place) < SAME_PLACE)
        if stack := next(near, None):
            stack.append(index)
        else:
            stacks.append([index])
    return stacks


def _fit(
    objects: Sequence[Object], stacks: list[list[int]], positions: list[Sequence[float]], people: list
) -> tuple[Drawing, bool, list[Box]]:
    for named, side, end in ATTEMPTS if 0 < len(objects) <= MOST_LABELLED else ():
        drawing = Drawing.of(positions, side, end)
        titles = [thing.name if named else str(index + 1) for index, thing in enumerate(objects)]
        sizes = [
            (max(text_width(f"{titles[index]}  100 cm", FONT) for index in stack) + 14, float(ROW * len(stack)))
            for stack in stacks
        ]
        across = 2 * drawing.radius(PEPPER_RADIUS)
        taken = [Box.around(drawing.at(person), max(across, 48), across + 30) for person in people]
        places = [drawing.at(objects[stack[0]].position) for stack in stacks]
        if boxes := place_labels(places, sizes, Box(3, 3, WIDTH - 6, drawing.height - 6), taken):
            return drawing, named, boxes
    return Drawing.of(positions, 45, 42), False, []


def _tables(objects: Sequence[Object], height: float | None, people: list, drawing: Drawing) -> list[Box]:
    """The file gives no outline. One top is drawn around what stands on it, or one for each if a person is between."""

    def top(positions: list[Sequence[float]]) -> Box:
        xs, ys = zip(*map(drawing.at, positions), strict=True)
        edge = TABLE_EDGE * drawing.scale
        return Box(min(xs) - edge, min(ys) - edge, max(xs) - min(xs) + 2 * edge, max(ys) - min(ys) + 2 * edge)

    on_it: list[Sequence[float]] = [
        thing.position for thing in objects if height is not None and 0 <= thing.position[2] - height <= ON_THE_TABLE
    ]
    across = 2 * PEPPER_RADIUS * drawing.scale
    if on_it and not any(top(on_it).touches(Box.around(drawing.at(person), across, across)) for person in people):
        return [top(on_it)]
    return [top([position]) for position in on_it]
