"""Finds what is wrong with where things stand, and says places in words."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from pepper_app.geometry import Array
from pepper_app.messages import phrase
from pepper_app.site.score import FACE, MISSED, TABLET, Score, score
from pepper_app.translation import for_staff

VISITOR_RANGE = (0.4, 3.0)  # metres; with a step to spare before Pepper stops choosing someone as its partner
FLOOR = 0.15  # a lower centre belongs to something that stands on the floor
MOST_NAMED, MOST_SETS = 4, 3


def in_words(position: Iterable[float]) -> str:
    """As staff would measure it from Pepper: "55 cm ahead, 30 cm left, 80 cm high"."""
    x, y, *height = (round(100 * value) for value in position)
    parts = [phrase(f"{-x} cm behind") if x < 0 else phrase(f"{x} cm ahead")]
    parts += [phrase(f"{-y} cm right") if y < 0 else phrase(f"{y} cm left")] if y else []
    return ", ".join(parts + [phrase(f"{z} cm high") for z in height])


def layout_warnings(names: list[str], positions: Array, eyes: Array, groups: Sequence[str]) -> list[str]:
    """`eyes` are the visitor's, and `groups` has each object's group, or "" for none."""
    nearest, furthest = VISITOR_RANGE
    if eyes[0] <= 0 or not nearest <= math.hypot(*eyes[:2]) <= furthest:  # then no score means anything
        return [
            f"Visitors stand {in_words(eyes[:2])}, out of the range in which Pepper can follow their gaze. "
            f"Have them stand {100 * nearest:.0f} to {100 * furthest:.0f} cm in front of it."
        ]
    scored = score(positions, eyes.tolist())
    return [*_misplaced(names, positions, scored), *_alike(names, groups, scored)]


def _misplaced(names: list[str], positions: Array, scored: Score) -> Iterator[str]:
    rivals = np.where(scored.is_confused, scored.rivals, 0)
    for is_wrong, sentence in (
        (positions[:, 2] < FLOOR, "On the floor: {products}. Check the height."),
        (rivals == MISSED, "Visitors turn too far from Pepper to look at {products}. Choose a place nearer to Pepper."),
        (rivals == FACE, "Looks at {products} will pass for eye contact. Choose a place further from Pepper's face."),
        (rivals == TABLET, "Looks at {products} will pass for looks at the tablet. Choose a place further aside."),
    ):
        if is_wrong.any():
            yield sentence.format(products=_some([names[index] for index in np.flatnonzero(is_wrong)]))


def _alike(names: list[str], groups: Sequence[str], scored: Score) -> Iterator[str]:
    """Products that have a group need no telling apart, as Pepper can speak of that."""
    unnamed = [members for members in scored.alike() if not all(groups[index] for index in members)]
    if len(unnamed) > MOST_SETS:
        unnamed = [[index for members in unnamed for index in members]]
    for members in unnamed:
        products = _some([names[index] for index in members])
        yield f"Pepper cannot tell these from their neighbours: {products}. Space them out, or name them as a group."


def _some(names: list[str]) -> str:
    listed, more = ", ".join(names[:MOST_NAMED]), len(names) - MOST_NAMED
    return for_staff("{names} and {count} more").format(names=listed, count=more) if more > 0 else listed
